//! System call filters: a loose one for guarded code, and a tight one for the supervisor.

use std::collections::BTreeMap;
use std::io;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

/// By call. One without conditions always matches.
pub type Rules = BTreeMap<i64, Vec<SeccompRule>>;

type Built<T> = Result<T, seccompiler::BackendError>;

/// The call fails with `EPERM`.
pub const REFUSE: SeccompAction = SeccompAction::Errno(libc::EPERM as u32);

/// Bars the ways to the network, or to the caller's shell, that no cgroup hook sees.
pub(crate) fn restrict_guarded_code() -> io::Result<()> {
    let refused = guarded_refusals().map_err(io::Error::other)?;
    install(refused, SeccompAction::Allow, REFUSE)
}

fn guarded_refusals() -> Built<Rules> {
    use libc::*;
    let is_not = |family| argument(0, SeccompCmpOp::Ne, family as u64);
    let is_other = [AF_UNIX, AF_INET, AF_INET6, AF_NETLINK]
        .into_iter()
        .map(is_not);
    let other_family = vec![SeccompRule::new(is_other.collect::<Built<_>>()?)?];
    // These type into the terminal, where an unguarded shell would read it.
    let typing = |request| when(1, SeccompCmpOp::Eq, u64::from(request as u32));
    let fake_input = [typing(TIOCSTI)?, typing(TIOCLINUX)?].concat();
    let mut rules = Rules::from([
        (SYS_socket, other_family.clone()),
        (SYS_socketpair, other_family),
        (SYS_ioctl, fake_input),
        // A ring makes sockets of any family without a system call that a filter could see.
        (SYS_io_uring_setup, Vec::new()),
    ]);
    if cfg!(target_arch = "x86_64") {
        // The x32 ABI shares the architecture's tag, but has call numbers of its own.
        let (x32_bit, x32_ioctl) = (0x4000_0000, 514);
        for call in [SYS_socket, SYS_socketpair, SYS_io_uring_setup, x32_ioctl] {
            rules.insert(x32_bit | call, Vec::new());
        }
    }
    Ok(rules)
}

/// Leaves the supervisor its loop: reading files and routes, writing maps and logs, and signalling `child`.
pub(crate) fn restrict_supervisor(child: u32) -> io::Result<()> {
    let allowed = supervisor_allowances(child).map_err(io::Error::other)?;
    install(allowed, REFUSE, SeccompAction::Allow)
}

fn supervisor_allowances(child: u32) -> Built<Rules> {
    use SeccompCmpOp::{Eq, Le, MaskedEq};
    use libc::*;
    #[rustfmt::skip]
    let allowed = [
        SYS_read, SYS_write, SYS_writev, SYS_close, SYS_lseek, SYS_fcntl, SYS_ppoll, SYS_wait4,
        SYS_pread64, SYS_statx, SYS_fstat, SYS_newfstatat, SYS_readlinkat, SYS_inotify_add_watch,
        SYS_bind, SYS_getsockname, SYS_setsockopt, SYS_sendto, SYS_sendmsg, SYS_recvfrom, SYS_recvmsg,
        SYS_brk, SYS_mremap, SYS_munmap, SYS_madvise, SYS_futex, SYS_sched_yield, SYS_getrandom,
        SYS_clock_gettime, SYS_clock_nanosleep, SYS_restart_syscall, SYS_getpid, SYS_gettid,
        SYS_rseq, SYS_set_robust_list, SYS_sched_getaffinity, SYS_sigaltstack,
        SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_exit, SYS_exit_group,
    ];
    let mut rules = Rules::from(allowed.map(|call| (call, Vec::new())));
    #[cfg(target_arch = "x86_64")]
    rules.extend([SYS_poll, SYS_readlink, SYS_rmdir].map(|call| (call, Vec::new())));
    let writing = (O_ACCMODE | O_CREAT | O_TRUNC) as u64;
    // Up to `BPF_MAP_GET_NEXT_KEY`: a map's entries, and no program.
    let last_map_command = 4;
    for (call, index, operator, value) in [
        (SYS_openat, 2, MaskedEq(writing), 0),
        (SYS_unlinkat, 2, Eq, AT_REMOVEDIR as u64),
        (SYS_socket, 0, Eq, AF_NETLINK as u64),
        (SYS_bpf, 0, Le, last_map_command),
        (SYS_mmap, 2, MaskedEq(PROT_EXEC as u64), 0),
        (SYS_mprotect, 2, MaskedEq(PROT_EXEC as u64), 0),
        (SYS_kill, 0, Eq, child.into()),
        (SYS_tgkill, 0, Eq, std::process::id().into()),
        (SYS_prctl, 0, Eq, PR_SET_DUMPABLE as u64),
    ] {
        rules.insert(call, when(index, operator, value)?);
    }
    Ok(rules)
}

/// Matches a call by the low half of one argument.
pub fn when(index: u8, operator: SeccompCmpOp, value: u64) -> Built<Vec<SeccompRule>> {
    let condition = argument(index, operator, value)?;
    Ok(vec![SeccompRule::new(vec![condition])?])
}

fn argument(index: u8, operator: SeccompCmpOp, value: u64) -> Built<SeccompCondition> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, operator, value)
}

/// Binds every thread, and sets `no_new_privs`. A call from another architecture's ABI kills the process.
pub fn install(rules: Rules, otherwise: SeccompAction, on_match: SeccompAction) -> io::Result<()> {
    let program = std::env::consts::ARCH
        .try_into()
        .and_then(|architecture| SeccompFilter::new(rules, otherwise, on_match, architecture))
        .and_then(BpfProgram::try_from)
        .map_err(io::Error::other)?;
    seccompiler::apply_filter_all_threads(&program).map_err(io::Error::other)
}
