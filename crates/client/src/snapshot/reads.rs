//! Which copy a call reads.

use std::sync::Arc;
use std::time::Duration;

use fetch_guard_egress::Caller;
use fetch_guard_egress::share::Pool;
use fetch_guard_extract::Mode;
use url::Url;

use super::copy::Snapshot;
use super::store::{Store, Stored};

const LIFETIME: Duration = Duration::from_secs(15 * 60);
/// The newest, and older ones whose reads may still go on.
const MAX_COPIES: usize = 4;

/// Everything that decides which copies a call may read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub caller: Caller,
    /// With credentials, and without a fragment.
    pub url: Url,
    pub mode: Mode,
    pub user_initiated: bool,
    /// Of the call's own restrictions.
    pub digest: u64,
}

/// The newest first.
type Copies = Vec<Snapshot>;

impl Stored for Copies {
    fn weight(&self) -> usize {
        self.iter().map(Snapshot::weight).sum()
    }
}

pub(crate) struct Snapshots(pub Store<Key, Copies>);

impl Snapshots {
    pub fn new(pool: Arc<Pool>) -> Self {
        Self(Store::new(pool, LIFETIME))
    }

    pub fn newest(&self, key: &Key) -> Option<Snapshot> {
        self.0.get(&key.caller, key)?.into_iter().next()
    }

    /// The copy that gave its caller `offset`.
    pub fn continued_at(&self, key: &Key, offset: usize, max_length: usize) -> Option<Snapshot> {
        let copies = self.0.get(&key.caller, key)?;
        let named = copies.iter().find(|copy| copy.text.named(offset));
        named
            .or_else(|| {
                copies
                    .iter()
                    .find(|copy| copy.text.gave(offset) || copy.text.is_reread(offset, max_length))
            })
            .cloned()
    }

    pub fn insert(&self, key: Key, snapshot: Snapshot) {
        self.0.insert(&key.caller.clone(), key, |earlier| {
            let text = snapshot.text.clone();
            let may_go_on = |copy: &Snapshot| {
                let is_recent = copy
                    .origin
                    .fetched_at
                    .elapsed()
                    .is_ok_and(|age| age < LIFETIME);
                is_recent && copy.text.is_being_read() && !Arc::ptr_eq(&copy.text, &text)
            };
            [snapshot]
                .into_iter()
                .chain(earlier.into_iter().flatten().filter(may_go_on))
                .take(MAX_COPIES)
                .collect()
        });
    }
}
