use std::process::ExitCode;

use fetch_guard_agent::guard::User;
use fetch_guard_agent::policy::Gate;
use fetch_guard_egress::{Verdict, judge};
use futures_util::StreamExt;

use crate::failure::{Outcome, exit_code};
use crate::options::{LimitOptions, PolicyOptions, local_caller};
use crate::{logging, startup, terminal};

const LOOKUPS_AT_ONCE: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// URLs, names or IP addresses
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    /// Print one JSON object for each target
    #[arg(long)]
    pub json: bool,
    /// Log an audit line for each target, which names any refused address
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    policy: PolicyOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

pub fn run(args: Args) -> Outcome {
    logging::for_a_person(args.verbose, false);
    let config = args.policy.config(&args.limits)?;
    let caller = local_caller(&config);
    // DNS answers are network input.
    startup::leave_root(&User::nobody())?;
    startup::block_on(async {
        let gate = Gate::new(&config)?;
        let policy = gate.policy(&caller);
        let judge = |target| judge(&gate, target, &policy);
        let mut verdicts = futures_util::stream::iter(args.targets.iter().map(String::as_str))
            .map(judge)
            .buffered(LOOKUPS_AT_ONCE);
        let mut kinds = Vec::new();
        while let Some(verdict) = verdicts.next().await {
            match args.json {
                true => terminal::print_json(&verdict)?,
                false => terminal::print(&line(&verdict))?,
            }
            kinds.extend(verdict.kind);
        }
        // A refusal outranks a failure.
        Ok(kinds
            .into_iter()
            .max_by_key(|kind| kind.is_refusal())
            .map_or(ExitCode::SUCCESS, exit_code))
    })
}

fn line(verdict: &Verdict) -> String {
    let addresses = || {
        verdict
            .addresses
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let word = verdict.kind.map_or("allowed", |kind| {
        if kind.is_refusal() {
            "refused"
        } else {
            "failed"
        }
    });
    format!(
        "{word} {}: {}\n",
        verdict.target.escape_debug(),
        verdict.message.clone().unwrap_or_else(addresses)
    )
}
