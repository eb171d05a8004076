//! Servers on the client host, each in a cgroup that accounts for all of its processes.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use fetch_guard_tests::hosts::next_number;
use fetch_guard_tests::wait::eventually;
use fetch_guard_tests::{Cgroup, fetch_guard, layout};

pub struct Service {
    pub address: SocketAddr,
    pub cgroup: Cgroup,
    process: Child,
}

impl Service {
    /// `fetch-guard serve`. `listen` is the option that takes the address.
    pub fn ours(listen: &str, options: &[&str]) -> Result<Self> {
        Self::start(|address| {
            let mut serve = fetch_guard(["serve", listen, &address.to_string()]);
            serve.args(options);
            Ok(serve)
        })
    }

    /// Starts the server that `command` makes for a free address, and waits until it listens.
    pub fn start(command: impl FnOnce(SocketAddr) -> Result<Command>) -> Result<Self> {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, 8000 + next_number("port")));
        let (command, cgroup) = (command(address)?, Cgroup::create()?);
        let log = tempfile::NamedTempFile::new_in(layout::DIR)?;
        let mut process = (cgroup.around(&command))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(log.reopen()?)
            .spawn()?;
        let mut ended = || !matches!(process.try_wait(), Ok(None));
        let listening = eventually(|| ended() || TcpStream::connect(address).is_ok()) && !ended();
        let log = fs::read_to_string(log)?;
        ensure!(listening, "{command:?} never listened: {log}");
        Ok(Self {
            address,
            cgroup,
            process,
        })
    }

    /// The CPU time that its processes have used, those that have ended included.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let statistics = fs::read_to_string(self.cgroup.path().join("cpu.stat"))?;
        Ok(figure_after("usage_usec", &statistics).context("no usage in cpu.stat")? / 1e6)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The proportional set size of all processes in `cgroup`, in MiB.
pub fn memory(cgroup: &Cgroup) -> Result<f64> {
    // A parser may end between the listing and the reading.
    let size = |process| {
        let sizes = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).ok()?;
        figure_after("Pss:", &sizes)
    };
    let kibibytes: f64 = cgroup.processes().into_iter().filter_map(size).sum();
    ensure!(kibibytes > 0.0, "the server has ended");
    Ok(kibibytes / 1024.0)
}

/// The number that follows the word `label` in a report.
pub fn figure_after(label: &str, report: &str) -> Option<f64> {
    let mut words = report.split_whitespace();
    words.find(|&word| word == label)?;
    words.next()?.parse().ok()
}
