//! Splits the calling process into a guarded child and a supervisor that stays root.

use nix::sys::signal::{self, SigmaskHow, Signal};
use nix::unistd::{ForkResult, geteuid, getpid, getppid};

use crate::cgroup::{Cgroup, cgroup_mounts};
use crate::error::{GuardError, Step};
use crate::link::{self, Handshake};
use crate::self_test::self_test;
use crate::settings::Launch;
use crate::{confine, limits, seccomp, streams, supervise, sys};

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
    // A socket from before the guard would stay outside it.
    sys::close_inherited_descriptors().step("close inherited descriptors")?;
    streams::refuse_network_sockets().step("guard the standard streams")?;
    streams::let_reopen(&launch.user);

    // Blocked from before the fork, so that none is lost and none kills the supervisor.
    let signals = supervise::signals().thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let callers_mask = signals.step("block signals")?;
    sys::restore_default_action(Signal::SIGCHLD);

    let mounts = cgroup_mounts()?;
    let shown = limits::files_to_show(&mounts, &launch.deny);
    let cgroup = Cgroup::create(&mounts)?;
    let (supervisors_end, childs_end) = link::pair().step("make a socket pair")?;
    let supervisor = getpid();

    // The programs load after the fork, so the child never holds a map.
    if let ForkResult::Parent { child } = sys::fork().step("fork")? {
        drop(childs_end);
        let error = supervise::run(launch, cgroup, child, supervisors_end);
        let _ = callers_mask.thread_set_mask();
        return Err(error);
    }
    drop(supervisors_end);
    let handshake = Handshake::new(childs_end);
    callers_mask.thread_set_mask().step("unblock signals")?;

    cgroup.join().step("join the cgroup")?;
    let is_delegated = cgroup.is_below_one_owned_by(launch.user.uid());
    drop(cgroup);

    // After joining, since the new cgroup namespace is rooted where the process stands.
    confine::hide_other_cgroups(&mounts)?;
    for mount in mounts
        .iter()
        .filter(|mount| mount.unified && mount.path.exists())
    {
        if !launch.system_nameservers && !launch.nameservers.is_empty() {
            // Without the file, DNS fails closed.
            let _ = confine::replace_nameservers(&launch.nameservers, &mount.path);
        }
        if !shown.is_empty() {
            confine::show_files(&mount.path, &shown).step("show the cgroup's limits")?;
        }
    }

    // Before the user namespace, from which low ports are out of reach.
    let prepared = prepare();
    let in_user_namespace = match confine::enter_user_namespace() {
        Err(error) if is_delegated => return Err(error),
        entered => entered.is_ok(),
    };

    // From here on, the programs are attached.
    handshake
        .finish(in_user_namespace)
        .step("hear from the supervisor")?;

    launch.user.assume().step("drop privileges")?;
    seccomp::restrict_guarded_code().step("install the seccomp filter")?;
    if launch.ends_with_supervisor {
        // After the change of user, which would clear it.
        nix::sys::prctl::set_pdeathsig(Signal::SIGTERM)
            .step("tie the process to its supervisor")?;
        if getppid() != supervisor {
            let _ = signal::raise(Signal::SIGTERM);
        }
    }
    self_test()?;
    Ok(prepared)
}
