//! A client's stream, which a reply can break off, and whose heads draw on the memory budget.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, ready};

use fetch_guard_egress::proxy::Hangup;
use fetch_guard_egress::share::{Lease, Pool};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpStream, UnixStream};
use tokio_util::either::Either;

use super::peer::Peer;

pub(super) const MAX_HEAD_BYTES: usize = 64 << 10;
/// This much of a head comes with its connection.
const FREE_HEAD_BYTES: usize = 16 << 10;

pub(super) type Stream = Either<TcpStream, UnixStream>;

pub(super) struct Watched {
    stream: Stream,
    /// Weak, so that a tunnel does not keep its entry among the connections.
    peer: Weak<Peer>,
    hangup: Arc<Hangup>,
    requests: Arc<Pool>,
    /// Read since we last wrote.
    head_bytes: usize,
    head_memory: Option<Lease>,
}

impl Watched {
    pub fn new(stream: Stream, peer: &Arc<Peer>, requests: Arc<Pool>) -> Self {
        let (hangup, peer) = (peer.hangup.clone(), Arc::downgrade(peer));
        Self {
            stream,
            peer,
            hangup,
            requests,
            head_bytes: 0,
            head_memory: None,
        }
    }

    fn count_head(&mut self, bytes: usize) -> io::Result<()> {
        // Only what came before counts, since a read that ends a head may bring much of a body.
        if self.head_bytes > FREE_HEAD_BYTES
            && self.head_memory.is_none()
            && let Some(peer) = self.peer.upgrade().filter(|peer| peer.connection.is_idle())
        {
            let lease = self.requests.try_take(&peer.unnamed, MAX_HEAD_BYTES);
            self.head_memory = Some(lease.ok_or(io::ErrorKind::OutOfMemory)?);
        }
        self.head_bytes += bytes;
        Ok(())
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        if let (true, Either::Left(stream)) = (self.hangup.needs_reset(), &self.stream) {
            let _ = stream.set_zero_linger();
        }
    }
}

impl AsyncRead for Watched {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(context, buffer))?;
        Poll::Ready(self.count_head(buffer.filled().len() - before))
    }
}

impl AsyncWrite for Watched {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.head_bytes = 0;
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.head_bytes = 0;
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        match self.hangup.is_requested() {
            true => Poll::Ready(Err(io::ErrorKind::ConnectionAborted.into())),
            false => Pin::new(&mut self.stream).poll_flush(context),
        }
    }

    /// hyper calls it once a reply is whole and written.
    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.hangup.finish();
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
