//! A cache bounded by weight and by age.

use std::hash::Hash;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use lru::LruCache;

pub(crate) struct Cache<K, V> {
    max_weight: usize,
    max_age: Duration,
    state: Mutex<State<K, V>>,
}

struct State<K, V> {
    /// Never promoted on reading, so the order is that of age.
    entries: LruCache<K, Entry<V>>,
    weight: usize,
}

struct Entry<V> {
    value: V,
    weight: usize,
    stored: Instant,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(max_weight: usize, max_age: Duration) -> Self {
        Self {
            max_weight,
            max_age,
            state: Mutex::new(State {
                entries: LruCache::unbounded(),
                weight: 0,
            }),
        }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let mut state = self.state.lock().expect("no update panics");
        self.evict(&mut state, 0);
        state.entries.peek(key).map(|entry| entry.value.clone())
    }

    pub fn drop_expired(&self) {
        self.evict(&mut self.state.lock().expect("no update panics"), 0);
    }

    /// The oldest entries make room. The new one is kept even if it fills the cache alone.
    pub fn insert(&self, key: K, value: V, weight: usize) {
        let mut state = self.state.lock().expect("no update panics");
        state.weight -= state
            .entries
            .pop(&key)
            .map_or(0, |replaced| replaced.weight);
        self.evict(&mut state, weight);
        state.weight += weight;
        state.entries.put(
            key,
            Entry {
                value,
                weight,
                stored: Instant::now(),
            },
        );
    }

    fn evict(&self, state: &mut State<K, V>, room: usize) {
        while let Some((_, oldest)) = state.entries.peek_lru() {
            let over = room > 0 && state.weight + room > self.max_weight;
            if !over && oldest.stored.elapsed() < self.max_age {
                break;
            }
            state.weight -= oldest.weight;
            state.entries.pop_lru();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_makes_room() {
        let cache = Cache::new(10, Duration::MAX);
        for key in [1, 2, 1, 3] {
            cache.insert(key, key, 4);
        }
        assert_eq!(
            [1, 2, 3].map(|key| cache.get(&key)),
            [Some(1), None, Some(3)]
        );
        cache.insert(4, 4, 99);
        assert_eq!([1, 3, 4].map(|key| cache.get(&key)), [None, None, Some(4)]);
    }

    #[test]
    fn an_expired_entry_can_be_freed_without_a_lookup() {
        let (cache, value) = (Cache::new(10, Duration::ZERO), std::sync::Arc::new(()));
        cache.insert(1, value.clone(), 1);
        cache.drop_expired();
        assert!(std::sync::Arc::into_inner(value).is_some());
    }

    #[test]
    fn entries_expire() {
        let cache = Cache::new(10, Duration::ZERO);
        cache.insert(1, 1, 1);
        assert_eq!(cache.get(&1), None);
    }
}
