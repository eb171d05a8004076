//! Ending a connection in the middle of a reply.
//!
//! When a body fails, hyper drops what it has not yet written, even the head. So such a body asks
//! for a hangup and then waits, and the stream fails once hyper has nothing left to write.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What a reply asks of its client's connection.
#[derive(Default)]
pub struct Hangup {
    requested: AtomicBool,
    resets: AtomicBool,
}

impl Hangup {
    /// It takes effect when the connection's task is next polled.
    pub(super) fn request(&self) {
        self.requested.store(true, Relaxed);
    }

    /// Whether the stream must fail at its next flush.
    pub fn is_requested(&self) -> bool {
        self.requested.load(Relaxed)
    }

    /// For a reply that only the connection's end delimits, where a close would make a part look whole.
    pub(super) fn reset_unless_finished(&self) {
        self.resets.store(true, Relaxed);
    }

    /// The reply is whole and written.
    pub fn finish(&self) {
        self.resets.store(false, Relaxed);
    }

    /// Whether the connection must end by a reset.
    pub fn needs_reset(&self) -> bool {
        self.resets.load(Relaxed)
    }
}
