//! Hands jobs to sandboxed processes, starting and ending them as the load asks.
//!
//! A job starts with a small allowance of memory, which the kernel enforces. If that is too little,
//! it gives everything back, waits for a larger one, and starts again.

mod workers;

use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use fetch_guard_egress::share::{self, Lease, Pools};
use fetch_guard_egress::{Caller, ErrorKind, FetchError, Setting};
use fetch_guard_extract::wire;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;

use crate::budget::Budget;
use crate::process::{Process, Program, lower_priority};
use crate::profile::Profile;

const MIB: usize = 1 << 20;
const MAX_ALLOWANCE: usize = 1024 * MIB;
/// When callers compete, a job that takes longer yields the cores to shorter ones.
const SHORT_JOB: Duration = Duration::from_millis(20);

/// One piece of work.
pub struct Job<'a, J> {
    /// Whose it is. A process that has served one caller never serves another.
    pub caller: &'a Caller,
    /// What to do.
    pub order: J,
    /// What to do it to.
    pub body: &'a [u8],
    /// Slow jobs get only some of a caller's processes, so they never hold up its small ones.
    pub is_slow: bool,
    /// Frees some of the [texts](Budget::texts) to make room for the answer, and says whether it could.
    pub reclaim: &'a (dyn Fn() -> bool + Sync),
}

/// Processes of one kind.
pub struct Pool {
    program: Program,
    profile: &'static Profile,
    budget: Arc<Budget>,
    /// The allowance that most jobs need, and the greatest.
    usual: usize,
    greatest: usize,
    turns: Arc<share::Pool>,
    slow_turns: Pools<Caller>,
    state: Mutex<State>,
    first_started: OnceCell<()>,
}

#[derive(Default)]
struct State {
    /// The last is the one used last, whose memory is warm.
    idle: Vec<(Worker, Instant)>,
    /// Started ahead, and nobody's yet.
    unused: Option<Process>,
    /// The last two callers, the latest first.
    recent: [Option<(Caller, Instant)>; 2],
}

struct Worker {
    process: Process,
    caller: Caller,
    is_demoted: bool,
    memory: Arc<Lease>,
}

enum Attempt<A> {
    Done(Result<(A, Lease), FetchError>),
    NeedsMemory,
}

impl Pool {
    /// Starts one process ahead of the first job. Call it within a tokio runtime.
    pub fn new(program: Program, profile: &'static Profile, budget: Arc<Budget>) -> Arc<Self> {
        let share = budget.sandboxes.max_share();
        let usual = (share / 10).clamp(12 * MIB, 48 * MIB);
        let pool = Arc::new(Self {
            // The largest job leaves its caller room for two small ones.
            greatest: share.saturating_sub(2 * usual).clamp(usual, MAX_ALLOWANCE),
            turns: share::Pool::new((3 * budget.cores).clamp(8, 48)),
            slow_turns: Pools::default(),
            state: Mutex::default(),
            first_started: OnceCell::new(),
            program,
            profile,
            budget,
            usual,
        });
        tokio::spawn(Self::end_idle_processes(Arc::downgrade(&pool)));
        pool
    }

    /// Returns the answer, and a lease of its size as sent. Dropping the future kills the process.
    pub async fn run<J: Serialize, A: DeserializeOwned + Send + 'static>(
        &self,
        job: Job<'_, J>,
    ) -> Result<(A, Lease), FetchError> {
        let order = wire::encode(&job.order).map_err(|error| self.failed(error))?;
        let mut allowance = job
            .body
            .len()
            .saturating_mul(8)
            .clamp(self.usual, self.greatest);
        loop {
            match self.attempt(&job, &order, allowance).await {
                Some(Attempt::Done(outcome)) => return outcome,
                Some(Attempt::NeedsMemory) if allowance == self.greatest => {
                    let (mebibytes, setting) = (allowance / MIB, Setting("max_memory"));
                    return Err(self.failed(format!(
                        "it needs more than its {mebibytes} MiB of memory ({setting})"
                    )));
                }
                Some(Attempt::NeedsMemory) => allowance = self.greatest.min(allowance * 4),
                // Another caller needed the room.
                None => {}
            }
        }
    }

    async fn attempt<J, A: DeserializeOwned + Send + 'static>(
        &self,
        job: &Job<'_, J>,
        order: &[u8],
        allowance: usize,
    ) -> Option<Attempt<A>> {
        let Job {
            caller,
            body,
            reclaim,
            ..
        } = *job;
        let is_slow = job.is_slow || allowance > self.usual;
        let _slow_turn = match is_slow {
            true => Some(
                self.slow_turns
                    .get(caller.clone(), self.budget.cores.clamp(2, 6))
                    .take(caller, 1)
                    .await,
            ),
            false => None,
        };
        let turn = self.turns.take(caller, 1).await;
        let is_extra = self.is_contended(caller) && (is_slow || self.turns.held_by(caller) > 1);
        let mut worker = match turn
            .unless_wanted(self.worker(caller, allowance, is_extra))
            .await?
        {
            Ok(worker) => worker,
            Err(error) => return Some(Attempt::Done(Err(error))),
        };
        let memory = worker.memory.clone();
        let exchange = self.exchange(&mut worker, order, body, reclaim);
        let attempt = turn.unless_wanted(memory.unless_wanted(exchange)).await??;
        let memory = &self.budget.sandboxes;
        let is_wanted = memory.has_waiters() && memory.held_by(caller) > 2 * self.usual;
        if allowance == self.usual && matches!(attempt, Attempt::Done(Ok(_))) && !is_wanted {
            self.state().idle.push((worker, Instant::now()));
        }
        Some(attempt)
    }

    async fn exchange<A: DeserializeOwned + Send + 'static>(
        &self,
        worker: &mut Worker,
        order: &[u8],
        body: &[u8],
        reclaim: &(dyn Fn() -> bool + Sync),
    ) -> Attempt<A> {
        let Worker {
            process,
            caller,
            is_demoted,
            ..
        } = worker;
        let exchange = async {
            let id = process.id();
            let length = {
                let mut asked = pin!(process.ask(order, body));
                loop {
                    match tokio::time::timeout(SHORT_JOB, &mut asked).await {
                        Ok(length) => break length?,
                        Err(_) if *is_demoted || !self.is_contended(caller) => {}
                        Err(_) => {
                            *is_demoted = true;
                            lower_priority(id);
                        }
                    }
                }
            };
            // Other callers keep some of their texts, whatever this one needs.
            if length > self.budget.texts.max_share() / 4 * 3 {
                let message = format!(
                    "the text, of {length} bytes, is too large for the memory ({})",
                    Setting("max_memory")
                );
                return Ok(Err(FetchError::new(ErrorKind::TooLarge, message)));
            }
            let lease = self
                .budget
                .texts
                .take_or_reclaim(caller, length, reclaim)
                .await;
            // The process held the answer beside its frame, and has freed it. So its allowance covers our frame.
            let frame = process.reply(length).await?;
            let decode = move || {
                wire::decode::<Result<A, FetchError>>(&frame).map_err(std::io::Error::other)
            };
            let answer = match length > MIB {
                true => tokio::task::spawn_blocking(decode).await??,
                false => decode()?,
            };
            Ok(answer.map(|answer| (answer, lease)))
        };
        match exchange.await {
            Ok(outcome) => Attempt::Done(outcome),
            Err(error) => match process.explain(error).await {
                Some(cause) => Attempt::Done(Err(self.failed(cause))),
                None => Attempt::NeedsMemory,
            },
        }
    }

    fn failed(&self, cause: impl std::fmt::Display) -> FetchError {
        FetchError::new(
            ErrorKind::ExtractionFailed,
            format!("the {} failed on this document: {cause}", self.profile.noun),
        )
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no update panics")
    }
}
