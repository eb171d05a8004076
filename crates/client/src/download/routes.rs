//! The routes that are kept, and with them the idle connections.

use std::num::NonZeroUsize;
use std::sync::Arc;

use lru::LruCache;

use super::route::{Route, RouteKey};

const MAX_ROUTES: NonZeroUsize = NonZeroUsize::new(256).unwrap();

/// A route takes its idle connections along when it goes.
pub(super) struct Routes {
    max_idle: usize,
    /// Each with the connections that it was last counted for.
    kept: LruCache<RouteKey, (Arc<Route>, usize)>,
}

impl Routes {
    pub fn new(max_idle: usize) -> Self {
        Self {
            max_idle,
            kept: LruCache::new(MAX_ROUTES),
        }
    }

    pub fn get(&mut self, key: &RouteKey) -> Option<Arc<Route>> {
        Some(self.kept.get(key)?.0.clone())
    }

    pub fn insert(&mut self, key: RouteKey, route: Arc<Route>) {
        self.kept.put(key, (route, 0));
    }

    pub fn clear(&mut self) {
        self.kept.clear();
    }

    /// Call it when a route has served. The routes with most connections go first, so that a
    /// caller who opens many does not cost the others their few.
    pub fn count_connections(&mut self, key: &RouteKey) {
        match self.kept.peek_mut(key) {
            Some((route, counted)) if *counted != route.max_idle() => *counted = route.max_idle(),
            _ => return,
        }
        while self
            .kept
            .iter()
            .map(|(_, (_, counted))| counted)
            .sum::<usize>()
            > self.max_idle
        {
            let fullest = self.kept.iter().max_by_key(|(_, (_, counted))| counted);
            let fullest = fullest.expect("the sum is above zero").0.clone();
            self.kept.pop(&fullest);
        }
    }
}
