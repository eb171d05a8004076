//! Accepting connections, within bounds, until the drain.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::response::Response;
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream, UnixListener, UnixStream};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutWriter;
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;

use super::Server;
use super::hangup::Hangup;

const MOST_CONNECTIONS: usize = 8192;
/// For a request's head, and so also for a kept connection to be used again.
const HEAD_TIMEOUT: Duration = Duration::from_secs(65);
const MOST_HEAD_BYTES: usize = 64 << 10;

pub type Stream = Either<TcpStream, UnixStream>;

/// Who is at the other end.
#[derive(Clone)]
pub struct Peer {
    /// An IP address, or `uid:N` on the unix socket. Callers share no snapshots.
    pub caller: Arc<str>,
    pub door: Door,
    pub hangup: Arc<Hangup>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Door {
    Socket,
    Loopback,
    Network,
}

pub enum Listener {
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

    async fn accept(&self) -> io::Result<(Stream, Peer)> {
        let (stream, caller, door) = match self {
            Self::Tcp(listener) => {
                let (stream, from) = listener.accept().await?;
                stream.set_nodelay(true)?;
                let door = if stream.local_addr()?.ip().to_canonical().is_loopback() {
                    Door::Loopback
                } else {
                    Door::Network
                };
                let caller = from.ip().to_canonical().to_string();
                (Either::Left(stream), caller, door)
            }
            Self::Unix(listener) => {
                let (stream, _) = listener.accept().await?;
                let caller = format!("uid:{}", stream.peer_cred()?.uid());
                (Either::Right(stream), caller, Door::Socket)
            }
        };
        let peer = Peer {
            caller: caller.into(),
            door,
            hangup: Arc::default(),
        };
        Ok((stream, peer))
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
    answer: impl Fn(http::Request<Incoming>, Peer) -> F + Clone + Send + 'static,
) where
    F: Future<Output = Response> + Send + 'static,
{
    let (server, room) = (server.clone(), Arc::new(Semaphore::new(MOST_CONNECTIONS)));
    let draining = server.draining.clone();
    tokio::spawn(draining.run_until_cancelled_owned(async move {
        for runtime in runtimes.iter().cycle() {
            let place = room.clone().acquire_owned().await;
            let accepted = listener.accept().await;
            let moved = accepted.and_then(|(stream, peer)| Ok((moved_to(runtime, stream)?, peer)));
            let Ok((stream, peer)) = moved else {
                // Out of descriptors, most likely. Trying again at once would only spin.
                tokio::time::sleep(Duration::from_millis(10)).await;
                continue;
            };
            let (answer, draining) = (answer.clone(), server.draining.clone());
            let task = async move {
                serve(stream, peer, patience, answer, draining).await;
                drop(place);
            };
            server.tasks.spawn_on(task, runtime);
        }
    }));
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
    stream: Stream,
    peer: Peer,
    patience: Duration,
    answer: impl Fn(http::Request<Incoming>, Peer) -> F,
    draining: CancellationToken,
) where
    F: Future<Output = Response>,
{
    let mut stream = TimeoutWriter::new(peer.hangup.watch(stream));
    stream.set_timeout(Some(patience));
    let service = service_fn(move |request| answer(request, peer.clone()).never_error());
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(MOST_HEAD_BYTES);
    let connection = http.serve_connection(TokioIo::new(Box::pin(stream)), service);
    let mut connection = pin!(connection.with_upgrades());
    if draining
        .run_until_cancelled(connection.as_mut())
        .await
        .is_none()
    {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
