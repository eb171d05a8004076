//! Work that grows with its input, off the async runtime and in fair turns.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fetch_guard_egress::share::Pool;
use fetch_guard_egress::{Caller, ErrorKind, FetchError};

pub(crate) struct Offload {
    /// Short work has turns of its own, so that it never waits behind long work.
    short_turns: Arc<Pool>,
    long_turns: Arc<Pool>,
}

/// Says whether the call has ended, so that the work can too.
#[derive(Default)]
pub(crate) struct Stop(AtomicBool);

impl Stop {
    pub fn is_due(&self) -> bool {
        self.0.load(Relaxed)
    }
}

struct StopOnDrop(Arc<Stop>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.0.store(true, Relaxed);
    }
}

impl Offload {
    pub fn new(cores: usize) -> Self {
        Self {
            short_turns: Pool::new(8.max(2 * cores)),
            long_turns: Pool::new(8.max(cores)),
        }
    }

    /// Long work gets a thread of the lowest priority. Its turn ends with the work, not with the call.
    pub async fn run<T: Send + 'static>(
        &self,
        caller: &Caller,
        is_long: bool,
        work: impl FnOnce(&Stop) -> T + Send + 'static,
    ) -> Result<T, FetchError> {
        let turns = if is_long {
            &self.long_turns
        } else {
            &self.short_turns
        };
        let (turn, ended) = (turns.take(caller, 1).await, StopOnDrop(Arc::default()));
        let ((result, outcome), stop) = (tokio::sync::oneshot::channel(), ended.0.clone());
        let work = move || {
            let _ = result.send(work(&stop));
            drop(turn);
        };
        if is_long {
            // A priority cannot be raised again, so this is no thread of the runtime's.
            let _ = std::thread::Builder::new().spawn(|| {
                let _ = rustix::process::nice(19);
                work();
            });
        } else {
            tokio::task::spawn_blocking(work);
        }
        outcome
            .await
            .map_err(|_| FetchError::new(ErrorKind::Local, "a thread failed, or could not start"))
    }
}
