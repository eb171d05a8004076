//! The long-running service, from its start to its drain.

use std::io;
use std::time::Duration;

use fetch_guard_client::Client;
use fetch_guard_egress::net::Roots;
use tokio::runtime::Runtime;

use crate::http::{Access, Listeners, Server};
use crate::reload::OperatorFiles;

/// Bounds that only a server has.
pub struct Limits {
    /// Calls and tunnels in hand at once.
    pub max_calls: usize,
    /// A proxied connection is closed after this long without a byte.
    pub proxy_idle_timeout: Duration,
}

/// Serves until `stop`, and then drains. The proxy's connections go to `proxy_runtimes`.
pub async fn serve(
    client: Client,
    (listeners, access): (Listeners, Access),
    limits: Limits,
    (files, roots): (OperatorFiles, Roots),
    proxy_runtimes: &[Runtime],
    stop: impl Future<Output = ()>,
) -> io::Result<()> {
    let server = Server::new(client.clone(), access, limits.max_calls);
    let (guarded, metrics) = (server.clone(), server.metrics.clone());
    let accept = move |policy: &_, token| guarded.access.accept(policy, token);
    files.reload_on_sighup(client, roots, accept, move |outcome| {
        metrics.count_reload(outcome)
    })?;
    listeners.serve(&server, limits.proxy_idle_timeout, proxy_runtimes)?;
    tracing::info!(enforcement = %server.client.enforcement(), "ready");
    tell_systemd("READY=1");
    stop.await;
    drain(&server).await;
    Ok(())
}

/// Takes no new work, and gives what is in hand the time that a call may take.
async fn drain(server: &Server) {
    tracing::info!("draining");
    tell_systemd("STOPPING=1");
    server.draining.cancel();
    server.tasks.close();
    let _ =
        tokio::time::timeout(server.timeout + Duration::from_secs(1), server.tasks.wait()).await;
    tracing::info!(cut_off = server.tasks.len(), "stopped");
}

fn tell_systemd(state: &str) {
    if let Some(socket) = std::env::var_os("NOTIFY_SOCKET") {
        let _ = std::os::unix::net::UnixDatagram::unbound()
            .and_then(|sender| sender.send_to(state.as_bytes(), socket));
    }
}
