//! Bounds the memory that all bodies in flight hold together.

use tokio::sync::{Semaphore, SemaphorePermit};

/// This much of each body is never charged, so most pages never wait, whatever else is in flight.
const FREE: usize = 128 << 10;
/// Up to here a body is charged apart, so that large downloads do not starve long pages.
const START: usize = 1 << 20;

pub(crate) struct Budget {
    starts: Pool,
    rests: Pool,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            starts: Pool::new(64 << 20),
            rests: Pool::new(64 << 20),
        }
    }
}

struct Pool {
    bytes: Semaphore,
    /// One body at a time may go on without bytes. Otherwise half-read bodies could fill the
    /// pool, and wait for each other for ever.
    overdraft: Semaphore,
}

impl Pool {
    fn new(bytes: usize) -> Self {
        Self {
            bytes: Semaphore::new(bytes),
            overdraft: Semaphore::new(1),
        }
    }
}

/// What one body holds of the budget, until it is dropped.
pub(super) struct Charge<'a> {
    budget: &'a Budget,
    known_to_be_large: bool,
    starts: Share<'a>,
    rests: Share<'a>,
}

#[derive(Default)]
struct Share<'a> {
    bytes: Option<SemaphorePermit<'a>>,
    overdraft: Option<SemaphorePermit<'a>>,
}

impl<'a> Charge<'a> {
    pub fn new(budget: &'a Budget, expected: Option<u64>) -> Self {
        Self {
            budget,
            known_to_be_large: expected > Some(START as u64),
            starts: Share::default(),
            rests: Share::default(),
        }
    }

    /// Waits until a body of `held` bytes may grow by `more`.
    pub async fn grow(&mut self, held: usize, more: usize) {
        let (pool, share) = match held < START && !self.known_to_be_large {
            true => (&self.budget.starts, &mut self.starts),
            false => (&self.budget.rests, &mut self.rests),
        };
        if held + more <= FREE || share.overdraft.is_some() {
            return;
        }
        tokio::select! {
            biased;
            Ok(permit) = pool.bytes.acquire_many(more.try_into().unwrap_or(u32::MAX)) => match &mut share.bytes {
                Some(held) => held.merge(permit),
                none => *none = Some(permit),
            },
            Ok(permit) = pool.overdraft.acquire() => share.overdraft = Some(permit),
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_full_pool_lets_one_large_body_and_all_small_ones_go_on() {
        let budget = Budget::default();
        let [mut first, mut second, mut third] = [(); 3].map(|()| Charge::new(&budget, None));
        first.grow(START, 64 << 20).await;
        second.grow(START, 1).await;
        assert!(third.grow(START, 1).now_or_never().is_none());
        assert!(third.grow(FREE, 1000).now_or_never().is_some());
        drop(first);
        assert!(third.grow(START, 1).now_or_never().is_some());
    }
}
