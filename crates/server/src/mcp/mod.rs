//! The MCP server, and its transport over standard input and output.

mod handler;
mod stdio;

use std::io;
use std::pin::pin;
use std::sync::Arc;

use fetch_guard_egress::net::Roots;
use futures_util::future::select;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::fetcher::Fetcher;
use crate::reload::OperatorFiles;

pub(crate) use handler::Handler;

/// Serves one client until its input ends, or until `stop`, which is made once the session has begun.
pub async fn serve_stdio<F: Future<Output = ()>>(
    fetcher: Fetcher,
    (files, roots): (OperatorFiles, Roots),
    stop: impl FnOnce() -> io::Result<F>,
) -> io::Result<()> {
    let replies = match &fetcher {
        Fetcher::Here(client, caller) => {
            // With nothing to read again, SIGHUP keeps its meaning that the terminal is gone.
            if files.policy.is_some() || !files.authorities.is_empty() {
                files.reload_on_sighup(client.clone(), roots, |_, _| Ok(()), |_| ())?;
            }
            tracing::info!(enforcement = %client.enforcement(), "serving MCP");
            Some((client.budget().replies.clone(), caller.clone()))
        }
        Fetcher::Service(..) => {
            tracing::info!("serving MCP through the host service, which keeps the audit log");
            None
        }
    };
    match Handler::new(Arc::new(fetcher))
        .serve(stdio::Stdio::start(replies))
        .await
    {
        // Returning cancels the calls in hand, and so audits them.
        Ok(session) => drop(select(pin!(session.waiting()), pin!(stop()?)).await),
        Err(ServerInitializeError::ConnectionClosed(_)) => {}
        Err(error) => return Err(io::Error::other(error.to_string())),
    }
    Ok(())
}
