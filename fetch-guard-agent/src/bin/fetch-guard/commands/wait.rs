//! The gate: as a pod's first init container, it holds the others back until the pod is guarded.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use fetch_guard_agent::guard;

use crate::failure::{Failure, Outcome};
use crate::options::seconds;
use crate::{startup, terminal};

const PAUSE: Duration = Duration::from_millis(50);
/// A guard that takes longer is worth a line in the pod's log.
const USUAL_WAIT: Duration = Duration::from_secs(5);
const ADVICE: &str = "The pod needs the label fetch-guard/guard=true, and its node a running \
                      `fetch-guard node`, whose log names any other cause.";

#[derive(clap::Args)]
pub struct Args {
    /// Give up after this long, with exit status 4 [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub fn run(args: Args) -> Outcome {
    startup::block_on(async {
        // A container's first process has no default action for SIGTERM. Success would open the gate.
        tokio::select! {
            () = startup::stop_signal()? => Err(no_guard("a signal ended the wait")),
            outcome = until_guarded(args.timeout) => outcome,
        }
    })
}

async fn until_guarded(timeout: Option<Duration>) -> Outcome {
    let started = Instant::now();
    let mut advised = false;
    while let Err(error) = guard::self_test() {
        if timeout.is_some_and(|most| started.elapsed() >= most) {
            return Err(no_guard(error));
        }
        if started.elapsed() >= USUAL_WAIT && !std::mem::replace(&mut advised, true) {
            terminal::say(&format!("Still waiting for the kernel guard. {ADVICE}"));
        }
        tokio::time::sleep(PAUSE).await;
    }
    terminal::say("The kernel guard stands.");
    Ok(ExitCode::SUCCESS)
}

fn no_guard(cause: impl std::fmt::Display) -> anyhow::Error {
    Failure::NoGuard(format!("{cause}. {ADVICE}")).into()
}
