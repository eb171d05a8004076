//! Reading a body as sent. Decompressing it is the sandboxed parser's job.

use std::time::Duration;

use http::header::{CONTENT_ENCODING, CONTENT_TYPE, TRANSFER_ENCODING};
use http::{HeaderMap, HeaderName};
use reqwest::Response;

use super::budget::{Budget, Charge};
use crate::error::{ErrorKind, FetchError, causes, quote, root_cause};
use crate::parser::too_large;
use crate::progress::Tracker;

/// What to do at the limit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overflow {
    Fail,
    Truncate,
}

pub(crate) struct Body<'a> {
    pub bytes: Vec<u8>,
    /// Every `Content-Encoding`, joined by commas.
    pub encoding: String,
    /// It had no length, and TLS ended without its closing alert, as on many older servers.
    pub end_is_unproven: bool,
    _charge: Charge<'a>,
}

impl<'a> Body<'a> {
    pub async fn read(
        mut response: Response,
        limit: usize,
        overflow: Overflow,
        budget: &'a Budget,
        tracker: &Tracker,
    ) -> Result<Self, FetchError> {
        let expected = response.content_length();
        if let Some(length) =
            expected.filter(|&length| overflow == Overflow::Fail && length > limit as u64)
        {
            let content_type = header_text(response.headers(), CONTENT_TYPE)
                .unwrap_or_else(|| "unknown type".into());
            let mut error = too_large(limit);
            error.message += &format!(": it is {length} bytes of {content_type}");
            return Err(error);
        }
        tracker.update(|progress| (progress.received, progress.expected) = (0, expected));
        let encodings = response
            .headers()
            .get_all(CONTENT_ENCODING)
            .iter()
            .filter_map(|value| value.to_str().ok());
        let encoding = encodings.collect::<Vec<_>>().join(",");

        // Pages that were never written cost nothing, so a site gains little by lying here.
        let mut bytes = Vec::with_capacity(expected.unwrap_or_default().min(1 << 20) as usize);
        let mut charge = Charge::new(budget, expected);
        let ends_by_closing = response.version() < http::Version::HTTP_2
            && expected.is_none()
            && !response.headers().contains_key(TRANSFER_ENCODING);
        let end_is_unproven = loop {
            let chunk = match response.chunk().await {
                Ok(Some(chunk)) => chunk,
                Ok(None) => break false,
                Err(error) if ends_by_closing && lacks_closing_alert(&error) => break true,
                Err(error) => return Err(cut_off(bytes.len(), &error)),
            };
            let room = limit - bytes.len();
            if chunk.len() > room && overflow == Overflow::Fail {
                return Err(too_large(limit));
            }
            charge.grow(bytes.len(), chunk.len()).await;
            bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
            tracker.update(|progress| progress.received = bytes.len() as u64);
            if chunk.len() > room {
                break false;
            }
        };
        Ok(Self {
            bytes,
            encoding,
            end_is_unproven,
            _charge: charge,
        })
    }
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
pub(crate) async fn discard(mut response: Response) {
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
