//! Cgroups that the harness makes, and removes with whatever is in them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};

use crate::process::wrapped;
use crate::wait::eventually;

/// Not the product's prefix, or its sweep would take these for its own.
pub(crate) const PREFIX: &str = "sealed-lab-";

/// A shell script that enters the cgroup `$0`, then becomes the command `$@`.
pub const ENTER: &str = r#"echo $$ > "$0/cgroup.procs" && exec "$@""#;

/// A new child of this process's cgroup.
pub struct Cgroup {
    path: PathBuf,
    /// Tells [`sweep`] that its maker is alive.
    _lock: File,
}

impl Cgroup {
    pub fn create() -> Result<Self> {
        Self::create_in(&of_process(std::process::id())?)
    }

    pub(crate) fn create_in(parent: &Path) -> Result<Self> {
        // Keeps a sweep away until the new cgroup is locked.
        let parent_lock = File::open(parent.join("cgroup.procs"))?;
        parent_lock.lock()?;
        sweep(parent);
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent);
        let path = folder.context("making a cgroup")?.keep();
        let lock = File::open(path.join("cgroup.type"))?;
        lock.lock()?;
        Ok(Self { path, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `inner`, started in this cgroup.
    pub fn around(&self, inner: &Command) -> Command {
        started_in(&self.path, inner)
    }

    pub fn children(&self) -> Vec<PathBuf> {
        children(&self.path)
    }

    /// The processes in it and below it.
    pub fn processes(&self) -> Vec<u32> {
        processes(&self.path)
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        let removed = eventually(|| {
            self.processes().into_iter().for_each(kill);
            remove_empty(&self.path)
        });
        if !removed {
            eprintln!("could not remove {}", self.path.display());
        }
    }
}

/// `inner`, started in the cgroup at `path`.
pub fn started_in(path: &Path, inner: &Command) -> Command {
    wrapped(&["sh", "-c", ENTER, &path.to_string_lossy()], inner)
}

/// Sends SIGKILL to a process, which may have ended already.
pub fn kill(process: u32) {
    if let Some(process) = Pid::from_raw(process.cast_signed()) {
        let _ = kill_process(process, Signal::KILL);
    }
}

/// Where the cgroup v2 tree is mounted.
pub fn mount_point() -> Result<PathBuf> {
    let mounts = fs::read_to_string("/proc/self/mounts")?;
    let mount = mounts.lines().find_map(|line| {
        let fields: Vec<_> = line.split(' ').collect();
        (fields.get(2) == Some(&"cgroup2")).then(|| fields[1].into())
    });
    mount.context("cgroup v2 is not mounted")
}

/// The folder of a process's v2 cgroup.
pub fn of_process(process: u32) -> Result<PathBuf> {
    let table = fs::read_to_string(format!("/proc/{process}/cgroup"))?;
    let path = table.lines().find_map(|line| line.strip_prefix("0::/"));
    Ok(mount_point()?.join(path.context("no v2 cgroup")?))
}

fn children(path: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
        .collect()
}

/// The processes in the cgroup at `path` and below it.
pub fn processes(path: &Path) -> Vec<u32> {
    let list = fs::read_to_string(path.join("cgroup.procs")).unwrap_or_default();
    let own = list.lines().filter_map(|line| line.parse().ok());
    own.chain(children(path).iter().flat_map(|child| processes(child)))
        .collect()
}

fn remove_empty(path: &Path) -> bool {
    for child in children(path) {
        remove_empty(&child);
    }
    fs::remove_dir(path).is_ok() || !path.exists()
}

/// Removes what a harness that was killed left under `parent`.
fn sweep(parent: &Path) {
    for path in children(parent) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let abandoned =
            || File::open(path.join("cgroup.type")).is_ok_and(|file| file.try_lock().is_ok());
        if name.starts_with(PREFIX) && abandoned() {
            remove_empty(&path);
        }
    }
}
