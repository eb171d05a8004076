//! Accepting connections, within bounds, until the drain.

use std::io;
use std::os::fd::AsFd;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::response::Response;
use fetch_guard_egress::Caller;
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream, UnixListener};
use tokio::runtime::Handle;
use tokio_io_timeout::TimeoutWriter;
use tokio_util::either::Either;

use super::bodies::Mapped;
use super::peer::{Peer, Side};
use super::server::Server;
use super::stream::{MAX_HEAD_BYTES, Stream, Watched};

/// For a request's head, and so also for a kept connection to be used again.
const HEAD_TIMEOUT: Duration = Duration::from_secs(65);

pub(super) enum Listener {
    Tcp(TcpListener),
    Unix(UnixListener),
}

impl Listener {
    pub fn tcp(listener: std::net::TcpListener) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        listener.try_into().map(Self::Tcp)
    }

    pub fn unix(listener: std::os::unix::net::UnixListener) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        listener.try_into().map(Self::Unix)
    }

    async fn accept(&self, server: &Server) -> io::Result<(Stream, Peer)> {
        let (stream, unnamed, groups, side) = match self {
            Self::Tcp(listener) => {
                let (stream, from) = listener.accept().await?;
                stream.set_nodelay(true)?;
                let is_local = stream.local_addr()?.ip().to_canonical().is_loopback();
                let side = if is_local {
                    Side::Loopback
                } else {
                    Side::Network
                };
                (
                    Either::Left(stream),
                    Caller::Address(from.ip().to_canonical()),
                    Vec::new(),
                    side,
                )
            }
            Self::Unix(listener) => {
                let (stream, _) = listener.accept().await?;
                let (user, mut groups) = (
                    stream.peer_cred()?,
                    fetch_guard_sandbox::peer_groups(stream.as_fd())?,
                );
                groups.push(user.gid());
                (
                    Either::Right(stream),
                    Caller::User(user.uid()),
                    groups,
                    Side::Socket,
                )
            }
        };
        let connection = server.connections.enter(unnamed.clone()).await;
        Ok((
            stream,
            Peer {
                unnamed,
                groups,
                side,
                hangup: Arc::default(),
                connection,
            },
        ))
    }
}

/// Starts a task that has `answer` answer every request that reaches `listener`. Connections go
/// to `runtimes` in turn.
///
/// A client that takes none of its reply for `patience` is cut off, which frees what it holds.
pub(super) fn accept<F>(
    server: &Arc<Server>,
    listener: Listener,
    runtimes: Vec<Handle>,
    patience: Duration,
    answer: impl Fn(http::Request<Incoming>, Arc<Peer>) -> F + Clone + Send + 'static,
) where
    F: Future<Output = Response> + Send + 'static,
{
    let server = server.clone();
    tokio::spawn(
        server
            .draining
            .clone()
            .run_until_cancelled_owned(async move {
                for runtime in runtimes.iter().cycle() {
                    let accepted = listener.accept(&server).await;
                    let moved =
                        accepted.and_then(|(stream, peer)| Ok((moved_to(runtime, stream)?, peer)));
                    let Ok((stream, peer)) = moved else {
                        // Out of descriptors, most likely. Trying again at once would only spin.
                        tokio::time::sleep(Duration::from_millis(10)).await;
                        continue;
                    };
                    let task = serve(
                        server.clone(),
                        stream,
                        Arc::new(peer),
                        patience,
                        answer.clone(),
                    );
                    server.tasks.spawn_on(task, runtime);
                }
            }),
    );
}

/// A socket wakes its task through the runtime that it is registered with.
fn moved_to(runtime: &Handle, stream: Stream) -> io::Result<Stream> {
    match stream {
        Either::Left(stream) if runtime.id() != Handle::current().id() => {
            let _within = runtime.enter();
            TcpStream::from_std(stream.into_std()?).map(Either::Left)
        }
        stream => Ok(stream),
    }
}

async fn serve<F>(
    server: Arc<Server>,
    stream: Stream,
    peer: Arc<Peer>,
    patience: Duration,
    answer: impl Fn(http::Request<Incoming>, Arc<Peer>) -> F,
) where
    F: Future<Output = Response>,
{
    let mut stream = TimeoutWriter::new(Watched::new(
        stream,
        &peer,
        server.client.budget().requests.clone(),
    ));
    stream.set_timeout(Some(patience));
    let service = service_fn({
        let peer = peer.clone();
        move |request| {
            let busy = peer.connection.begin_request();
            let until_sent = move |bytes| {
                let _busy = &busy;
                bytes
            };
            answer(request, peer.clone())
                .map(|response| response.map(|body| Mapped(body, until_sent)))
                .never_error()
        }
    });
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(MAX_HEAD_BYTES);
    let connection = http.serve_connection(TokioIo::new(Box::pin(stream)), service);
    let mut connection = pin!(connection.with_upgrades());
    tokio::select! {
        biased;
        _ = connection.as_mut() => return,
        () = peer.connection.evicted() => return,
        () = server.draining.cancelled() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
