//! Waiting for a condition, never for a guessed time.

use std::time::{Duration, Instant};

/// Long enough for an emulated CPU on a busy machine. Only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(300);

/// Polls `condition`, and says whether it held before [`PATIENCE`] ran out.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        let waited = started.elapsed();
        if waited > PATIENCE {
            return false;
        }
        std::thread::sleep(
            (waited / 10).clamp(Duration::from_millis(1), Duration::from_millis(100)),
        );
    }
    true
}

/// Polls `condition` until it holds, and panics with `what` if it never does.
#[track_caller]
pub fn wait_until(what: &str, condition: impl FnMut() -> bool) {
    assert!(eventually(condition), "gave up waiting until {what}");
}
