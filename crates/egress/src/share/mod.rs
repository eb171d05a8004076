//! Dividing a resource among callers, with nothing to configure.
//!
//! A caller may hold up to eight times what is still free. So one alone gets eight ninths, and a
//! newcomer finds room at once. What is freed goes to the waiting caller that holds the least. If
//! that is not enough, a caller above its even share is asked to give some back.

mod ledger;

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use tokio::sync::Notify;
use weak_table::WeakValueHashMap;

use crate::caller::Caller;
use ledger::Ledger;

/// How long a caller waits before others are asked to give back.
const GRACE: Duration = Duration::from_millis(100);

/// Bytes, connections, turns or anything else that can be counted.
pub struct Pool {
    ledger: Mutex<Ledger>,
}

/// A part of a [`Pool`], held until it is dropped.
pub struct Lease {
    pool: Arc<Pool>,
    caller: Caller,
    id: u64,
    /// Told when the lease is granted, and then when it is wanted back.
    signal: Arc<Notify>,
}

impl Pool {
    /// A pool of `capacity` units.
    pub fn new(capacity: usize) -> Arc<Self> {
        Arc::new(Self {
            ledger: Mutex::new(Ledger::new(capacity)),
        })
    }

    /// The most that one caller can hold.
    pub fn max_share(&self) -> usize {
        self.ledger().max_share()
    }

    /// What each caller would hold if all that are here now, and `caller`, held the same.
    pub fn even_share(&self, caller: &Caller) -> usize {
        self.ledger().even_share(caller)
    }

    /// What `caller` holds.
    pub fn held_by(&self, caller: &Caller) -> usize {
        self.ledger().held_by(caller)
    }

    /// Whether anyone is waiting.
    pub fn has_waiters(&self) -> bool {
        self.ledger().has_waiters()
    }

    /// Takes `amount` if the caller's share has room for it now.
    pub fn try_take(self: &Arc<Self>, caller: &Caller, amount: usize) -> Option<Lease> {
        let mut ledger = self.ledger();
        ledger
            .has_room(caller, amount)
            .then(|| self.lease(&mut ledger, caller, amount, true))
    }

    /// Counts `amount` that is in use already, even past the capacity. Others then wait for it.
    pub fn charge(self: &Arc<Self>, caller: &Caller, amount: usize) -> Lease {
        self.lease(&mut self.ledger(), caller, amount, true)
    }

    /// Waits for `amount`, or for [the most that there can be](Self::max_share).
    pub async fn take(self: &Arc<Self>, caller: &Caller, amount: usize) -> Lease {
        self.take_or_reclaim(caller, amount, || false).await
    }

    /// As [`take`](Self::take). While there is no room, `reclaim` frees something that is only
    /// kept in case it is needed, and says whether there was any.
    pub async fn take_or_reclaim(
        self: &Arc<Self>,
        caller: &Caller,
        amount: usize,
        mut reclaim: impl FnMut() -> bool,
    ) -> Lease {
        let lease = {
            let mut ledger = self.ledger();
            let amount = amount.min(ledger.max_share());
            let is_granted = ledger.has_room(caller, amount);
            let lease = self.lease(&mut ledger, caller, amount, is_granted);
            if is_granted {
                return lease;
            }
            lease
        };
        loop {
            while self.ledger().is_waiting(caller, lease.id) && reclaim() {}
            if tokio::time::timeout(GRACE, lease.signal.notified())
                .await
                .is_ok()
            {
                return lease;
            }
            self.ledger().ask_back_for(caller, lease.id);
        }
    }

    fn lease(
        self: &Arc<Self>,
        ledger: &mut Ledger,
        caller: &Caller,
        amount: usize,
        is_granted: bool,
    ) -> Lease {
        let signal = Arc::<Notify>::default();
        let id = ledger.enter(caller, amount, signal.clone(), is_granted);
        Lease {
            pool: self.clone(),
            caller: caller.clone(),
            id,
            signal,
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("no update panics")
    }
}

impl Lease {
    /// How much it holds.
    pub fn amount(&self) -> usize {
        self.pool.ledger().amount(&self.caller, self.id)
    }

    /// Holds `amount` in all, and says whether there was room. There always is for less.
    pub fn resize(&self, amount: usize) -> bool {
        self.pool.ledger().resize(&self.caller, self.id, amount)
    }

    /// Runs `work`, unless a caller with less needs this lease first. Drop the lease then, and wait for another.
    pub async fn unless_wanted<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        /// Only while someone listens can a lease be asked back.
        struct Listening<'a>(&'a Lease);
        impl Drop for Listening<'_> {
            fn drop(&mut self) {
                self.0
                    .pool
                    .ledger()
                    .set_revocable(&self.0.caller, self.0.id, false);
            }
        }
        self.pool
            .ledger()
            .set_revocable(&self.caller, self.id, true);
        let _listening = Listening(self);
        tokio::select! {
            biased;
            done = work => Some(done),
            () = self.signal.notified() => None,
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.pool.ledger().remove(&self.caller, self.id);
    }
}

/// A pool for each key, such as a site, that lasts while it is in use.
pub struct Pools<K>(Mutex<WeakValueHashMap<K, Weak<Pool>>>);

impl<K: Hash + Eq> Default for Pools<K> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq> Pools<K> {
    /// The pool of `key`, which is made with `capacity` if there is none.
    pub fn get(&self, key: K, capacity: usize) -> Arc<Pool> {
        self.0
            .lock()
            .expect("no update panics")
            .entry(key)
            .or_insert_with(|| Pool::new(capacity))
    }
}

#[cfg(test)]
mod tests;
