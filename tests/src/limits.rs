//! Real limits on memory and CPU, in cgroups that the harness makes, under either version.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cgroup::{self, Cgroup, PREFIX, started_in};
use crate::wait::eventually;

pub enum Limits {
    Unified(Cgroup),
    /// The folders for memory and for CPU.
    Hybrid([PathBuf; 2]),
}

impl Limits {
    pub fn new(bytes: u64, cpus: u64) -> Result<Self> {
        let set =
            |folder: &Path, name: &str, value: u64| fs::write(folder.join(name), value.to_string());
        let Some(folders) = new_v1_cgroup("memory").zip(new_v1_cgroup("cpu")) else {
            // Only a cgroup without processes hands its controllers down.
            let hands_down = |parent: &&Path| {
                fs::read_to_string(parent.join("cgroup.subtree_control"))
                    .is_ok_and(|names| names.contains("memory"))
            };
            let own = cgroup::of_process(std::process::id())?;
            let limited = Cgroup::create_in(
                own.ancestors()
                    .find(hands_down)
                    .context("no memory controller")?,
            )?;
            set(limited.path(), "memory.max", bytes)?;
            set(limited.path(), "cpu.max", cpus * 100_000)?;
            return Ok(Self::Unified(limited));
        };
        set(&folders.0, "memory.limit_in_bytes", bytes)?;
        set(&folders.1, "cpu.cfs_quota_us", cpus * 100_000)?;
        Ok(Self::Hybrid(folders.into()))
    }

    /// `inner`, started under these limits.
    pub fn around(&self, inner: &Command) -> Command {
        match self {
            Self::Unified(limited) => limited.around(inner),
            Self::Hybrid([memory, cpu]) => started_in(memory, &started_in(cpu, inner)),
        }
    }

    /// How many processes the kernel has killed for want of memory.
    pub fn oom_kills(&self) -> u64 {
        let events = self.memory_file("memory.events", "memory.oom_control");
        let count = events
            .lines()
            .find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok());
        count.expect("a count of kills")
    }

    /// The most bytes that were ever in use.
    pub fn peak(&self) -> u64 {
        self.memory_file("memory.peak", "memory.max_usage_in_bytes")
            .trim()
            .parse()
            .expect("a number")
    }

    fn memory_file(&self, unified: &str, hybrid: &str) -> String {
        let path = match self {
            Self::Unified(limited) => limited.path().join(unified),
            Self::Hybrid([memory, _]) => memory.join(hybrid),
        };
        fs::read_to_string(path).expect("a file of the memory controller")
    }
}

impl Drop for Limits {
    fn drop(&mut self) {
        let Self::Hybrid(folders) = self else { return };
        for folder in folders {
            eventually(|| {
                cgroup::processes(folder).into_iter().for_each(cgroup::kill);
                fs::remove_dir(&folder).is_ok()
            });
        }
    }
}

/// A child of this process's cgroup in the v1 hierarchy of `controller`, if there is one.
fn new_v1_cgroup(controller: &str) -> Option<PathBuf> {
    let table = fs::read_to_string("/proc/self/cgroup").ok()?;
    let own = table.lines().find_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        controllers
            .split(',')
            .any(|name| name == controller)
            .then_some(path)
    })?;
    let parent = Path::new("/sys/fs/cgroup").join(controller).join(own);
    let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent);
    Some(folder.expect("a new cgroup").keep())
}
