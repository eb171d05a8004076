//! Splits the calling process into a guarded child and a supervisor that stays root.

use std::io::{self, Read, Write};
use std::net::{IpAddr, SocketAddr};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use ipnet::IpNet;
use nix::sys::signal::{self, SigmaskHow, Signal};
use nix::sys::socket::{AddressFamily, SockaddrLike, SockaddrStorage, getsockname};
use nix::unistd::{ForkResult, Pid, geteuid};

use super::cgroup::{Cgroup, CgroupMount, cgroup_mounts};
use super::error::{GuardError, Step};
use super::supervise::{self, Supervisor};
use super::{User, confine, self_test};
use crate::{seccomp, sys};

/// How to guard a process.
#[derive(Clone, Debug)]
pub struct Launch {
    /// Who the guarded process becomes.
    pub user: User,
    /// Networks to deny on top of the compiled-in ranges and this host's own.
    pub deny: Vec<IpNet>,
    /// Nameservers to open on port 53.
    pub nameservers: Vec<IpAddr>,
    /// Whether to open those of `/etc/resolv.conf` too, following changes to it.
    pub system_nameservers: bool,
    /// An upstream proxy to open.
    pub proxy: Vec<SocketAddr>,
    /// Whether the guarded process gets SIGTERM if its supervisor dies. It stays guarded either way.
    pub ends_with_supervisor: bool,
    /// Whether the programs log their own troubles, which makes the start slower. Denials are logged either way.
    pub diagnostics: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            user: User::nobody(),
            deny: Vec::new(),
            nameservers: Vec::new(),
            system_nameservers: true,
            proxy: Vec::new(),
            ends_with_supervisor: true,
            diagnostics: false,
        }
    }
}

/// Puts the rest of the program under the kernel guard. Needs root.
///
/// Call it before starting a thread or keeping a file open: it forks, and it closes every
/// descriptor but the standard streams. It returns in the child, guarded and without privilege.
/// The parent logs denials, passes signals on, and exits as the child does.
///
/// `prepare` runs in the child while it is still root, but already in the cgroup. Make listeners
/// there, since a socket keeps the cgroup that it was made in.
pub fn enter<T>(launch: Launch, prepare: impl FnOnce() -> T) -> Result<T, GuardError> {
    if !geteuid().is_root() {
        return Err(GuardError::NotRoot);
    }
    sys::close_inherited_descriptors().step("close inherited descriptors")?;
    refuse_network_streams().step("guard the standard streams")?;
    let mounts = cgroup_mounts()?;
    let (parents_end, childs_end) = UnixStream::pair().step("make a socket pair")?;
    // Blocked from before the fork, so that none is lost and none kills the supervisor.
    let callers_mask = supervise::signals()
        .thread_swap_mask(SigmaskHow::SIG_BLOCK)
        .step("block signals")?;
    sys::restore_default_action(Signal::SIGCHLD);
    let cgroup = Cgroup::create(&mounts)?;

    match sys::fork().step("fork") {
        Ok(ForkResult::Child) => {
            drop(parents_end);
            callers_mask.thread_set_mask().step("unblock signals")?;
            become_guarded(&launch, cgroup, &mounts, childs_end, prepare)
        }
        Ok(ForkResult::Parent { child }) => {
            drop(childs_end);
            match stand_guard(launch, &cgroup, child, &parents_end) {
                Ok(supervisor) => supervisor.run(child, cgroup),
                Err(error) => {
                    let _ = signal::kill(child, Signal::SIGKILL);
                    let _ = nix::sys::wait::waitpid(child, None);
                    cgroup.remove(Duration::ZERO);
                    let _ = callers_mask.thread_set_mask();
                    Err(error)
                }
            }
        }
        Err(error) => {
            cgroup.remove(Duration::ZERO);
            Err(error)
        }
    }
}

/// A network socket keeps its first cgroup, and can be connected anew.
fn refuse_network_streams() -> io::Result<()> {
    let is_network = |fd| {
        let family = getsockname::<SockaddrStorage>(fd).map(|address| address.family());
        family.is_ok_and(|family| family != Some(AddressFamily::Unix))
    };
    if [
        io::stdin().as_raw_fd(),
        io::stdout().as_raw_fd(),
        io::stderr().as_raw_fd(),
    ]
    .into_iter()
    .any(is_network)
    {
        return Err(io::Error::other(
            "one is a network socket, which would stay outside the guard; put a pipe between",
        ));
    }
    Ok(())
}

/// The programs load after the fork, so the child never holds a map.
fn stand_guard(
    launch: Launch,
    cgroup: &Cgroup,
    child: Pid,
    mut link: &UnixStream,
) -> Result<Supervisor, GuardError> {
    let supervisor = Supervisor::new(launch)?;
    supervisor.programs().attach(cgroup.as_fd())?;
    let mut in_user_namespace = [0];
    link.read_exact(&mut in_user_namespace)
        .step("hear from the guarded process")?;
    if in_user_namespace == [1] {
        confine::map_ids(child)?;
    }
    link.write_all(&[1]).step("release the guarded process")?;
    Ok(supervisor)
}

/// Returns what `prepare` gave, and whether the process has a user namespace.
fn move_in<T>(
    user: &User,
    cgroup: Cgroup,
    mounts: &[CgroupMount],
    prepare: impl FnOnce() -> T,
) -> Result<(T, bool), GuardError> {
    cgroup.join().step("join the cgroup")?;
    let delegated = cgroup.is_below_one_owned_by(user.uid());
    drop(cgroup);
    // After joining, since the new cgroup namespace is rooted where the process stands.
    confine::hide_other_cgroups(mounts)?;
    // Before the user namespace, from which low ports are out of reach.
    let prepared = prepare();
    match confine::enter_user_namespace() {
        Err(error) if delegated => Err(error),
        entered => Ok((prepared, entered.is_ok())),
    }
}

fn become_guarded<T>(
    launch: &Launch,
    cgroup: Cgroup,
    mounts: &[CgroupMount],
    mut link: UnixStream,
    prepare: impl FnOnce() -> T,
) -> Result<T, GuardError> {
    let supervisor = nix::unistd::getppid();
    let moved = move_in(&launch.user, cgroup, mounts, prepare);
    link.write_all(&[matches!(moved, Ok((_, true))).into()])
        .step("reach the supervisor")?;
    // A supervisor that fails kills us here, so that only one of the two reports an error.
    link.read_exact(&mut [0]).step("hear from the supervisor")?;
    let (prepared, _) = moved?;

    launch.user.assume().step("drop privileges")?;
    seccomp::restrict_guarded_code().step("install the seccomp filter")?;
    if launch.ends_with_supervisor {
        // After the change of user, which would clear it.
        nix::sys::prctl::set_pdeathsig(Signal::SIGTERM)
            .step("tie the process to its supervisor")?;
        if nix::unistd::getppid() != supervisor {
            let _ = signal::raise(Signal::SIGTERM);
        }
    }
    self_test()?;
    Ok(prepared)
}
