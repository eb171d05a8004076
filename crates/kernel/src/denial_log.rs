//! The log of denials, which a program that retries cannot flood.

use std::collections::{BTreeMap, HashSet};
use std::net::SocketAddr;
use std::os::fd::AsFd;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, poll};

use crate::denials::{Denials, KernelDenial};
use crate::error::GuardError;

const WINDOW: Duration = Duration::from_secs(10);
const MAX_LINES_IN_WINDOW: usize = 128;

/// Logs each distinct denial once in ten seconds, and counts the rest.
#[derive(Default)]
pub struct DenialLog {
    pod: Option<String>,
    window_start: Option<Instant>,
    logged: HashSet<(String, Option<SocketAddr>, u16, &'static str)>,
    dropped: u64,
}

impl DenialLog {
    /// `pod` is `namespace/name`.
    pub fn of_pod(pod: String) -> Self {
        Self {
            pod: Some(pod),
            ..Self::default()
        }
    }

    /// Logs `denial`, or counts it.
    pub fn record(&mut self, denial: &KernelDenial) {
        self.window_start.get_or_insert_with(Instant::now);
        let KernelDenial {
            destination,
            protocol,
            hook,
            ..
        } = *denial;
        let key = (denial.process.clone(), destination, protocol, hook);
        match self.logged.len() < MAX_LINES_IN_WINDOW && self.logged.insert(key) {
            true => denial.log(self.pod.as_deref()),
            false => self.dropped += 1,
        }
    }

    /// Call it after each batch, with the number that the kernel lost.
    pub fn end_batch(&mut self, lost: u64) {
        self.dropped += lost;
        if self
            .window_start
            .is_none_or(|start| start.elapsed() >= WINDOW)
        {
            self.end_window();
        }
    }

    /// Logs how many denials got no line of their own.
    pub fn end_window(&mut self) {
        if let dropped @ 1.. = std::mem::take(&mut self.dropped) {
            tracing::warn!(target: "kernel", pod = self.pod, dropped, "more denials were repeats, or too many to log");
        }
        self.logged.clear();
        self.window_start = None;
    }
}

/// The supervisor's logging thread. It alone writes to the log, so a log that nobody reads stops nothing else.
pub(crate) struct LogThread {
    errors: SyncSender<GuardError>,
    wake: std::io::PipeWriter,
    ended: Receiver<()>,
    /// The denials so far, by reason.
    pub counts: Arc<Mutex<BTreeMap<&'static str, u64>>>,
}

impl LogThread {
    pub fn start(mut denials: Denials) -> std::io::Result<Self> {
        let ((errors, reported), (end, ended)) = (sync_channel(4), sync_channel(1));
        let (woken, wake) = std::io::pipe()?;
        let counts = Arc::<Mutex<BTreeMap<_, _>>>::default();
        let shared = counts.clone();
        let count = move |reason, more| {
            *shared
                .lock()
                .expect("no update panics")
                .entry(reason)
                .or_default() += more
        };
        std::thread::Builder::new().spawn(move || {
            let (mut log, mut is_last) = (DenialLog::default(), false);
            while !is_last {
                let sources = [denials.as_fd(), woken.as_fd()];
                let _ = poll(
                    &mut sources.map(|fd| PollFd::new(fd, PollFlags::POLLIN)),
                    1000_u16,
                );
                match reported.try_recv() {
                    Ok(error) => {
                        tracing::error!(%error, "the kernel guard missed a change of its rules")
                    }
                    Err(gone) => is_last = gone == TryRecvError::Disconnected,
                }
                let lost = denials.drain(|denial| {
                    count(denial.reason.name(), 1);
                    log.record(&denial);
                });
                if lost > 0 {
                    count("unknown", lost);
                }
                log.end_batch(lost);
            }
            log.end_window();
            let _ = end.send(());
        })?;
        Ok(Self {
            errors,
            wake,
            ended,
            counts,
        })
    }

    pub fn report(&self, error: GuardError) {
        let _ = self.errors.try_send(error);
    }

    /// Gives the thread a moment to log the last denials.
    pub fn finish(self) {
        drop((self.errors, self.wake));
        let _ = self.ended.recv_timeout(Duration::from_secs(2));
    }
}
