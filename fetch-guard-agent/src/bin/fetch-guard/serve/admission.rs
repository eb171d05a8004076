//! The bound on calls in hand.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use fetch_guard_agent::{ErrorKind, FetchError};
use tokio::sync::OwnedSemaphorePermit;

use super::Server;
use super::connections::Peer;

/// One call's place in the server. Dropping it frees the place, and counts the call.
pub struct Admission {
    pub caller: String,
    server: Arc<Server>,
    interface: &'static str,
    started: Instant,
    outcome: OnceLock<&'static str>,
    _place: OwnedSemaphorePermit,
}

impl Admission {
    /// Nothing queues: a call has a place at once, or is turned away.
    pub(super) fn request(
        server: &Arc<Server>,
        interface: &'static str,
        peer: &Peer,
    ) -> Result<Self, FetchError> {
        let Ok(place) = server.calls.clone().try_acquire_owned() else {
            server
                .metrics
                .count(interface, ErrorKind::Overloaded.name());
            return Err(FetchError::new(
                ErrorKind::Overloaded,
                "The server has too many calls in hand; try again shortly",
            ));
        };
        server.metrics.in_flight.inc();
        let (caller, server) = (peer.caller.to_string(), server.clone());
        Ok(Self {
            caller,
            server,
            interface,
            started: Instant::now(),
            outcome: OnceLock::new(),
            _place: place,
        })
    }

    pub fn settle<T>(&self, result: &Result<T, FetchError>) {
        let _ = self.outcome.set(
            result
                .as_ref()
                .map_or_else(|error| error.kind.name(), |_| "ok"),
        );
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        let metrics = &self.server.metrics;
        metrics.in_flight.dec();
        // An MCP request that fetched nothing, such as a listing, is not a call.
        if let Some(outcome) = self.outcome.get() {
            metrics.count(self.interface, outcome);
            metrics.time(self.interface, self.started.elapsed());
        }
    }
}
