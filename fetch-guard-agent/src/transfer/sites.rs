//! Bounds the requests in flight to each site.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Whose bound it is (a caller's, or everyone's), the host, and the bound.
type Key = (Option<String>, String, usize);

#[derive(Default)]
pub(crate) struct Sites(Mutex<HashMap<Key, Weak<Semaphore>>>);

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
        if let Some(turns) = sites.get(&key).and_then(Weak::upgrade) {
            return turns;
        }
        // Sweeping only when the table would grow keeps the cost constant.
        if sites.len() == sites.capacity() {
            sites.retain(|_, turns| turns.strong_count() > 0);
        }
        let turns = Arc::new(Semaphore::new(key.2.min(Semaphore::MAX_PERMITS)));
        sites.insert(key, Arc::downgrade(&turns));
        turns
    }
}
