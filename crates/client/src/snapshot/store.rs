//! What is kept for each caller, until it is old or its memory is needed.
//!
//! moka does not serve here: it cannot choose whose entry goes, and frees one some time after evicting it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use fetch_guard_egress::Caller;
use fetch_guard_egress::share::Pool;
use lru::LruCache;

/// A value that holds its own lease on the pool.
pub(crate) trait Stored: Clone {
    fn weight(&self) -> usize;
}

pub(crate) struct Store<K, V> {
    pool: Arc<Pool>,
    lifetime: Duration,
    callers: Mutex<HashMap<Caller, Entries<K, V>>>,
}

struct Entries<K, V> {
    by_use: LruCache<K, Entry<V>>,
    weight: usize,
}

struct Entry<V> {
    value: V,
    weight: usize,
    stored: Instant,
}

impl<K: Hash + Eq + Clone, V: Stored> Store<K, V> {
    pub fn new(pool: Arc<Pool>, lifetime: Duration) -> Self {
        Self {
            pool,
            lifetime,
            callers: Mutex::default(),
        }
    }

    pub fn get(&self, caller: &Caller, key: &K) -> Option<V> {
        let mut callers = self.callers();
        let entry = callers.get_mut(caller)?.by_use.get(key)?;
        (entry.stored.elapsed() < self.lifetime).then(|| entry.value.clone())
    }

    /// `make` gets the value that it replaces.
    pub fn insert(&self, caller: &Caller, key: K, make: impl FnOnce(Option<V>) -> V) {
        let mut callers = self.callers();
        let entries = callers.entry(caller.clone()).or_insert_with(|| Entries {
            by_use: LruCache::unbounded(),
            weight: 0,
        });
        let replaced = entries
            .by_use
            .pop(&key)
            .inspect(|replaced| entries.weight -= replaced.weight);
        let value = make(replaced.map(|replaced| replaced.value));
        let entry = Entry {
            weight: value.weight(),
            value,
            stored: Instant::now(),
        };
        entries.weight += entry.weight;
        entries.by_use.put(key, entry);
    }

    /// Drops the least recently used entry of whoever keeps the most. Others keep half of an even share, whatever `caller` needs.
    pub fn evict_for(&self, caller: &Caller) -> bool {
        let (protected, mut callers) = (self.pool.even_share(caller) / 2, self.callers());
        let candidates = callers
            .iter_mut()
            .filter(|(owner, entries)| *owner == caller || entries.weight > protected);
        let fullest = candidates
            .map(|(_, entries)| entries)
            .max_by_key(|entries| entries.weight);
        fullest.is_some_and(Entries::drop_oldest)
    }

    pub fn drop_expired(&self) {
        self.callers().retain(|_, Entries { by_use, weight }| {
            let expired = by_use
                .iter()
                .filter(|(_, entry)| entry.stored.elapsed() >= self.lifetime);
            for key in expired.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
                *weight -= by_use.pop(&key).map_or(0, |entry| entry.weight);
            }
            !by_use.is_empty()
        });
    }

    pub fn clear(&self) {
        self.callers().clear();
    }

    fn callers(&self) -> MutexGuard<'_, HashMap<Caller, Entries<K, V>>> {
        self.callers.lock().expect("no update panics")
    }
}

impl<K: Hash + Eq, V> Entries<K, V> {
    fn drop_oldest(&mut self) -> bool {
        self.by_use
            .pop_lru()
            .inspect(|(_, oldest)| self.weight -= oldest.weight)
            .is_some()
    }
}

#[cfg(test)]
mod tests {
    use fetch_guard_egress::share::Lease;

    use super::*;

    impl Stored for Arc<Lease> {
        fn weight(&self) -> usize {
            self.amount()
        }
    }

    #[tokio::test]
    async fn a_caller_that_fills_the_pool_loses_its_own_oldest_and_nobody_elses() {
        let pool = Pool::new(900);
        let store = Store::new(pool.clone(), Duration::MAX);
        let (quiet, busy) = (Caller::User(1), Caller::User(2));
        for (caller, key, weight) in [
            (&quiet, 0, 100),
            (&busy, 1, 300),
            (&busy, 2, 300),
            (&busy, 3, 300),
        ] {
            let lease = pool
                .take_or_reclaim(caller, weight, || store.evict_for(caller))
                .await;
            store.insert(caller, key, |_| Arc::new(lease));
        }
        let kept = [(&quiet, 0), (&busy, 1), (&busy, 2), (&quiet, 3)]
            .map(|(caller, key)| store.get(caller, &key).is_some());
        assert_eq!(kept, [true, false, true, false]);
        while store.evict_for(&busy) {}
        assert_eq!((pool.held_by(&quiet), pool.held_by(&busy)), (100, 0));
    }

    #[test]
    fn an_expired_entry_is_gone_and_can_be_freed_without_a_lookup() {
        let (pool, caller) = (Pool::new(9), Caller::Local);
        let store = Store::new(pool.clone(), Duration::ZERO);
        store.insert(&caller, 1, |_| Arc::new(pool.charge(&caller, 1)));
        assert!(store.get(&caller, &1).is_none());
        store.drop_expired();
        assert_eq!(pool.held_by(&caller), 0);
    }
}
