//! Running other programs, with errors that quote the command.

use std::ffi::{OsStr, OsString};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::paths;

pub trait Run {
    /// Runs it on our standard streams, and fails unless it succeeds.
    fn run(&mut self) -> Result<()>;

    /// Runs it, and returns its standard output without the last line break.
    fn read(&mut self) -> Result<String>;

    /// Says whether it succeeds, and shows nothing.
    fn succeeds(&mut self) -> bool;

    /// Becomes it, so that signals and the exit status are its own. Returns only on failure.
    fn replace_us(&mut self) -> Result<()>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self
            .status()
            .with_context(|| format!("could not start {self:?}"))?;
        ensure!(status.success(), "{self:?} failed: {status}");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("could not start {self:?}"))?;
        ensure!(
            output.status.success(),
            "{self:?} failed: {}",
            output.status
        );
        Ok(String::from_utf8(output.stdout)?
            .trim_end_matches('\n')
            .to_owned())
    }

    fn succeeds(&mut self) -> bool {
        self.output().is_ok_and(|output| output.status.success())
    }

    fn replace_us(&mut self) -> Result<()> {
        Err(self.exec()).with_context(|| format!("could not start {self:?}"))
    }
}

/// Cargo, in the workspace's root.
pub fn cargo() -> Command {
    set_up(Command::new(cargo_program()))
}

/// As [`cargo`], but it yields the cores to any other build.
pub fn cargo_at_low_priority() -> Command {
    let mut nice = Command::new("nice");
    nice.arg(cargo_program());
    set_up(nice)
}

fn cargo_program() -> OsString {
    std::env::var_os("CARGO").unwrap_or("cargo".into())
}

fn set_up(mut cargo: Command) -> Command {
    cargo.current_dir(paths::root());
    // `cargo run` sets these for us. A build script that watches one would be run again
    // whenever a build through xtask follows a direct one.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub fn is_root() -> bool {
    std::fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0)
}

/// `program` as root: through sudo, unless we are root already. It keeps its environment, and
/// has the administrator's programs on its `PATH`.
pub fn as_root(program: impl AsRef<OsStr>) -> Command {
    if is_root() {
        let mut command = Command::new(program);
        command.env("PATH", search_path());
        return command;
    }
    let mut sudo = Command::new("sudo");
    // sudo replaces PATH even when it keeps the rest.
    sudo.args(["--preserve-env", "env", &format!("PATH={}", search_path())]);
    sudo.arg(program);
    sudo
}

fn search_path() -> String {
    format!(
        "{}:/usr/sbin:/sbin",
        std::env::var("PATH").unwrap_or_default()
    )
}

/// Where a program is, counting the administrator's folders.
pub fn which(program: &str) -> Result<PathBuf> {
    std::env::split_paths(&search_path())
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
        .with_context(|| format!("{program} is not installed"))
}

/// Announces a stage of the work.
pub fn step(what: impl std::fmt::Display) {
    eprintln!("==> {what}");
}
