//! Ending a connection in the middle of a reply.
//!
//! When a body fails, hyper drops what it has not yet written, even the head. So such a body asks
//! for a hangup and then waits, and the stream fails once hyper has nothing left to write.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_util::either::Either;

use super::connections::Stream;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Close,
    /// For a reply that only the connection's end delimits, which a close would make look whole.
    Reset,
}

#[derive(Clone, Default)]
pub struct Hangup(Arc<OnceLock<Ending>>);

impl Hangup {
    /// Call it while hyper polls the body, since hyper flushes straight after.
    pub fn request(&self, ending: Ending) {
        let _ = self.0.set(ending);
    }

    pub fn is_requested(&self) -> bool {
        self.0.get().is_some()
    }

    pub fn watch(&self, stream: Stream) -> Watched {
        Watched(stream, self.clone())
    }
}

pub struct Watched(Stream, Hangup);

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
        let Some(&ending) = self.1.0.get() else {
            return Pin::new(&mut self.0).poll_flush(context);
        };
        if let (Ending::Reset, Either::Left(stream)) = (ending, &self.0) {
            stream.set_zero_linger()?;
        }
        Poll::Ready(Err(io::ErrorKind::ConnectionAborted.into()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
