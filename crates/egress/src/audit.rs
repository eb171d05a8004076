//! The one log line of each call.

use std::borrow::Cow;
use std::net::SocketAddr;
use std::time::Instant;

use crate::caller::Caller;
use crate::error::{FetchDenial, FetchError};
use crate::error_kind::ErrorKind;

/// A subscriber that takes this target at `TRACE` gets each URL's query and fragment unmasked.
pub const QUERY_VALUES: &str = "audit::query_values";

/// Gathers what a call did, and logs it when dropped, so a cancelled call is logged too.
#[derive(Debug)]
pub struct Audit {
    action: &'static str,
    caller: Caller,
    started: Instant,
    outcome: Option<Result<(), FetchError>>,
    /// Without credentials. A URL that does not parse is left out, since it may hold some.
    pub url: Option<String>,
    /// The address dialled.
    pub address: Option<SocketAddr>,
    /// Bytes received from the site.
    pub bytes: u64,
}

impl Audit {
    /// Starts the clock. `action` is `fetch`, `check` or `proxy`.
    pub fn start(action: &'static str, caller: impl Into<Caller>) -> Self {
        Self {
            action,
            caller: caller.into(),
            started: Instant::now(),
            outcome: None,
            url: None,
            address: None,
            bytes: 0,
        }
    }

    /// Records how the call ended.
    pub fn settle<T>(&mut self, result: &Result<T, FetchError>) {
        self.outcome = Some(result.as_ref().map(drop).map_err(Clone::clone));
    }
}

impl Drop for Audit {
    fn drop(&mut self) {
        let (decision, error) = match &self.outcome {
            None => ("cancelled", None),
            Some(Ok(())) => ("allowed", None),
            Some(Err(error)) if error.kind.is_refusal() || error.kind == ErrorKind::RateLimited => {
                ("refused", Some(error))
            }
            Some(Err(error)) => ("failed", Some(error)),
        };
        let without_error = if self.outcome.is_some() {
            "ok"
        } else {
            decision
        };
        let denied = match error.and_then(|error| error.denial.as_deref()) {
            Some(FetchDenial::Address {
                address, reason, ..
            }) => Some((address, reason.name())),
            _ => None,
        };
        tracing::info!(
            target: "audit",
            caller = (self.caller != Caller::Local).then_some(tracing::field::display(&self.caller)),
            url = self.url.as_deref().map(shown).as_deref(),
            decision,
            reason = error.map_or(without_error, |error| error.kind.name()),
            class = denied.map(|(_, class)| class),
            denied_address = denied.map(|(address, _)| tracing::field::display(address)),
            address = self.address.map(tracing::field::display),
            bytes = self.bytes,
            ms = self.started.elapsed().as_micros() as f64 / 1000.0,
            "{}",
            self.action
        );
    }
}

/// Signed URLs and tokens travel in parameters, so the log keeps their names and masks their values.
fn shown(url: &str) -> Cow<'_, str> {
    const SEPARATORS: [char; 4] = ['?', '&', ';', '#'];
    let Some(start) = url.find(['?', ';', '#']) else {
        return url.into();
    };
    if tracing::enabled!(target: QUERY_VALUES, tracing::Level::TRACE) {
        return url.into();
    }
    let mut masked = url[..=start].to_owned();
    for parameter in url[start + 1..].split_inclusive(SEPARATORS) {
        let pair = parameter.trim_end_matches(SEPARATORS);
        // A word with no value, or with only base64's padding, may be the secret itself.
        match pair.split_once('=') {
            Some((name, value)) if !value.trim_matches('=').is_empty() => {
                masked.extend([name, "=***"])
            }
            _ if pair.is_empty() => {}
            _ => masked += "***",
        }
        masked += &parameter[pair.len()..];
    }
    masked.into()
}

#[test]
fn names_stay_and_values_go() {
    for (url, expected) in [
        ("https://a.test/x=1&y", "https://a.test/x=1&y"),
        (
            "https://a.test/?q=a=b&sig=c#token=d",
            "https://a.test/?q=***&sig=***#token=***",
        ),
        (
            "https://a.test/;session=a?c2VjcmV0==&#b",
            "https://a.test/;session=***?***&#***",
        ),
    ] {
        assert_eq!(shown(url), expected);
    }
}
