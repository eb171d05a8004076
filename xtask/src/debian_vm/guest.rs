//! The running guest, as seen from the lab's client host, which is its router.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::shell::Run;
use crate::vm::guest::quoted;

pub const HOST_NAME: &str = "guest";
/// Public-looking, so that only the rule about a host's own addresses can deny it.
pub const GUEST: &str = "11.255.1.2";
pub const ROUTER: &str = "11.255.1.1";

// These are the lab's own; see `tests/src/layout.rs`.
pub const LAB: &str = "/run/lab";
pub const LAB_CLIENT: &str = "10.0.0.2";
pub const NAMESERVER: &str = "10.0.0.53";
pub const LAB_ROOT_CERTIFICATE: &str = "/run/lab/pki/lab-ca.pem";
pub const PAGE: &str = "https://docs4.lab.test/python/library/socket.html";
pub const PAGE_TEXT: &str = "Low-level networking interface";

/// Every address of the servers' host answers HTTP on this port, with [`CANARY_TEXT`].
pub const CANARY_PORT: u16 = 8099;
pub const CANARY_TEXT: &str = "the canary sings";

pub(super) const TAP: &str = "tap0";
pub(super) const SHELL_PORT: u16 = 2222;
pub(super) const CONSOLE: &str = "console";
pub(super) const QEMU_COMMAND: &str = "qemu-command";

/// For any one step. An emulated CPU on a busy machine is very slow.
pub const PATIENCE: Duration = Duration::from_secs(600);

/// Wires the guest into the lab and powers it on.
pub fn power_on(stage: &Path) -> Result<()> {
    let links = fs::read_to_string("/proc/self/net/dev")?;
    ensure!(
        fs::exists(LAB)? && links.contains("lab0:") && !links.contains(TAP),
        "refusing to run outside a fresh sealed lab"
    );
    ip(&format!("tuntap add {TAP} mode tap"))?;
    ip(&format!("address add {ROUTER}/24 dev {TAP}"))?;
    ip(&format!("link set {TAP} up"))?;
    fs::write("/proc/sys/net/ipv4/ip_forward", "1")?;

    let site = format!("{LAB}/canary");
    fs::create_dir(&site)?;
    fs::write(format!("{site}/index.html"), CANARY_TEXT)?;
    let httpd = format!("netns exec servers busybox httpd -f -p {CANARY_PORT} -h {site}");
    daemon("canary", Command::new("ip").args(httpd.split(' ')))?;

    let qemu = fs::read_to_string(stage.join(QEMU_COMMAND))?;
    daemon("qemu", Command::new("env").args(qemu.lines()))
}

pub fn await_boot(stage: &Path) -> Result<()> {
    eventually("the guest to boot", || sh("true")).with_context(|| {
        let logs = [stage.join(CONSOLE), format!("{LAB}/qemu.log").into()];
        logs.map(|log| fs::read_to_string(log).unwrap_or_default())
            .concat()
    })?;
    Ok(())
}

/// Runs a script as root in the guest, stopping at its first failure. Returns both its streams.
pub fn sh(script: &str) -> Result<String> {
    let (status, output) = sh_status(script)?;
    ensure!(
        status == 0,
        "in the guest, `{script}` gave exit status {status}:\n{output}"
    );
    Ok(output)
}

pub fn sh_status(script: &str) -> Result<(u8, String)> {
    let address = format!("{GUEST}:{SHELL_PORT}").parse()?;
    let mut shell = TcpStream::connect_timeout(&address, Duration::from_secs(60))?;
    shell.set_read_timeout(Some(PATIENCE))?;
    // Through a pipe, as the launcher refuses a network socket for a standard stream.
    let script = quoted(script);
    let order =
        format!("output=$(sh -ec {script} </dev/null 2>&1); printf '%s %s' \"$output\" $?\n");
    shell.write_all(order.as_bytes())?;
    shell.shutdown(Shutdown::Write)?;
    let mut answer = String::new();
    shell.read_to_string(&mut answer)?;
    let (output, status) = answer.rsplit_once(' ').context("the guest fell silent")?;
    Ok((status.trim().parse()?, output.trim_end().into()))
}

/// Runs `ip` on the lab's client host.
pub fn ip(arguments: &str) -> Result<()> {
    Command::new("ip").args(arguments.split(' ')).run()
}

/// Starts a process that lives as long as the lab, and logs to a file there.
pub fn daemon(name: &str, command: &mut Command) -> Result<()> {
    let log = File::create(format!("{LAB}/{name}.log"))?;
    command.stdin(Stdio::null());
    command.stdout(log.try_clone()?).stderr(log);
    let started = command.spawn().map(drop);
    started.with_context(|| format!("could not start {command:?}"))
}

/// Tries until it succeeds, or [`PATIENCE`] runs out.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(_) if started.elapsed() < PATIENCE => std::thread::sleep(Duration::from_secs(1)),
            outcome => return outcome.with_context(|| format!("gave up waiting for {what}")),
        }
    }
}

pub fn expect_text(text: &str, part: &str) -> Result<()> {
    ensure!(text.contains(part), "expected {part:?} in:\n{text}");
    Ok(())
}

/// How many of the guard's programs the guest's kernel holds.
pub fn loaded_programs() -> Result<usize> {
    Ok(sh("bpftool prog list")?.matches(" name fg_").count())
}

/// It is when a task runs again from the command that its first run was given.
pub fn is_powered_on() -> bool {
    Path::new(LAB).join("qemu.log").exists()
}
