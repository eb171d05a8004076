//! The cgroup that the launcher makes for guarded code.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::{GuardError, Step};

const PREFIX: &str = "fetch-guard-";

/// A mounted cgroup hierarchy.
#[derive(Debug, PartialEq)]
pub struct CgroupMount {
    /// Where it is mounted.
    pub path: PathBuf,
    /// The cgroup that shows at `path`.
    pub root: PathBuf,
    /// Whether it is cgroup v2, the one that takes BPF programs.
    pub unified: bool,
    /// The controllers or the name of a v1 hierarchy, as its mount options give them.
    pub controllers: Vec<String>,
}

/// Every cgroup hierarchy that this process can see.
pub fn cgroup_mounts() -> Result<Vec<CgroupMount>, GuardError> {
    let mountinfo = fs::read("/proc/self/mountinfo").step("read the mount table")?;
    Ok(String::from_utf8_lossy(&mountinfo)
        .lines()
        .filter_map(parse_mount)
        .collect())
}

fn parse_mount(line: &str) -> Option<CgroupMount> {
    let (mount, filesystem) = line.split_once(" - ")?;
    let (unified, options) = match filesystem.split(' ').collect::<Vec<_>>()[..] {
        ["cgroup2", ..] => (true, ""),
        ["cgroup", _, options] => (false, options),
        _ => return None,
    };
    let names_hierarchy =
        |option: &&str| !["", "rw", "ro"].contains(option) && !option.starts_with("release_agent");
    let unescape = |path: &str| {
        let restore = |path: String, byte: u8| {
            path.replace(&format!("\\{byte:03o}"), &char::from(byte).to_string())
        };
        PathBuf::from(b" \t\n\\".iter().copied().fold(path.to_owned(), restore))
    };
    let mut fields = mount.split(' ').skip(3).map(unescape);
    Some(CgroupMount {
        root: fields.next()?,
        path: fields.next()?,
        unified,
        controllers: options
            .split(',')
            .filter(names_hierarchy)
            .map(Into::into)
            .collect(),
    })
}

pub(crate) struct Cgroup {
    path: PathBuf,
    /// Locked, so that no other launcher sweeps the cgroup while it is still empty.
    folder: File,
}

impl Cgroup {
    /// Makes a child of the caller's cgroup, so the caller's resource limits still apply.
    pub fn create(mounts: &[CgroupMount]) -> Result<Self, GuardError> {
        let parent = own_cgroup(mounts)?;
        sweep(&parent);
        for _ in 0..16 {
            // Process ids repeat across namespaces, so the name is random.
            let path = parent.join(format!("{PREFIX}{:016x}", RandomState::new().hash_one(())));
            fs::DirBuilder::new()
                .mode(0o755)
                .create(&path)
                .step("make a cgroup")?;
            // Another launcher may sweep it before the lock is taken.
            if let Some(folder) = lock(&path).filter(|_| path.exists()) {
                return Ok(Self { path, folder });
            }
        }
        Err(io::Error::from(io::ErrorKind::ResourceBusy)).step("lock a new cgroup")
    }

    /// Moves the calling process in.
    pub fn join(&self) -> io::Result<()> {
        fs::write(self.path.join("cgroup.procs"), "0")
    }

    /// Whether a cgroup above this one is delegated to `uid`, who could then move processes out.
    pub fn is_below_one_owned_by(&self, uid: u32) -> bool {
        let owner =
            |cgroup: &Path| fs::metadata(cgroup.join("cgroup.procs")).map(|file| file.uid());
        self.path
            .ancestors()
            .any(|cgroup| owner(cgroup).is_ok_and(|owner| owner == uid))
    }

    /// Whether removing it takes more than being root: the cgroup above belongs to a user.
    pub fn has_foreign_parent(&self) -> bool {
        fs::metadata(self.path.join("..")).is_ok_and(|parent| parent.uid() != 0)
    }

    /// Removes the cgroup if it empties within `patience`. If a daemon stays behind, so does its guard.
    pub fn remove(self, patience: Duration) {
        let started = Instant::now();
        let is_busy = |error: io::Error| error.kind() == io::ErrorKind::ResourceBusy;
        loop {
            let waited = started.elapsed();
            if !fs::remove_dir(&self.path).is_err_and(is_busy) || waited >= patience {
                return;
            }
            std::thread::sleep(waited / 10 + Duration::from_micros(200));
        }
    }
}

impl AsFd for Cgroup {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.folder.as_fd()
    }
}

/// The folder of this process's v2 cgroup.
pub fn own_cgroup(mounts: &[CgroupMount]) -> Result<PathBuf, GuardError> {
    let membership = fs::read_to_string("/proc/self/cgroup").step("read this process's cgroup")?;
    let own = membership
        .lines()
        .find_map(|line| line.strip_prefix("0::"))
        .ok_or(GuardError::NoCgroup2)?;
    let within = |mount: &CgroupMount| {
        Some(
            mount
                .path
                .join(Path::new(own).strip_prefix(&mount.root).ok()?),
        )
    };
    // A later mount may cover an earlier one.
    let mut unified = mounts
        .iter()
        .rev()
        .filter(|mount| mount.unified)
        .filter_map(within);
    unified
        .find(|path| path.join("cgroup.controllers").exists())
        .ok_or(GuardError::NoCgroup2)
}

fn lock(path: &Path) -> Option<File> {
    File::open(path)
        .ok()
        .filter(|folder| folder.try_lock().is_ok())
}

/// Removes what killed launchers left. The kernel refuses to remove a cgroup that is in use.
fn sweep(parent: &Path) {
    let is_ours = |name: &str| {
        name.strip_prefix(PREFIX)
            .is_some_and(|id| id.len() == 16 && u64::from_str_radix(id, 16).is_ok())
    };
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_ours)
            && let Some(_held) = lock(&entry.path())
        {
            let _ = fs::remove_dir(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_cgroup_mounts_and_no_others() {
        let hybrid = r"46 36 0:42 /a\040b /sys/fs/cgroup/unified rw shared:9 - cgroup2 cgroup2 rw";
        let expected = CgroupMount {
            path: "/sys/fs/cgroup/unified".into(),
            root: "/a b".into(),
            unified: true,
            controllers: Vec::new(),
        };
        assert_eq!(parse_mount(hybrid), Some(expected));
        let v1 = parse_mount("37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu").unwrap();
        assert_eq!((v1.unified, v1.controllers), (false, vec!["cpu".into()]));
        assert_eq!(
            parse_mount("36 27 0:32 / /sys/fs/cgroup rw - tmpfs cgroup2 rw"),
            None
        );
    }
}
