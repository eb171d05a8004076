//! A connection that counts its bytes, so that an idle one can be told from a slow one.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

#[derive(Default)]
pub struct Meter {
    received: AtomicU64,
    sent: AtomicU64,
    went_idle: AtomicBool,
}

impl Meter {
    pub fn received(&self) -> u64 {
        self.received.load(Relaxed)
    }

    pub fn went_idle(&self) -> bool {
        self.went_idle.load(Relaxed)
    }

    /// Returns once no byte has moved either way for `limit`, or for a quarter longer.
    pub async fn idle_for(&self, limit: Duration) {
        let (mut moved, mut quiet_quarters) = (0, 0);
        while quiet_quarters < 4 {
            tokio::time::sleep(limit / 4).await;
            let before = std::mem::replace(&mut moved, self.received() + self.sent.load(Relaxed));
            quiet_quarters = if before == moved {
                quiet_quarters + 1
            } else {
                0
            };
        }
        self.went_idle.store(true, Relaxed);
    }
}

pub struct Metered(TcpStream, Arc<Meter>);

impl Metered {
    pub fn new(stream: TcpStream) -> (Self, Arc<Meter>) {
        let meter = Arc::<Meter>::default();
        (Self(stream, meter.clone()), meter)
    }

    /// Returns when the other end has sent something, or has closed.
    pub async fn speaks(&self) {
        let _ = self.0.peek(&mut [0]).await;
    }

    fn count_sent(&self, poll: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        if let Poll::Ready(Ok(sent)) = poll {
            self.1.sent.fetch_add(sent as u64, Relaxed);
        }
        poll
    }
}

impl AsyncRead for Metered {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let poll = Pin::new(&mut self.0).poll_read(context, buffer);
        self.1
            .received
            .fetch_add((buffer.filled().len() - before) as u64, Relaxed);
        poll
    }
}

impl AsyncWrite for Metered {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let poll = Pin::new(&mut self.0).poll_write(context, bytes);
        self.count_sent(poll)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let poll = Pin::new(&mut self.0).poll_write_vectored(context, slices);
        self.count_sent(poll)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
