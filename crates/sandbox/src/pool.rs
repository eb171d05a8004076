//! Hands jobs to sandboxed processes, starting and ending them as the load asks.
//!
//! A job starts with a small allowance of memory, which the kernel enforces. If that is too little,
//! it gives everything back, waits for a larger one, and starts again.

use std::pin::pin;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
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
/// An idle process gives its memory back after this long.
const IDLE_LIFETIME: Duration = Duration::from_secs(5);
/// A caller counts as at work for this long after a job.
const AT_WORK: Duration = Duration::from_millis(500);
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

    /// An idle process of this caller's, or a new one. A priority cannot be raised again, so
    /// only a job that is `extra` to its caller's first gets one that was lowered.
    async fn worker(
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
    fn is_contended(&self, caller: &Caller) -> bool {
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

    async fn end_idle_processes(pool: Weak<Self>) {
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
