//! Lets identical calls share one piece of work, which stops when the last of them leaves.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;

use fetch_guard_egress::Tracker;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared, WeakShared};

type Work<T> = BoxFuture<'static, T>;
/// Weak, so that only its callers keep the work alive.
type UnderWay<T> = (WeakShared<Work<T>>, Tracker);

pub(crate) struct Flights<K, T> {
    running: Mutex<HashMap<K, UnderWay<T>>>,
}

impl<K, T> Default for Flights<K, T> {
    fn default() -> Self {
        Self {
            running: Mutex::default(),
        }
    }
}

/// One caller's share of the work.
pub(crate) struct Waiter<'a, K: Hash + Eq, T> {
    flights: &'a Flights<K, T>,
    key: K,
    work: Option<Shared<Work<T>>>,
    /// That of whoever started the work.
    pub tracker: Tracker,
}

impl<K: Hash + Eq + Clone, T: Clone> Flights<K, T> {
    /// Joins the work under way for `key`, or starts it.
    pub fn join(
        &self,
        key: K,
        tracker: &Tracker,
        start: impl FnOnce() -> Work<T>,
    ) -> Waiter<'_, K, T> {
        let mut running = self.running.lock().expect("no update panics");
        let under_way = running
            .get(&key)
            .and_then(|(work, tracker)| Some((work.upgrade()?, tracker.clone())));
        let (work, tracker) = under_way
            .filter(|(work, _)| work.peek().is_none())
            .unwrap_or_else(|| {
                let work = start().shared();
                running.insert(
                    key.clone(),
                    (
                        work.downgrade().expect("it has not run yet"),
                        tracker.clone(),
                    ),
                );
                (work, tracker.clone())
            });
        Waiter {
            flights: self,
            key,
            work: Some(work),
            tracker,
        }
    }
}

impl<K: Hash + Eq, T: Clone> Waiter<'_, K, T> {
    pub async fn outcome(&mut self) -> T {
        self.work.as_mut().expect("only dropping takes it").await
    }
}

impl<K: Hash + Eq, T> Drop for Waiter<'_, K, T> {
    fn drop(&mut self) {
        self.work = None;
        let mut running = self.flights.running.lock().expect("no update panics");
        if running
            .get(&self.key)
            .is_some_and(|(work, _)| work.upgrade().is_none())
        {
            running.remove(&self.key);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[tokio::test]
    async fn identical_calls_share_and_later_ones_do_not() {
        let (flights, tracker) = (Flights::default(), Tracker::default());
        let mut first = flights.join("key", &tracker, || async { 1 }.boxed());
        let mut second = flights.join("key", &tracker, || async { 2 }.boxed());
        assert_eq!(first.outcome().await, 1);
        assert_eq!(
            flights
                .join("key", &tracker, || async { 3 }.boxed())
                .outcome()
                .await,
            3
        );
        assert_eq!(second.outcome().await, 1);
    }

    #[test]
    fn the_work_ends_with_its_last_caller() {
        let (flights, tracker, alive) = (Flights::default(), Tracker::default(), Arc::new(()));
        let held = alive.clone();
        let first = flights.join("key", &tracker, || async move { drop(held) }.boxed());
        let second = flights.join("key", &tracker, || unreachable!());
        drop(first);
        assert_eq!(Arc::strong_count(&alive), 2);
        drop(second);
        assert_eq!(Arc::strong_count(&alive), 1);
        assert!(flights.running.lock().unwrap().is_empty());
    }
}
