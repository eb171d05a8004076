//! The bound on clients' connections. When it is reached, an idle one makes way.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use fetch_guard_egress::Caller;
use tokio::sync::Notify;

/// A connection that has shown no token when this many more have come is the first to go.
const NEWCOMERS: u64 = 64;

pub(super) struct Table {
    capacity: usize,
    /// Counts connections, and so tells their order.
    clock: AtomicU64,
    open: Mutex<HashMap<Caller, HashMap<u64, Arc<State>>>>,
    count: AtomicUsize,
    closed: Notify,
}

#[derive(Default)]
struct State {
    requests: AtomicUsize,
    is_known: AtomicBool,
    last_used: AtomicU64,
    evicted: Notify,
}

/// One entry, until it is dropped.
pub(super) struct Connection {
    table: Arc<Table>,
    peer: Caller,
    id: u64,
    state: Arc<State>,
}

/// A request that is being answered.
pub(super) struct Busy(Arc<State>);

impl Table {
    pub fn new(capacity: usize) -> Arc<Self> {
        Arc::new(Self {
            capacity,
            clock: 0.into(),
            open: Mutex::default(),
            count: 0.into(),
            closed: Notify::new(),
        })
    }

    /// Waits until there is room for a connection from `peer`.
    pub async fn enter(self: &Arc<Self>, peer: Caller) -> Connection {
        while self.count.load(Relaxed) >= self.capacity {
            let closed = self.closed.notified();
            self.evict_one();
            let _ = tokio::time::timeout(Duration::from_millis(20), closed).await;
        }
        let id = self.clock.fetch_add(1, Relaxed);
        let state = Arc::new(State {
            last_used: id.into(),
            ..State::default()
        });
        self.open()
            .entry(peer.clone())
            .or_default()
            .insert(id, state.clone());
        self.count.fetch_add(1, Relaxed);
        Connection {
            table: self.clone(),
            peer,
            id,
            state,
        }
    }

    /// Strangers go first, then those of the peer that has the most, and of them the longest idle.
    fn evict_one(&self) {
        let (open, now) = (self.open(), self.clock.load(Relaxed));
        let all = open
            .values()
            .flat_map(|peers| peers.iter().map(|(&id, state)| (peers.len(), id, state)));
        let idle = all.filter(|(.., state)| state.requests.load(Relaxed) == 0);
        let first = idle.max_by_key(|&(of_peer, id, state)| {
            let is_stranger = !state.is_known.load(Relaxed) && id + NEWCOMERS < now;
            (is_stranger, of_peer, Reverse(state.last_used.load(Relaxed)))
        });
        first.inspect(|(.., state)| state.evicted.notify_one());
    }

    fn open(&self) -> MutexGuard<'_, HashMap<Caller, HashMap<u64, Arc<State>>>> {
        self.open.lock().expect("no update panics")
    }
}

impl Connection {
    pub fn begin_request(&self) -> Busy {
        self.state.requests.fetch_add(1, Relaxed);
        self.state
            .last_used
            .store(self.table.clock.load(Relaxed), Relaxed);
        Busy(self.state.clone())
    }

    pub fn is_idle(&self) -> bool {
        self.state.requests.load(Relaxed) == 0
    }

    /// It has passed the access check.
    pub fn mark_known(&self) {
        self.state.is_known.store(true, Relaxed);
    }

    /// Returns when it must close.
    pub async fn evicted(&self) {
        self.state.evicted.notified().await;
        // A request may have begun since.
        while !self.is_idle() {
            self.state.evicted.notified().await;
        }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.requests.fetch_sub(1, Relaxed);
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let mut open = self.table.open();
        let peers = open.get_mut(&self.peer).expect("it was entered");
        peers.remove(&self.id);
        if peers.is_empty() {
            open.remove(&self.peer);
        }
        self.table.count.fetch_sub(1, Relaxed);
        self.table.closed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_stranger_makes_way_before_a_known_or_a_busy_connection() {
        let (table, mut open) = (Table::new(100), Vec::new());
        for _ in 0..100 {
            open.push(table.enter(Caller::User(1)).await);
        }
        open[0].mark_known();
        let _busy = open[1].begin_request();
        let mut newcomer = std::pin::pin!(table.enter(Caller::User(2)));
        assert!(newcomer.as_mut().now_or_never().is_none());
        assert_eq!(
            open.iter()
                .position(|it| it.evicted().now_or_never().is_some()),
            Some(2)
        );
        open.remove(2);
        newcomer.await;
    }
}
