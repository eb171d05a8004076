//! Keeps guarded code in its cgroup, even when its user owns the cgroup above.

use std::path::Path;

use nix::errno::Errno;
use nix::mount::{MntFlags, MsFlags, mount, umount2};
use nix::sched::{CloneFlags, unshare};
use nix::unistd::Pid;

use super::cgroup::CgroupMount;
use super::error::{GuardError, Step};

const NONE: Option<&str> = None;

/// Replaces each cgroup v2 mount with a read-only view of the caller's own cgroup.
///
/// Read-only alone would not do: `clone3` can start a child in any cgroup that it can open.
pub(super) fn hide_other_cgroups(mounts: &[CgroupMount]) -> Result<(), GuardError> {
    unshare(CloneFlags::CLONE_NEWNS | CloneFlags::CLONE_NEWCGROUP)
        .step("make mount and cgroup namespaces")?;
    // The host's later mounts still arrive, and ours do not reach the host.
    mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_SLAVE, NONE)
        .step("detach the mounts from the host's")?;
    let working_folder = std::env::current_dir().unwrap_or_default();
    let read_only =
        MsFlags::MS_RDONLY | MsFlags::MS_NOSUID | MsFlags::MS_NODEV | MsFlags::MS_NOEXEC;
    let remount = |path: &Path| {
        mount(
            NONE,
            path,
            NONE,
            MsFlags::MS_REMOUNT | MsFlags::MS_BIND | read_only,
            NONE,
        )
    };

    let mut replaced = Vec::new();
    for CgroupMount { path, unified, .. } in mounts.iter().rev() {
        let done = if *unified {
            umount2(path, MntFlags::MNT_DETACH)
        } else {
            remount(path)
        };
        match done {
            // Another mount covers this one, so no path leads to it.
            Err(Errno::ENOENT | Errno::EINVAL) => continue,
            done => done.step("hide the cgroup tree")?,
        }
        if *unified && !replaced.contains(&path) {
            replaced.push(path);
        }
        if working_folder.starts_with(path) {
            std::env::set_current_dir("/").step("leave the cgroup tree")?;
        }
    }
    for path in replaced {
        // Only a courtesy to programs that read their own cgroup.
        let _ = mount(Some("cgroup2"), path, Some("cgroup2"), read_only, NONE);
    }
    Ok(())
}

/// From a user namespace, the same user's other processes can be neither traced nor entered
/// through `/proc/PID/root`, where the whole cgroup tree would show again.
pub(super) fn enter_user_namespace() -> Result<(), GuardError> {
    unshare(CloneFlags::CLONE_NEWUSER)
        .step("make a user namespace, which a delegated cgroup calls for")
}

/// Gives every id its usual meaning in the child's user namespace. Only the parent may.
pub(super) fn map_ids(child: Pid) -> Result<(), GuardError> {
    for map in ["uid_map", "gid_map"] {
        let ours = std::fs::read_to_string(format!("/proc/self/{map}")).step("read the id map")?;
        let identity = |range: &str| {
            let mut fields = range.split_whitespace();
            let (first, count) = (fields.next()?, fields.next_back()?);
            Some(format!("{first} {first} {count}\n"))
        };
        let theirs: String = ours.lines().filter_map(identity).collect();
        std::fs::write(format!("/proc/{child}/{map}"), theirs)
            .step("map ids in the user namespace")?;
    }
    Ok(())
}
