//! `lab COMMAND...` builds a sealed lab, runs the command on its client host, and takes it down.
//!
//! It needs root. `FETCH_GUARD_BIN` names the binary to put on the lab's `PATH`.

mod files;
mod network;
mod services;

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use fetch_guard_tests::{Cgroup, cgroup, layout, seal};
use rustix::process::{Pid, WaitOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

fn main() -> Result<ExitCode> {
    let command: Vec<_> = std::env::args_os().skip(1).collect();
    if command.is_empty() {
        bail!("usage: lab COMMAND...");
    }
    // The second stage is the first process of the new namespaces.
    let status = if rustix::process::getpid().is_init() && command[0] == "--inside" {
        inside(&command[1..])?
    } else {
        outside(&command)?
    };
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Ok(ExitCode::from(code.unwrap_or(1) as u8))
}

/// Stays outside the namespaces, to remove the lab's cgroup however the lab ends.
fn outside(command: &[OsString]) -> Result<ExitStatus> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    let cgroup = Cgroup::create().context("the lab needs root and cgroup v2")?;
    let mut lab = Command::new("sh")
        .args(["-c", cgroup::ENTER])
        .arg(cgroup.path())
        .args(["setpriv", "--pdeathsig", "KILL"])
        .args([
            "unshare",
            "--net",
            "--mount",
            "--pid",
            "--fork",
            "--kill-child",
            "--mount-proc",
        ])
        .arg(std::env::current_exe()?)
        .arg("--inside")
        .args(command)
        .spawn()?;
    loop {
        if let Some(status) = lab.try_wait()? {
            return Ok(status);
        }
        if stop.load(Ordering::Relaxed) {
            lab.kill()?;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// The lab's init. When it returns, the kernel ends every process and both hosts.
fn inside(command: &[OsString]) -> Result<ExitStatus> {
    files::lay_out()?;
    network::build()?;
    seal::check()?;
    services::start()?;

    let mut child = Command::new(&command[0]);
    child.args(&command[1..]);
    child.env(
        "PATH",
        format!("{}:{}", layout::BIN, std::env::var("PATH")?),
    );
    for name in [
        "SSL_CERT_FILE",
        "CURL_CA_BUNDLE",
        "REQUESTS_CA_BUNDLE",
        "NODE_EXTRA_CA_CERTS",
    ] {
        child.env(name, files::SYSTEM_ROOTS);
    }
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        child.env_remove(name).env_remove(name.to_uppercase());
    }
    child.env("CARGO_NET_OFFLINE", "true");
    let child = child
        .spawn()
        .with_context(|| format!("starting {:?}", command[0]))?;

    // Orphans come to init, which must collect them.
    loop {
        if let Some((process, status)) = rustix::process::wait(WaitOptions::empty())?
            && process == Pid::from_child(&child)
        {
            return Ok(ExitStatus::from_raw(status.as_raw()));
        }
    }
}
