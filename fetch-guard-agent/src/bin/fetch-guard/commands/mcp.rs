//! MCP over standard input and output.

use std::process::ExitCode;

use anyhow::Context;
use fetch_guard_agent::ParserProgram;
use fetch_guard_server::serve_stdio;

use crate::failure::{Outcome, usage};
use crate::fetcher::{FetcherOptions, Plan};
use crate::options::MemoryOptions;
use crate::{logging, startup};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    fetcher: FetcherOptions,
    #[command(flatten)]
    memory: MemoryOptions,
}

pub fn run(args: Args, parsers: ParserProgram) -> Outcome {
    logging::for_a_server(args.fetcher.options.log_query_values);
    let plan = args.fetcher.plan(args.memory.max_memory)?;
    let roots = match &plan {
        Plan::Here(config, _) => config.roots.clone(),
        Plan::Service(..) if args.memory.max_memory.is_some() => {
            return Err(usage(
                "The host service rejects --max-memory. Set it in the service's own configuration.",
            ));
        }
        Plan::Service(..) => Default::default(),
    };
    logging::move_to_background();
    startup::raise_descriptor_limit();
    startup::block_on(async {
        // Clients stop a server by SIGTERM.
        let served = serve_stdio(
            plan.start(parsers)?,
            (args.fetcher.options.files(), roots),
            startup::stop_signal,
        );
        served.await.context("Could not start the MCP session")?;
        Ok(ExitCode::SUCCESS)
    })
}
