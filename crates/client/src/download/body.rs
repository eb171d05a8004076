//! Reading a body as sent. Decompressing it is the sandboxed parser's job.

use std::time::Duration;

use fetch_guard_egress::outside_text::{causes, quote, root_cause};
use fetch_guard_egress::share::Lease;
use fetch_guard_egress::{ErrorKind, FetchError, Setting, Tracker};
use http::header::{CONTENT_ENCODING, CONTENT_TYPE, TRANSFER_ENCODING};
use http::{HeaderMap, HeaderName};
use reqwest::Response;

/// This much of a body comes with its connection's lease, so most pages never wait for memory.
const FREE: usize = 64 << 10;

/// How much of a body is wanted.
#[derive(Clone, Copy)]
pub(crate) enum Reading {
    /// All of it, or an error if it is over this limit.
    Whole(usize),
    /// Up to this many bytes.
    Start(usize),
}

#[derive(Default)]
pub(crate) struct Body {
    pub bytes: Vec<u8>,
    /// Every `Content-Encoding`, joined by commas.
    pub encoding: String,
    /// It had no length, and TLS ended without its closing alert, as on many older servers.
    pub end_is_unproven: bool,
}

/// Why a body was not read to its end.
pub(super) enum Stop {
    Failed(FetchError),
    /// There is no memory for it now. A download that waited here would hold what it has, and its
    /// connection's buffers, so it gives all back and starts again once it has this much.
    NeedsMemory(usize),
}

impl From<FetchError> for Stop {
    fn from(error: FetchError) -> Self {
        Self::Failed(error)
    }
}

impl Body {
    /// Reads into `self`, which holds what came even if that stops early.
    pub(super) async fn read(
        &mut self,
        mut response: Response,
        reading: Reading,
        memory: &Lease,
        tracker: &Tracker,
    ) -> Result<(), Stop> {
        let (Reading::Whole(limit) | Reading::Start(limit)) = reading;
        let (expected, is_whole) = (
            response.content_length(),
            matches!(reading, Reading::Whole(_)),
        );
        if let Some(length) = expected.filter(|&length| is_whole && length > limit as u64) {
            let content_type = header_text(response.headers(), CONTENT_TYPE)
                .unwrap_or_else(|| "unknown type".into());
            let mut error = too_large(limit);
            error.message += &format!(": it is {length} bytes of {content_type}");
            return Err(error.into());
        }
        tracker.update(|progress| (progress.received, progress.expected) = (0, expected));
        let encodings = response.headers().get_all(CONTENT_ENCODING).iter();
        self.encoding = encodings
            .flat_map(|value| value.to_str())
            .collect::<Vec<_>>()
            .join(",");
        let ends_by_closing = response.version() < http::Version::HTTP_2
            && expected.is_none()
            && !response.headers().contains_key(TRANSFER_ENCODING);
        let most = expected.map_or(limit, |length| limit.min(length as usize));
        loop {
            let chunk = match response.chunk().await {
                Ok(Some(chunk)) => chunk,
                Ok(None) => return Ok(()),
                Err(error) if ends_by_closing && lacks_closing_alert(&error) => {
                    self.end_is_unproven = true;
                    return Ok(());
                }
                Err(error) => return Err(cut_off(self.bytes.len(), &error).into()),
            };
            let room = limit - self.bytes.len();
            if chunk.len() > room && is_whole {
                return Err(too_large(limit).into());
            }
            let part = &chunk[..chunk.len().min(room)];
            self.make_room(part.len(), most, expected.is_some(), memory)?;
            self.bytes.extend_from_slice(part);
            tracker.update(|progress| progress.received = self.bytes.len() as u64);
            if chunk.len() > room {
                return Ok(());
            }
        }
    }

    /// Memory is taken as bytes arrive, so a site gains little by announcing a length that it never sends.
    fn make_room(
        &mut self,
        more: usize,
        most: usize,
        is_known: bool,
        memory: &Lease,
    ) -> Result<(), Stop> {
        let needed = self.bytes.len() + more;
        if needed > self.bytes.capacity() {
            let capacity = (2 * needed).max(FREE).min(most).max(needed);
            if capacity > FREE && capacity > memory.amount() && !memory.resize(capacity) {
                return Err(Stop::NeedsMemory(if is_known {
                    most
                } else {
                    most.min(4 * capacity)
                }));
            }
            self.bytes.reserve_exact(capacity - self.bytes.len());
        }
        Ok(())
    }
}

pub(crate) fn too_large(limit: usize) -> FetchError {
    let message = format!(
        "the body is over the limit of {limit} bytes ({})",
        Setting("max_bytes")
    );
    FetchError::new(ErrorKind::TooLarge, message)
}

fn lacks_closing_alert(error: &reqwest::Error) -> bool {
    causes(error)
        .filter_map(|cause| cause.downcast_ref::<std::io::Error>())
        .any(|cause| cause.kind() == std::io::ErrorKind::UnexpectedEof)
}

fn cut_off(received: usize, error: &reqwest::Error) -> FetchError {
    FetchError::new(
        ErrorKind::IncompleteBody,
        format!(
            "the body was cut off after {received} bytes: {}",
            root_cause(error)
        ),
    )
}

/// Reads an unwanted body if it is short and prompt, so that its connection serves the next request.
pub(super) async fn discard(mut response: Response) {
    if response.version() >= http::Version::HTTP_2 {
        return;
    }
    let drain = async {
        let mut room: usize = 256 << 10;
        while let Ok(Some(chunk)) = response.chunk().await
            && let Some(left) = room.checked_sub(chunk.len())
        {
            room = left;
        }
    };
    let _ = tokio::time::timeout(Duration::from_millis(50), drain).await;
}

/// A header's last value, fit to show to a model or a terminal.
pub(crate) fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<String> {
    let value = headers.get_all(name).iter().next_back()?;
    Some(quote(
        &String::from_utf8_lossy(value.as_bytes()).replace('\t', " "),
    ))
}
