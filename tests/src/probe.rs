//! Giving orders to `probe`, the client with no checks of its own.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::{Run, Running, cgroup, command, fetch_guard};

pub struct Probe {
    pub process: Running,
}

impl Probe {
    /// Starts a command that ends up running `probe`, and waits until that takes orders.
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        let mut probe = Self {
            process: command.start(),
        };
        probe.id();
        probe
    }

    /// As root, with no guard: the control.
    pub fn unguarded() -> Self {
        Self::start(&mut command("probe"))
    }

    /// Under `fetch-guard run` with these options.
    #[track_caller]
    pub fn guarded(options: &[&str]) -> Self {
        Self::start(&mut under_guard(options))
    }

    /// As root in a guard's cgroup, so that nothing but the BPF programs restrains it.
    pub fn placed_in(guard: &Path) -> Self {
        Self::start(&mut cgroup::started_in(guard, &command("probe")))
    }

    #[track_caller]
    pub fn ask(&mut self, order: impl Display) -> String {
        self.process.send(format!("{order}\n"));
        self.process.read_line()
    }

    #[track_caller]
    pub fn expect(&mut self, order: impl Display, answer: &str) {
        assert_eq!(self.ask(&order), answer, "the answer to `{order}`");
    }

    #[track_caller]
    pub fn id(&mut self) -> u32 {
        self.ask("pid").parse().expect("a process id")
    }

    pub fn cgroup(&mut self) -> PathBuf {
        cgroup::of_process(self.id()).expect("the probe's cgroup")
    }
}

/// `fetch-guard run OPTIONS -- probe`.
pub fn under_guard(options: &[&str]) -> Command {
    fetch_guard([&["run"], options, &["--", "probe"]].concat())
}

/// The CPU time that this thread spends on `work`. Unlike wall time, it barely depends on load.
pub fn cpu_time(work: impl FnOnce() -> std::io::Result<()>) -> anyhow::Result<Duration> {
    let started = clock_gettime(ClockId::ThreadCPUTime);
    work()?;
    Ok((clock_gettime(ClockId::ThreadCPUTime) - started).try_into()?)
}
