//! Hands jobs to parser processes, starting and ending them as the load asks.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use fetch_guard_extract::{Extracted, Mode, Source, wire};
use robotxt::Robots;
use tokio::sync::{OnceCell, Semaphore};

use super::child::ParserProgram;
use super::job::{Answer, Job};
use super::process::Process;
use crate::error::{ErrorKind, FetchError};

/// An idle parser gives its memory back after this long.
const IDLE_LIFETIME: Duration = Duration::from_secs(5);
const SMALL_BODY: usize = 1 << 20;

/// A pool of sandboxed parser processes.
pub struct Parsers {
    program: ParserProgram,
    /// The last is the one used last, whose memory is warm.
    idle: Mutex<Vec<(Process, Instant)>>,
    first_started: OnceCell<()>,
    all_jobs: Semaphore,
    /// Documents and large bodies get only some of the parsers, so they never hold up small pages.
    slow_jobs: Semaphore,
}

impl Parsers {
    /// Starts one parser ahead of the first job. Call it within a tokio runtime.
    pub fn new(program: ParserProgram) -> Arc<Self> {
        let cores = std::thread::available_parallelism()
            .map_or(1, NonZeroUsize::get)
            .clamp(2, 16);
        let parsers = Arc::new(Self {
            program,
            idle: Mutex::default(),
            first_started: OnceCell::new(),
            all_jobs: Semaphore::new(3 * cores),
            slow_jobs: Semaphore::new(cores),
        });
        tokio::spawn(Self::tend(Arc::downgrade(&parsers)));
        parsers
    }

    async fn tend(pool: Weak<Self>) {
        if let Some(pool) = pool.upgrade() {
            pool.start_first().await;
        }
        loop {
            tokio::time::sleep(IDLE_LIFETIME).await;
            let Some(pool) = pool.upgrade() else { return };
            pool.idle
                .lock()
                .expect("no update panics")
                .retain(|(_, since)| since.elapsed() < IDLE_LIFETIME);
        }
    }

    /// Converts a body to text. Dropping the future kills the parser, which is how a deadline works.
    ///
    /// `encoding` is the body's `Content-Encoding`, and `max_bytes` bounds what that expands to.
    pub async fn extract(
        &self,
        source: Source<'_>,
        mode: Mode,
        encoding: &str,
        max_bytes: usize,
    ) -> Result<Extracted, FetchError> {
        let is_text = source.content_type.is_some_and(|content_type| {
            ["text/", "json", "xhtml"]
                .iter()
                .any(|part| content_type.contains(part))
        });
        let _slow =
            match is_text && source.bytes.len() <= SMALL_BODY && !source.bytes.starts_with(b"%PDF")
            {
                true => None,
                false => self.slow_jobs.acquire().await.ok(),
            };
        let (content_type, url) = (
            source.content_type.map(Into::into),
            source.url.map(Into::into),
        );
        let job = Job::Extract {
            encoding: encoding.into(),
            max_bytes,
            content_type,
            url,
            mode,
        };
        let Answer::Extracted(mut extracted) = self.run(job, source.bytes).await? else {
            return Err(wrong_answer());
        };
        wire::settle_offsets(&mut extracted);
        Ok(extracted)
    }

    pub(crate) async fn robots(
        &self,
        body: &[u8],
        encoding: &str,
        agent: &str,
    ) -> Result<Robots, FetchError> {
        match self
            .run(
                Job::Robots {
                    encoding: encoding.into(),
                    agent: agent.into(),
                },
                body,
            )
            .await?
        {
            Answer::Robots(robots) => Ok(robots),
            _ => Err(wrong_answer()),
        }
    }

    /// Proves that a parser starts, and that it can open neither a file nor a socket.
    pub async fn self_test(&self) -> Result<(), FetchError> {
        match self.run(Job::SelfTest, &[]).await? {
            Answer::SelfTest { sealed: true } => Ok(()),
            _ => Err(FetchError::new(
                ErrorKind::Local,
                "the parser sandbox does not hold",
            )),
        }
    }

    async fn run(&self, job: Job, body: &[u8]) -> Result<Answer, FetchError> {
        let _turn = self.all_jobs.acquire().await;
        self.start_first().await;
        let mut process = match self.wake() {
            Some(process) => process,
            None => Process::start(&self.program).await?,
        };
        let reply = process.run(&job, body).await?;
        if !reply.worn {
            self.rest(process);
        }
        reply.outcome
    }

    /// An early job waits for this parser, and does not start a second beside it.
    async fn start_first(&self) {
        let start = async || {
            // If it fails, the first job tries again and reports why.
            if let Ok(process) = Process::start(&self.program).await {
                self.rest(process);
            }
        };
        self.first_started.get_or_init(start).await;
    }

    fn wake(&self) -> Option<Process> {
        let mut idle = self.idle.lock().expect("no update panics");
        std::iter::from_fn(|| idle.pop())
            .find_map(|(mut process, _)| process.is_alive().then_some(process))
    }

    fn rest(&self, process: Process) {
        self.idle
            .lock()
            .expect("no update panics")
            .push((process, Instant::now()));
    }
}

fn wrong_answer() -> FetchError {
    FetchError::new(
        ErrorKind::ExtractionFailed,
        "the parser answered another question",
    )
}
