//! Binding the listeners while still root, and serving them after.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::Arc;

use fetch_guard_agent::FetchError;
use nix::sys::socket::{Backlog, listen};
use nix::sys::stat::{Mode, umask};
use nix::unistd::Group;
use tokio::runtime::{Handle, Runtime};
use tower::ServiceExt;

use super::connections::{self, Listener};
use super::proxy::Proxy;
use super::{Args, Server, api};
use crate::{could_not, usage};

const DEFAULT_GROUP: &str = "fetch-guard";

pub struct Listeners {
    api: Vec<TcpListener>,
    proxy: Vec<TcpListener>,
    socket: Option<UnixListener>,
}

impl Listeners {
    pub fn bind(args: &Args) -> Result<Self, FetchError> {
        let all = |addresses: &[SocketAddr]| -> Result<Vec<_>, _> {
            addresses
                .iter()
                .map(|address| bind_tcp(address).map_err(could_not(format!("listen on {address}"))))
                .collect()
        };
        let find = |name| Group::from_name(name).ok().flatten();
        let group = match &args.socket_group {
            Some(name) => {
                Some(find(name).ok_or_else(|| usage(format!("There is no group {name}")))?)
            }
            None => args.socket.as_ref().and_then(|_| find(DEFAULT_GROUP)),
        };
        let socket = args.socket.as_deref().map(|path| {
            bind_unix(path, group).map_err(could_not(format!("listen on {}", path.display())))
        });
        Ok(Self {
            api: all(&args.listen)?,
            proxy: all(&args.proxy_listen)?,
            socket: socket.transpose()?,
        })
    }

    pub(super) fn serve(
        self,
        server: &Arc<Server>,
        args: &Args,
        lanes: &[Runtime],
    ) -> io::Result<()> {
        let (timeout, idle_timeout) = (server.limits.timeout(), args.proxy_idle_timeout);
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
        if let Some((listener, path)) = self.socket.zip(args.socket.as_ref()) {
            tracing::info!(socket = %path.display(), "listening");
            connections::accept(server, Listener::unix(listener)?, here(), timeout, api);
        }
        let proxy = Arc::new(Proxy::new(server.clone(), idle_timeout));
        for listener in self.proxy {
            tracing::info!(proxy = %listener.local_addr()?, "listening");
            let proxy = proxy.clone();
            let answer = move |request, peer| proxy.clone().answer(request, peer);
            let lanes = lanes.iter().map(|lane| lane.handle().clone()).collect();
            connections::accept(
                server,
                Listener::tcp(listener)?,
                lanes,
                idle_timeout,
                answer,
            );
        }
        Ok(())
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
