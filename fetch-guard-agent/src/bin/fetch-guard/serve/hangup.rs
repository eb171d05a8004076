//! Ending a connection in the middle of a reply.
//!
//! When a body fails, hyper drops what it has not yet written, even the head. So such a body asks
//! for a hangup and then waits, and the stream fails once hyper has nothing left to write.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_util::either::Either;

use super::connections::Stream;

#[derive(Default)]
pub struct Hangup {
    requested: AtomicBool,
    resets: AtomicBool,
}

impl Hangup {
    /// It takes effect when the connection's task is next polled.
    pub fn request(&self) {
        self.requested.store(true, Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        self.requested.load(Relaxed)
    }

    /// For a reply that only the connection's end delimits, where a close would make a part look whole.
    pub fn reset_unless_finished(&self) {
        self.resets.store(true, Relaxed);
    }

    pub fn watch(self: &Arc<Self>, stream: Stream) -> Watched {
        Watched(stream, self.clone())
    }
}

pub struct Watched(Stream, Arc<Hangup>);

impl Drop for Watched {
    fn drop(&mut self) {
        if let (true, Either::Left(stream)) = (self.1.resets.load(Relaxed), &self.0) {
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
        Pin::new(&mut self.0).poll_read(context, buffer)
    }
}

impl AsyncWrite for Watched {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.0.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        match self.1.is_requested() {
            true => Poll::Ready(Err(io::ErrorKind::ConnectionAborted.into())),
            false => Pin::new(&mut self.0).poll_flush(context),
        }
    }

    /// hyper calls it once a reply is whole and written.
    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.1.resets.store(false, Relaxed);
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
