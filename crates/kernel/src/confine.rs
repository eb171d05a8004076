//! Keeps guarded code in its cgroup, even when its user owns the cgroup above.

use std::fs;
use std::net::IpAddr;
use std::path::Path;

use nix::errno::Errno;
use nix::mount::{MntFlags, MsFlags, mount, umount2};
use nix::sched::{CloneFlags, unshare};
use nix::unistd::Pid;

use crate::cgroup::CgroupMount;
use crate::error::{GuardError, Step};
use crate::resolv_conf::{self, ResolvConf};

const NONE: Option<&str> = None;
const READ_ONLY: MsFlags = MsFlags::MS_RDONLY
    .union(MsFlags::MS_NOSUID)
    .union(MsFlags::MS_NODEV)
    .union(MsFlags::MS_NOEXEC);

/// Replaces each cgroup mount with a read-only view of the caller's own cgroup.
///
/// Read-only alone would not do: `clone3` can start a child in any v2 cgroup that it can open.
pub(crate) fn hide_other_cgroups(mounts: &[CgroupMount]) -> Result<(), GuardError> {
    unshare(CloneFlags::CLONE_NEWNS | CloneFlags::CLONE_NEWCGROUP)
        .step("make mount and cgroup namespaces")?;
    // The host's later mounts still arrive, and ours do not reach the host.
    mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_SLAVE, NONE)
        .step("detach the mounts from the host's")?;
    let working_folder = std::env::current_dir().unwrap_or_default();
    let mut hidden: Vec<&CgroupMount> = Vec::new();
    for old in mounts.iter().rev() {
        match umount2(&old.path, MntFlags::MNT_DETACH) {
            // Another mount covers this one, so no path leads to it.
            Err(Errno::ENOENT | Errno::EINVAL) => continue,
            done => done.step("hide the cgroup tree")?,
        }
        if hidden.iter().all(|other| other.path != old.path) {
            hidden.push(old);
        }
        if working_folder.starts_with(&old.path) {
            std::env::set_current_dir("/").step("leave the cgroup tree")?;
        }
    }
    for old in hidden {
        // The guard stands without the view, which serves programs that read their own limits.
        let kind = Some(if old.unified { "cgroup2" } else { "cgroup" });
        let _ = mount(
            kind,
            &old.path,
            kind,
            READ_ONLY,
            Some(&*old.controllers.join(",")),
        );
    }
    Ok(())
}

/// Covers `folder` with a read-only one that holds `files`.
pub(crate) fn show_files(folder: &Path, files: &[(&str, String)]) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    mount(
        Some("tmpfs"),
        folder,
        Some("tmpfs"),
        MsFlags::empty(),
        Some("mode=755"),
    )?;
    for (name, text) in files {
        fs::write(folder.join(name), text)?;
        fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o444))?;
    }
    Ok(mount(
        NONE,
        folder,
        NONE,
        MsFlags::MS_REMOUNT | READ_ONLY,
        NONE,
    )?)
}

/// Gives guarded code a `resolv.conf` that names only `nameservers`. `scratch` is any folder.
pub(crate) fn replace_nameservers(nameservers: &[IpAddr], scratch: &Path) -> std::io::Result<()> {
    let mut config = ResolvConf::read().config;
    config.nameservers = nameservers.iter().map(|&address| address.into()).collect();
    show_files(scratch, &[("resolv.conf", config.to_string())])?;
    let file = scratch.join("resolv.conf");
    let bound = mount(Some(&file), resolv_conf::PATH, NONE, MsFlags::MS_BIND, NONE);
    Ok(umount2(scratch, MntFlags::MNT_DETACH).and(bound)?)
}

/// From a user namespace, the same user's other processes can be neither traced nor entered
/// through `/proc/PID/root`, where the whole cgroup tree would show again.
pub(crate) fn enter_user_namespace() -> Result<(), GuardError> {
    unshare(CloneFlags::CLONE_NEWUSER)
        .step("make a user namespace, which a delegated cgroup calls for")
}

/// Gives every id its usual meaning in the child's user namespace. Only the parent may.
pub(crate) fn map_ids(child: Pid) -> Result<(), GuardError> {
    for map in ["uid_map", "gid_map"] {
        let ours = fs::read_to_string(format!("/proc/self/{map}")).step("read the id map")?;
        let identity = |range: &str| {
            let mut fields = range.split_whitespace();
            let (first, count) = (fields.next()?, fields.next_back()?);
            Some(format!("{first} {first} {count}\n"))
        };
        let theirs: String = ours.lines().filter_map(identity).collect();
        fs::write(format!("/proc/{child}/{map}"), theirs).step("map ids in the user namespace")?;
    }
    Ok(())
}
