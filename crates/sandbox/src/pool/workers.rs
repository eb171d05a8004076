//! Which process takes a job, and when processes start and end.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use fetch_guard_egress::{Caller, FetchError};

use super::{MAX_ALLOWANCE, Pool, Worker};
use crate::process::{Process, lower_priority};

/// An idle process gives its memory back after this long.
const IDLE_LIFETIME: Duration = Duration::from_secs(5);
/// A caller counts as at work for this long after a job.
const AT_WORK: Duration = Duration::from_millis(500);

impl Pool {
    /// An idle process of this caller's, or a new one. A priority cannot be raised again, so
    /// only a job that is `extra` to its caller's first gets one that was lowered.
    pub(super) async fn worker(
        &self,
        caller: &Caller,
        allowance: usize,
        is_extra: bool,
    ) -> Result<Worker, FetchError> {
        self.start_first().await;
        let takes_any = !self.is_contended(caller);
        let fits = |(worker, _): &(Worker, _)| {
            allowance == self.usual
                && worker.caller == *caller
                && (takes_any || worker.is_demoted == is_extra)
        };
        loop {
            let mut state = self.state();
            let Some(position) = state.idle.iter().rposition(fits) else {
                break;
            };
            let (mut worker, _) = state.idle.remove(position);
            if worker.process.is_alive() {
                return Ok(worker);
            }
        }
        // A caller at work keeps its idle process, unless it holds as much as this one would.
        let held_by = |caller: &Caller| self.budget.sandboxes.held_by(caller);
        let is_spare = |(worker, since): &mut (Worker, Instant)| {
            worker.caller == *caller
                || since.elapsed() > AT_WORK
                || held_by(&worker.caller) >= held_by(caller) + allowance
        };
        let end_oldest = || self.state().idle.extract_if(.., is_spare).next().is_some();
        let memory = Arc::new(
            self.budget
                .sandboxes
                .take_or_reclaim(caller, allowance, end_oldest)
                .await,
        );
        let unused = self
            .state()
            .unused
            .take_if(|process| allowance == self.usual && process.is_alive());
        let process = match unused {
            Some(process) => process,
            None => self.start(allowance).await?,
        };
        if is_extra {
            lower_priority(process.id());
        }
        Ok(Worker {
            process,
            caller: caller.clone(),
            is_demoted: is_extra,
            memory,
        })
    }

    /// Notes that `caller` is at work, and says whether another was lately.
    pub(super) fn is_contended(&self, caller: &Caller) -> bool {
        let [latest, other] = &mut self.state().recent;
        if let Some(earlier) = latest
            .replace((caller.clone(), Instant::now()))
            .filter(|(earlier, _)| earlier != caller)
        {
            *other = Some(earlier);
        }
        other
            .as_ref()
            .is_some_and(|(_, when)| when.elapsed() < IDLE_LIFETIME)
    }

    async fn start(&self, allowance: usize) -> Result<Process, FetchError> {
        let limit = if self.program.reports_lack_of_memory {
            allowance
        } else {
            MAX_ALLOWANCE
        };
        Process::start(&self.program, self.profile, limit).await
    }

    /// An early job waits for this process, and does not start a second beside it.
    async fn start_first(&self) {
        // If it fails, the first job tries again and reports why.
        let start = async || {
            let process = self.start(self.usual).await.ok();
            self.state().unused = process;
        };
        self.first_started.get_or_init(start).await;
    }

    pub(super) async fn end_idle_processes(pool: Weak<Self>) {
        if let Some(pool) = pool.upgrade() {
            pool.start_first().await;
        }
        loop {
            tokio::time::sleep(IDLE_LIFETIME).await;
            let Some(pool) = pool.upgrade() else { return };
            let mut state = pool.state();
            state.unused = None;
            state
                .idle
                .retain(|(_, since)| since.elapsed() < IDLE_LIFETIME);
        }
    }
}
