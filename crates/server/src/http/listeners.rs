//! Binding the listeners while still root, and serving them after.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use fetch_guard_egress::proxy::Proxy;
use fetch_guard_egress::{ErrorKind, FetchError};
use nix::sys::socket::{Backlog, listen};
use nix::sys::stat::{Mode, umask};
use nix::unistd::Group;
use tokio::runtime::{Handle, Runtime};
use tower::ServiceExt;

use super::connections::{self, Listener};
use super::server::Server;
use super::{api, proxy};

const DEFAULT_GROUP: &str = "fetch-guard";

/// Where to listen.
pub struct Addresses {
    /// For MCP, REST, health and metrics.
    pub api: Vec<SocketAddr>,
    /// For the forward proxy.
    pub proxy: Vec<SocketAddr>,
    /// For this host's users.
    pub socket: Option<PathBuf>,
    /// Who may use the socket. The default is `fetch-guard`, if there is such a group.
    pub socket_group: Option<String>,
}

/// Sockets that listen, and are not yet served.
pub struct Listeners {
    api: Vec<TcpListener>,
    proxy: Vec<TcpListener>,
    socket: Option<(UnixListener, PathBuf)>,
}

impl Listeners {
    /// Call it inside the guard, since a socket keeps the cgroup that it was made in.
    pub fn bind(args: &Addresses) -> Result<Self, FetchError> {
        let all = |addresses: &[SocketAddr]| -> Result<Vec<_>, _> {
            addresses
                .iter()
                .map(|address| bind_tcp(address).map_err(could_not_listen(address)))
                .collect()
        };
        let find = |name| Group::from_name(name).ok().flatten();
        let group = match &args.socket_group {
            Some(name) => Some(
                find(name)
                    .ok_or_else(|| FetchError::invalid(format!("There is no group {name}")))?,
            ),
            None => args.socket.as_ref().and_then(|_| find(DEFAULT_GROUP)),
        };
        let socket = args
            .socket
            .as_deref()
            .map(|path| bind_unix(path, group).map_err(could_not_listen(path.display())));
        Ok(Self {
            api: all(&args.api)?,
            proxy: all(&args.proxy)?,
            socket: socket.transpose()?.zip(args.socket.clone()),
        })
    }

    pub(crate) fn serve(
        self,
        server: &Arc<Server>,
        idle_timeout: Duration,
        runtimes: &[Runtime],
    ) -> io::Result<()> {
        let Server {
            client,
            timeout,
            tasks,
            ..
        } = &**server;
        let timeout = *timeout;
        let router = api::router(server);
        let api = move |mut request: http::Request<hyper::body::Incoming>, peer| {
            request.extensions_mut().insert(peer);
            let response = router.clone().oneshot(request);
            async { response.await.unwrap_or_else(|never| match never {}) }
        };
        let here = || vec![Handle::current()];
        for listener in self.api {
            tracing::info!(address = %listener.local_addr()?, "listening");
            connections::accept(
                server,
                Listener::tcp(listener)?,
                here(),
                timeout,
                api.clone(),
            );
        }
        if let Some((listener, path)) = self.socket {
            tracing::info!(socket = %path.display(), "listening");
            connections::accept(server, Listener::unix(listener)?, here(), timeout, api);
        }
        let proxy = Proxy::new(
            client.gate().clone(),
            client.dialer(),
            idle_timeout,
            client.budget().max_idle_sockets,
            tasks.clone(),
        );
        let front = Arc::new((server.clone(), Arc::new(proxy)));
        for listener in self.proxy {
            tracing::info!(proxy = %listener.local_addr()?, "listening");
            let front = front.clone();
            let answer = move |request, peer| proxy::answer(front.clone(), request, peer);
            let runtimes = runtimes
                .iter()
                .map(|runtime| runtime.handle().clone())
                .collect();
            connections::accept(
                server,
                Listener::tcp(listener)?,
                runtimes,
                idle_timeout,
                answer,
            );
        }
        Ok(())
    }
}

fn could_not_listen(place: impl std::fmt::Display) -> impl FnOnce(io::Error) -> FetchError {
    move |error| {
        FetchError::new(
            ErrorKind::Local,
            format!("Could not listen on {place}: {error}"),
        )
    }
}

fn bind_tcp(address: &SocketAddr) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address)?;
    // The standard library's backlog of 128 drops a burst of clients.
    listen(&listener, Backlog::MAXCONN)?;
    Ok(listener)
}

fn bind_unix(path: &Path, group: Option<Group>) -> io::Result<UnixListener> {
    if let Some(folder) = path.parent() {
        std::fs::DirBuilder::new()
            .recursive(true)
            .mode(0o755)
            .create(folder)?;
    }
    // The service is not root when it stops, so its socket stays behind.
    if path
        .symlink_metadata()
        .is_ok_and(|file| file.file_type().is_socket())
        && UnixStream::connect(path).is_err()
    {
        std::fs::remove_file(path)?;
    }
    // By the mask, so that the socket is never open to others, even for a moment.
    let earlier = umask(Mode::from_bits_truncate(0o117));
    let listener = UnixListener::bind(path);
    umask(earlier);
    let listener = listener?;
    std::os::unix::fs::lchown(path, None, group.map(|group| group.gid.as_raw()))?;
    Ok(listener)
}
