//! Requests and replies, counted against the memory budget.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::Bytes;
use fetch_guard_egress::share::{Lease, Pool};
use fetch_guard_egress::{Caller, FetchError};
use hyper::body::{Body, Frame, SizeHint};

use crate::admission::{Admission, overloaded};

const MAX_REQUEST_BYTES: usize = 256 << 10;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// These come with the connection.
const FREE_REQUEST_BYTES: usize = 2 << 10;
const FREE_REPLY_BYTES: usize = 16 << 10;
/// How much larger JSON with many short strings is once it is parsed.
const PARSED_GROWTH: usize = 16;

/// Reads a request's body. Its call holds the memory for what that parses to.
pub(super) async fn read(
    body: axum::body::Body,
    admission: &mut Admission,
    requests: &Arc<Pool>,
) -> Result<Bytes, FetchError> {
    let most = body
        .size_hint()
        .upper()
        .map_or(MAX_REQUEST_BYTES, |length| {
            MAX_REQUEST_BYTES.min(length as usize)
        });
    if most > FREE_REQUEST_BYTES {
        let lease = tokio::time::timeout(
            REQUEST_TIMEOUT,
            requests.take(&admission.caller, most * PARSED_GROWTH),
        );
        admission.extra = Some(lease.await.map_err(|_| overloaded())?);
    }
    let Ok(Ok(body)) = tokio::time::timeout(
        REQUEST_TIMEOUT,
        axum::body::to_bytes(body, MAX_REQUEST_BYTES),
    )
    .await
    else {
        return Err(FetchError::invalid(format!(
            "The request's body must arrive within {REQUEST_TIMEOUT:?}, and hold at most {MAX_REQUEST_BYTES} bytes"
        )));
    };
    admission
        .extra
        .iter()
        .for_each(|lease| _ = lease.resize(body.len() * PARSED_GROWTH));
    Ok(body)
}

/// A reply whose large parts count against its caller until they are written.
pub(super) fn charged(
    body: axum::body::Body,
    replies: Arc<Pool>,
    caller: Caller,
) -> axum::body::Body {
    struct Unsent {
        bytes: Bytes,
        _lease: Lease,
    }
    impl AsRef<[u8]> for Unsent {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    axum::body::Body::new(Mapped(body, move |bytes: Bytes| {
        match bytes.len() > FREE_REPLY_BYTES {
            true => Bytes::from_owner(Unsent {
                _lease: replies.charge(&caller, bytes.len()),
                bytes,
            }),
            false => bytes,
        }
    }))
}

/// A body whose data passes through a function that keeps its length. What the function holds lasts as long as the body.
pub(super) struct Mapped<B, F>(pub B, pub F);

impl<B: Body<Data = Bytes> + Unpin, F: Fn(Bytes) -> Bytes + Unpin> Body for Mapped<B, F> {
    type Data = Bytes;
    type Error = B::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, B::Error>>> {
        let frame = ready!(Pin::new(&mut self.0).poll_frame(context));
        Poll::Ready(frame.map(|frame| Ok(frame?.map_data(&self.1))))
    }

    fn is_end_stream(&self) -> bool {
        self.0.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.0.size_hint()
    }
}
