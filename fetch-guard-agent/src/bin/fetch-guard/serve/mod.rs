//! The long-running service: MCP and REST over HTTP, the host socket, and the forward proxy.

mod access;
mod admission;
mod api;
mod connections;
mod failure;
mod hangup;
mod listeners;
mod mcp;
mod metrics;
mod openapi;
mod proxy;

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use fetch_guard_agent::{Client, FetchError, ParserProgram, Restrictions};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::options::{FetchOptions, seconds};
use crate::{Outcome, could_not, logging, startup};

use access::{Access, AccessOptions};
pub use admission::Admission;
use listeners::Listeners;
use metrics::Metrics;

#[derive(clap::Args)]
pub struct Args {
    /// Serve MCP, REST, health and metrics here (repeatable) [default, with no other listener: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR", value_delimiter = ',')]
    listen: Vec<SocketAddr>,
    /// Serve the forward proxy here (repeatable)
    #[arg(long, value_name = "ADDR", value_delimiter = ',')]
    proxy_listen: Vec<SocketAddr>,
    /// Serve this host's users on this unix socket
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// The group that may use the socket [default: fetch-guard, if it exists]
    #[arg(long, value_name = "GROUP")]
    socket_group: Option<String>,
    #[command(flatten)]
    access: AccessOptions,
    /// Calls and tunnels in hand at once; any more get 503
    #[arg(long, value_name = "N", default_value = "2048")]
    max_calls: NonZeroUsize,
    /// Close a proxied connection after this long without a byte
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    proxy_idle_timeout: Duration,
    #[command(flatten)]
    options: FetchOptions,
}

/// What every connection shares.
struct Server {
    client: Client,
    limits: Restrictions,
    access: Access,
    metrics: Metrics,
    calls: Arc<Semaphore>,
    draining: CancellationToken,
    /// The connections and tunnels that a drain waits for.
    tasks: TaskTracker,
}

pub fn run(mut args: Args, parsers: ParserProgram) -> Outcome {
    logging::for_a_server();
    if args.listen.is_empty() && args.proxy_listen.is_empty() && args.socket.is_none() {
        args.listen.push(([127, 0, 0, 1], 8080).into());
    }
    let access = args
        .access
        .read(args.listen.iter().chain(&args.proxy_listen))?;
    let (config, listeners) = startup::guarded(&args.options, true, || Listeners::bind(&args))?;
    let listeners = listeners?;
    logging::move_to_background();
    startup::raise_descriptor_limit();
    let lanes = match args.proxy_listen.is_empty() {
        true => Vec::new(),
        false => proxy::start_lanes().map_err(could_not("start the proxy's threads"))?,
    };

    startup::block_on_runtime(tokio::runtime::Builder::new_multi_thread(), async {
        let stop = stop_signal()?;
        let limits = config.restrictions.clone();
        let client = Client::new(config, parsers)?;
        client.parsers().self_test().await?;
        let server = Arc::new(Server {
            metrics: Metrics::new(client.enforcement()),
            calls: Arc::new(Semaphore::new(args.max_calls.get().min(u32::MAX as usize))),
            draining: CancellationToken::new(),
            tasks: TaskTracker::new(),
            client,
            limits,
            access,
        });
        listeners
            .serve(&server, &args, &lanes)
            .map_err(could_not("listen"))?;
        tracing::info!(enforcement = %server.client.enforcement(), "ready");
        tell_systemd("READY=1");
        stop.await;
        drain(&server).await;
        Ok(ExitCode::SUCCESS)
    })
}

pub fn stop_signal() -> Result<impl Future<Output = ()>, FetchError> {
    let watch = |kind| signal(kind).map_err(could_not("watch for signals"));
    let (mut terminate, mut interrupt) = (
        watch(SignalKind::terminate())?,
        watch(SignalKind::interrupt())?,
    );
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Takes no new work, and gives what is in hand the time that a call may take.
async fn drain(server: &Server) {
    tracing::info!("draining");
    tell_systemd("STOPPING=1");
    server.draining.cancel();
    server.tasks.close();
    let _ = tokio::time::timeout(
        server.limits.timeout() + Duration::from_secs(1),
        server.tasks.wait(),
    )
    .await;
    tracing::info!(cut_off = server.tasks.len(), "stopped");
}

fn tell_systemd(state: &str) {
    if let Some(socket) = std::env::var_os("NOTIFY_SOCKET") {
        let _ = std::os::unix::net::UnixDatagram::unbound()
            .and_then(|sender| sender.send_to(state.as_bytes(), socket));
    }
}
