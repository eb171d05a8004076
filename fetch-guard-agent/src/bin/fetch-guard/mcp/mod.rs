//! The MCP server, and the command that serves it over standard input and output.

mod handler;
mod stdio;

use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;

use fetch_guard_agent::ParserProgram;
use futures_util::future::select;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::fetcher::{Fetcher, FetcherOptions};
use crate::{Outcome, could_not, logging, startup};

pub use handler::Handler;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    fetcher: FetcherOptions,
}

pub fn run(args: Args, parsers: ParserProgram) -> Outcome {
    logging::for_a_server();
    let plan = args.fetcher.plan()?;
    logging::move_to_background();
    startup::raise_descriptor_limit();
    startup::block_on(async {
        let fetcher = Fetcher::new(plan, parsers)?;
        match &fetcher {
            Fetcher::Here(client) => {
                tracing::info!(enforcement = %client.enforcement(), "serving MCP")
            }
            Fetcher::Service(..) => {
                tracing::info!("serving MCP through the host service, which keeps the audit log")
            }
        }
        match Handler::new(Arc::new(fetcher))
            .serve(stdio::Stdio::start())
            .await
        {
            // Clients stop a server by SIGTERM. Returning cancels the calls in hand, and so audits them.
            Ok(session) => {
                drop(select(pin!(session.waiting()), pin!(crate::serve::stop_signal()?)).await)
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(could_not("start the MCP session")(error)),
        }
        Ok(ExitCode::SUCCESS)
    })
}
