//! The bound on calls in hand.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use fetch_guard_agent::{ErrorKind, FetchError};
use tokio::sync::{Notify, OwnedSemaphorePermit};

use super::Server;
use super::connections::Peer;

/// One call's place in the server. Dropping it frees the place, and counts the call.
pub struct Admission {
    pub caller: Arc<str>,
    /// Told when an MCP client cancels by a request of its own.
    pub cancellation: Notify,
    server: Arc<Server>,
    interface: &'static str,
    started: Instant,
    /// None until it is known to be a call. An MCP request may be only a listing.
    outcome: Mutex<Option<&'static str>>,
    _place: OwnedSemaphorePermit,
}

impl Admission {
    /// A place for a call.
    pub(super) fn request(
        server: &Arc<Server>,
        interface: &'static str,
        peer: &Peer,
    ) -> Result<Self, FetchError> {
        Self::place(server, interface, peer).inspect(Self::begin_call)
    }

    /// Nothing queues: a request has a place at once, or is turned away.
    pub(super) fn place(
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
        let (caller, server) = (peer.caller.clone(), server.clone());
        Ok(Self {
            caller,
            cancellation: Notify::new(),
            server,
            interface,
            started: Instant::now(),
            outcome: Mutex::default(),
            _place: place,
        })
    }

    /// From now on it counts, as cancelled unless it is settled.
    pub fn begin_call(&self) {
        self.record("cancelled");
    }

    pub fn settle<T>(&self, result: &Result<T, FetchError>) {
        self.record(
            result
                .as_ref()
                .map_or_else(|error| error.kind.name(), |_| "ok"),
        );
    }

    fn record(&self, outcome: &'static str) {
        *self.outcome.lock().expect("no update panics") = Some(outcome);
    }
}

impl Drop for Admission {
    fn drop(&mut self) {
        let metrics = &self.server.metrics;
        metrics.in_flight.dec();
        if let Ok(&mut Some(outcome)) = self.outcome.get_mut() {
            metrics.count(self.interface, outcome);
            metrics.time(self.interface, self.started.elapsed());
        }
    }
}
