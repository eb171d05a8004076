//! Bounds the requests in flight to each site.

use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use weak_table::WeakValueHashMap;

/// Whose bound it is (a caller's, or everyone's), the host, and the bound.
type Key = (Option<String>, String, usize);

#[derive(Default)]
pub(crate) struct Sites(Mutex<WeakValueHashMap<Key, Weak<Semaphore>>>);

impl Sites {
    /// Waits for one of `bound` turns at `host`.
    pub async fn turn(
        &self,
        caller: Option<&str>,
        host: &str,
        bound: usize,
    ) -> OwnedSemaphorePermit {
        let key = (
            caller.map(Into::into),
            host.trim_end_matches('.').into(),
            bound,
        );
        self.turns(key)
            .acquire_owned()
            .await
            .expect("it is never closed")
    }

    fn turns(&self, key: Key) -> Arc<Semaphore> {
        let mut sites = self.0.lock().expect("no update panics");
        let bound = key.2.min(Semaphore::MAX_PERMITS);
        sites
            .entry(key)
            .or_insert_with(|| Arc::new(Semaphore::new(bound)))
    }
}
