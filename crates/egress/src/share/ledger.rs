//! Who holds how much of a pool, and who waits.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use tokio::sync::Notify;

use crate::caller::Caller;

/// A caller may hold this many times what is left free.
const HELD_TO_FREE: usize = 8;

pub(super) struct Ledger {
    capacity: usize,
    used: usize,
    waiting: usize,
    next_id: u64,
    accounts: HashMap<Caller, Account>,
}

/// Entries are by id, which is the order of their arrival.
#[derive(Default)]
struct Account {
    held: usize,
    granted: BTreeMap<u64, Entry>,
    waiting: BTreeMap<u64, Entry>,
}

struct Entry {
    amount: usize,
    signal: Arc<Notify>,
    is_revocable: bool,
}

impl Ledger {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            used: 0,
            waiting: 0,
            next_id: 0,
            accounts: HashMap::new(),
        }
    }

    pub fn max_share(&self) -> usize {
        self.capacity - self.capacity.saturating_add(1) / (HELD_TO_FREE + 1)
    }

    pub fn even_share(&self, caller: &Caller) -> usize {
        self.capacity / (self.accounts.len() + usize::from(!self.accounts.contains_key(caller)))
    }

    pub fn held_by(&self, caller: &Caller) -> usize {
        self.accounts.get(caller).map_or(0, |account| account.held)
    }

    pub fn has_waiters(&self) -> bool {
        self.waiting > 0
    }

    /// A caller's own queue is passed only by something smaller than its head.
    pub fn has_room(&self, caller: &Caller, amount: usize) -> bool {
        let account = self.accounts.get(caller);
        let head = account.and_then(|account| account.waiting.values().next());
        head.is_none_or(|head| amount < head.amount) && self.fits(caller, amount)
    }

    fn fits(&self, caller: &Caller, amount: usize) -> bool {
        let Some(left) = self.capacity.checked_sub(self.used.saturating_add(amount)) else {
            return false;
        };
        let wanted = self.held_by(caller) + amount;
        // Otherwise a stream of small leases could keep a caller with less from its one large lease.
        let has_less = |(other, account): (&Caller, &Account)| {
            other != caller
                && account
                    .waiting
                    .values()
                    .next()
                    .is_some_and(|head| account.held + head.amount < wanted)
        };
        // A command's one caller has nobody to leave room for.
        (wanted / HELD_TO_FREE <= left || *caller == Caller::Local)
            && !(self.waiting > 0 && self.accounts.iter().any(has_less))
    }

    pub fn enter(
        &mut self,
        caller: &Caller,
        amount: usize,
        signal: Arc<Notify>,
        is_granted: bool,
    ) -> u64 {
        self.next_id += 1;
        let account = self.accounts.entry(caller.clone()).or_default();
        let entry = Entry {
            amount,
            signal,
            is_revocable: false,
        };
        if is_granted {
            (account.held, self.used) = (account.held + amount, self.used + amount);
            account.granted.insert(self.next_id, entry);
        } else {
            self.waiting += 1;
            account.waiting.insert(self.next_id, entry);
        }
        self.next_id
    }

    pub fn is_waiting(&self, caller: &Caller, id: u64) -> bool {
        self.accounts[caller].waiting.contains_key(&id)
    }

    pub fn amount(&self, caller: &Caller, id: u64) -> usize {
        self.accounts[caller].granted[&id].amount
    }

    pub fn set_revocable(&mut self, caller: &Caller, id: u64, is_revocable: bool) {
        self.account(caller)
            .granted
            .entry(id)
            .and_modify(|entry| entry.is_revocable = is_revocable);
    }

    pub fn resize(&mut self, caller: &Caller, id: u64, amount: usize) -> bool {
        let before = self.amount(caller, id);
        if amount > before && !self.fits(caller, amount - before) {
            return false;
        }
        self.used = self.used - before + amount;
        let account = self.account(caller);
        account.held = account.held - before + amount;
        account
            .granted
            .entry(id)
            .and_modify(|entry| entry.amount = amount);
        self.grant();
        true
    }

    pub fn remove(&mut self, caller: &Caller, id: u64) {
        let account = self
            .accounts
            .get_mut(caller)
            .expect("a lease keeps its account");
        if let Some(entry) = account.granted.remove(&id) {
            (account.held, self.used) = (account.held - entry.amount, self.used - entry.amount);
        } else if account.waiting.remove(&id).is_some() {
            self.waiting -= 1;
        }
        if account.granted.is_empty() && account.waiting.is_empty() {
            self.accounts.remove(caller);
        }
        self.grant();
    }

    /// Serves the heads of the queues, starting with the caller that holds the least.
    fn grant(&mut self) {
        while self.waiting > 0 {
            let heads = self.accounts.iter().filter_map(|(caller, account)| {
                let (&id, entry) = account.waiting.first_key_value()?;
                self.fits(caller, entry.amount)
                    .then_some(((account.held, id), caller))
            });
            let Some((_, caller)) = heads.min_by_key(|(order, _)| *order) else {
                return;
            };
            let account = self.account(&caller.clone());
            let (id, entry) = account.waiting.pop_first().expect("it has a head");
            let amount = entry.amount;
            entry.signal.notify_one();
            account.held += amount;
            account.granted.insert(id, entry);
            (self.used, self.waiting) = (self.used + amount, self.waiting - 1);
        }
    }

    /// Asks the caller that holds the most for its newest leases, which lose the least work.
    pub fn ask_back_for(&mut self, caller: &Caller, id: u64) {
        let account = &self.accounts[caller];
        let Some((_, head)) = account
            .waiting
            .first_key_value()
            .filter(|(first, _)| **first == id)
        else {
            return;
        };
        // Only from one that has more than the asker would, so that two never take turns at it.
        let floor = self.even_share(caller).max(account.held + head.amount);
        let mut missing = head.amount;
        let richest = self
            .accounts
            .values_mut()
            .max_by_key(|account| account.held);
        let richest = richest.expect("the asker has an account");
        let mut held = richest.held;
        for entry in richest
            .granted
            .values_mut()
            .rev()
            .filter(|entry| entry.is_revocable && entry.amount > 0)
        {
            if missing == 0 || held <= floor {
                return;
            }
            entry.signal.notify_one();
            (missing, held) = (missing.saturating_sub(entry.amount), held - entry.amount);
        }
    }

    fn account(&mut self, caller: &Caller) -> &mut Account {
        self.accounts
            .get_mut(caller)
            .expect("a lease keeps its account")
    }
}
