//! Carries reqwest's connections through the upstream proxy.
//!
//! reqwest's own proxy support would send the proxy the name. It takes no ready-made stream either,
//! but it can run HTTP and TLS over a unix socket, so a private one leads into our tunnel.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use fetch_guard_egress::FetchError;
use fetch_guard_egress::net::UpstreamProxy;
use tokio::net::{UnixListener, UnixStream};

/// reqwest connects at once, unless its request was cancelled.
const ENTRANCE_WAIT: Duration = Duration::from_secs(5);

pub(super) struct Tunnel {
    proxy: UpstreamProxy,
    destination: SocketAddr,
    entrance: String,
    listener: UnixListener,
}

impl Tunnel {
    pub fn new(proxy: UpstreamProxy, destination: SocketAddr) -> io::Result<Arc<Self>> {
        let entrance = format!(
            "\0fetch-guard-tunnel-{:016x}",
            RandomState::new().hash_one(())
        );
        Ok(Arc::new(Self {
            proxy,
            destination,
            listener: UnixListener::bind(&entrance)?,
            entrance,
        }))
    }

    /// The abstract socket for reqwest to connect to.
    pub fn entrance(&self) -> &str {
        &self.entrance
    }

    /// Opens one tunnel, and joins it to the next connection at the entrance.
    pub async fn open(self: Arc<Self>) -> Result<(), FetchError> {
        let mut far = self.proxy.tunnel(self.destination).await?;
        tokio::spawn(async move {
            if let Ok(Ok(mut near)) =
                tokio::time::timeout(ENTRANCE_WAIT, self.accept_our_own()).await
            {
                let (mut near_in, mut near_out) = near.split();
                let (mut far_in, mut far_out) = far.split();
                // HTTP clients do not half-close, so either end's close ends the tunnel.
                tokio::select! {
                    _ = tokio::io::copy(&mut near_in, &mut far_out) => {}
                    _ = tokio::io::copy(&mut far_in, &mut near_out) => {}
                }
            }
        });
        Ok(())
    }

    /// Any process on the host can connect to an abstract socket.
    async fn accept_our_own(&self) -> io::Result<UnixStream> {
        loop {
            let (stream, _) = self.listener.accept().await?;
            if stream.peer_cred()?.pid() == Some(std::process::id().cast_signed()) {
                return Ok(stream);
            }
        }
    }
}
