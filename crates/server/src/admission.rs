//! The bound on calls in hand, shared fairly among callers.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use fetch_guard_egress::proxy::Place;
use fetch_guard_egress::share::{Lease, Pool};
use fetch_guard_egress::{Caller, ErrorKind, FetchError};
use tokio::sync::Notify;

use crate::metrics::Metrics;

pub(crate) struct Admissions {
    calls: Arc<Pool>,
    metrics: Arc<Metrics>,
}

/// One call's place in the server. Dropping it frees the place, and counts the call.
pub(crate) struct Admission {
    pub caller: Caller,
    /// Told when an MCP client cancels by a request of its own.
    pub cancellation: Notify,
    metrics: Arc<Metrics>,
    interface: &'static str,
    started: Instant,
    /// None until it is known to be a call. An MCP request may be only a listing.
    outcome: Mutex<Option<&'static str>>,
    _place: Lease,
    /// What else the call holds: its request's memory, or its connection to the site.
    pub extra: Option<Lease>,
}

impl Admissions {
    pub fn new(max_calls: usize, metrics: Arc<Metrics>) -> Self {
        Self {
            calls: Pool::new(max_calls),
            metrics,
        }
    }

    /// A place for a call.
    pub fn call(&self, interface: &'static str, caller: Caller) -> Result<Admission, FetchError> {
        self.request(interface, caller)
            .inspect(Admission::begin_call)
    }

    /// Nothing queues: a request has a place at once, or is turned away.
    pub fn request(
        &self,
        interface: &'static str,
        caller: Caller,
    ) -> Result<Admission, FetchError> {
        let Some(place) = self.calls.try_take(&caller, 1) else {
            self.metrics
                .count(interface, ErrorKind::Overloaded.name(), &caller);
            return Err(overloaded());
        };
        self.metrics.in_flight.inc();
        Ok(Admission {
            caller,
            cancellation: Notify::new(),
            metrics: self.metrics.clone(),
            interface,
            started: Instant::now(),
            outcome: Mutex::default(),
            _place: place,
            extra: None,
        })
    }
}

pub(crate) fn overloaded() -> FetchError {
    FetchError::new(
        ErrorKind::Overloaded,
        "The server has too many calls in hand; try again shortly",
    )
}

impl Admission {
    /// From now on it counts, as cancelled unless it is settled.
    pub fn begin_call(&self) {
        self.record("cancelled");
    }

    pub fn settle_with<T>(&self, result: &Result<T, FetchError>) {
        self.settle(result.as_ref().err());
    }

    fn record(&self, outcome: &'static str) {
        *self.outcome.lock().expect("no update panics") = Some(outcome);
    }
}

impl Place for Admission {
    fn settle(&self, error: Option<&FetchError>) {
        self.record(error.map_or("ok", |error| error.kind.name()));
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        self.metrics.in_flight.dec();
        if let Ok(&mut Some(outcome)) = self.outcome.get_mut() {
            self.metrics.count(self.interface, outcome, &self.caller);
            self.metrics
                .time(self.interface, self.started.elapsed(), &self.caller);
        }
    }
}

#[cfg(test)]
mod tests {
    use fetch_guard_client::Enforcement;

    use super::*;

    fn admissions(max_calls: usize) -> Admissions {
        Admissions::new(max_calls, Arc::new(Metrics::new(Enforcement::Kernel)))
    }

    #[test]
    fn one_caller_gets_nearly_every_place_and_never_the_last() {
        let admissions = admissions(2048);
        let fill = |user| {
            std::iter::from_fn(|| admissions.call("rest", Caller::User(user)).ok())
                .collect::<Vec<_>>()
        };
        let (first, second, third) = (fill(1), fill(2), fill(3));
        assert!(first.len() > 1800 && second.len() > 180 && third.len() > 18);
        let held = first.len();
        drop((first, second, third));
        assert_eq!(fill(1).len(), held);
    }

    #[test]
    fn a_call_is_counted_once_by_its_outcome_and_its_callers_name() {
        let admissions = admissions(1);
        let call = admissions.call("rest", "ci".into()).unwrap();
        assert_eq!(
            admissions
                .call("rest", Caller::User(1))
                .err()
                .unwrap()
                .retry_after(),
            Some(1)
        );
        drop(call);
        drop(admissions.request("mcp", "ci".into()));
        let text = admissions.metrics.render();
        let counted: std::collections::BTreeSet<_> = text
            .lines()
            .filter(|line| line.starts_with("fetch_guard_calls"))
            .collect();
        let expected = [
            r#"fetch_guard_calls_total{interface="rest",outcome="cancelled",caller="ci"} 1"#,
            r#"fetch_guard_calls_total{interface="rest",outcome="overloaded"} 1"#,
            "fetch_guard_calls_in_flight 0",
        ];
        assert_eq!(counted, expected.into());
    }
}
