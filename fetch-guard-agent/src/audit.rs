//! The one log line of each call.

use std::net::SocketAddr;
use std::time::Instant;

use crate::error::{FetchDenial, FetchError};

/// Gathers what a call did, and logs it when dropped, so a cancelled call is logged too.
#[derive(Debug)]
pub struct Audit {
    action: &'static str,
    caller: String,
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
    pub fn start(action: &'static str, caller: &str) -> Self {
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
            Some(Err(error)) if error.kind.is_refusal() => ("refused", Some(error)),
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
            caller = (!self.caller.is_empty()).then_some(&self.caller),
            url = self.url,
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
