//! A site's body on its way to the client.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use crate::error::FetchError;
use crate::error_kind::ErrorKind;
use bytes::Bytes;
use hyper::body::{Body, Frame, Incoming};

use super::hangup::Hangup;
use super::record::Record;

/// If the site breaks off, the client gets all that came, and then a break of its own.
pub struct Relayed {
    body: Incoming,
    /// The request keeps its place until the last byte. Unless that comes, it counts as cancelled.
    record: Record,
    hangup: Arc<Hangup>,
}

impl Relayed {
    pub(super) fn new(body: Incoming, mut record: Record, hangup: Arc<Hangup>) -> Self {
        if body.is_end_stream() {
            let _ = record.settle(Ok(()));
        }
        Self {
            body,
            record,
            hangup,
        }
    }
}

impl Body for Relayed {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        if self.hangup.is_requested() {
            return Poll::Pending;
        }
        match ready!(Pin::new(&mut self.body).poll_frame(context)) {
            None => {
                let _ = self.record.settle(Ok(()));
                Poll::Ready(None)
            }
            Some(Ok(frame)) => {
                self.record.audit.bytes += frame.data_ref().map_or(0, |data| data.len() as u64);
                // hyper asks for no more after either.
                if frame.is_trailers() || self.body.is_end_stream() {
                    let _ = self.record.settle(Ok(()));
                }
                Poll::Ready(Some(Ok(frame)))
            }
            Some(Err(error)) => {
                let cut_off = FetchError::new(ErrorKind::IncompleteBody, error.to_string());
                let _ = self.record.settle::<()>(Err(cut_off));
                self.hangup.request();
                context.waker().wake_by_ref();
                Poll::Pending
            }
        }
    }

    fn is_end_stream(&self) -> bool {
        !self.hangup.is_requested() && self.body.is_end_stream()
    }
}
