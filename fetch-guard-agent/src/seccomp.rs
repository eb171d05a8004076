//! The two system call filters: a loose one for guarded code, and a tight one for parsers.

use std::collections::BTreeMap;
use std::io;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

type Rules = BTreeMap<i64, Vec<SeccompRule>>;

const REFUSE: SeccompAction = SeccompAction::Errno(libc::EPERM as u32);

/// Bars the ways to the network, or to the caller's shell, that no cgroup hook sees.
pub fn restrict_guarded_code() -> io::Result<()> {
    let refused = guarded_refusals().map_err(io::Error::other)?;
    install(refused, SeccompAction::Allow, REFUSE)
}

fn guarded_refusals() -> Result<Rules, seccompiler::BackendError> {
    let other_family = [
        libc::AF_UNIX,
        libc::AF_INET,
        libc::AF_INET6,
        libc::AF_NETLINK,
    ]
    .map(|family| argument(0, SeccompCmpOp::Ne, family as u64));
    let other_family = vec![SeccompRule::new(
        other_family.into_iter().collect::<Result<_, _>>()?,
    )?];
    // These type into the terminal, where an unguarded shell would read it.
    let fake_input = [libc::TIOCSTI, libc::TIOCLINUX].map(|request| {
        SeccompRule::new(vec![argument(
            1,
            SeccompCmpOp::Eq,
            (request as u32).into(),
        )?])
    });
    let mut rules = Rules::from([
        (libc::SYS_socket, other_family.clone()),
        (libc::SYS_socketpair, other_family),
        (
            libc::SYS_ioctl,
            fake_input.into_iter().collect::<Result<_, _>>()?,
        ),
        // A ring makes sockets of any family without a system call that a filter could see.
        (libc::SYS_io_uring_setup, Vec::new()),
    ]);
    if cfg!(target_arch = "x86_64") {
        // The x32 ABI shares the architecture's tag, but has call numbers of its own.
        let (x32_bit, x32_ioctl) = (0x4000_0000, 514);
        for call in [
            libc::SYS_socket,
            libc::SYS_socketpair,
            libc::SYS_io_uring_setup,
            x32_ioctl,
        ] {
            rules.insert(x32_bit | call, Vec::new());
        }
    }
    Ok(rules)
}

/// Leaves a process its memory, and the descriptors and threads that it has, and nothing else.
pub fn restrict_parser() -> io::Result<()> {
    let allowed = parser_allowances().map_err(io::Error::other)?;
    install(allowed, REFUSE, SeccompAction::Allow)
}

fn parser_allowances() -> Result<Rules, seccompiler::BackendError> {
    let allowed = [
        libc::SYS_read,
        libc::SYS_write,
        libc::SYS_brk,
        libc::SYS_mremap,
        libc::SYS_munmap,
        libc::SYS_madvise,
        libc::SYS_futex,
        libc::SYS_sched_yield,
        libc::SYS_getrandom,
        libc::SYS_clock_gettime,
        libc::SYS_sigaltstack,
        libc::SYS_rt_sigaction,
        libc::SYS_rt_sigprocmask,
        libc::SYS_rt_sigreturn,
        libc::SYS_exit,
        libc::SYS_exit_group,
    ];
    let mut rules = Rules::from(allowed.map(|call| (call, Vec::new())));
    // A thread's heap grows by `mprotect`.
    for call in [libc::SYS_mmap, libc::SYS_mprotect] {
        let no_code = argument(2, SeccompCmpOp::MaskedEq(libc::PROT_EXEC as u64), 0)?;
        rules.insert(call, vec![SeccompRule::new(vec![no_code])?]);
    }
    Ok(rules)
}

fn argument(
    index: u8,
    operator: SeccompCmpOp,
    value: u64,
) -> Result<SeccompCondition, seccompiler::BackendError> {
    SeccompCondition::new(index, SeccompCmpArgLen::Dword, operator, value)
}

/// Binds every thread, and sets `no_new_privs`. A call from another architecture's ABI kills the process.
fn install(rules: Rules, otherwise: SeccompAction, on_match: SeccompAction) -> io::Result<()> {
    let program = std::env::consts::ARCH
        .try_into()
        .and_then(|architecture| SeccompFilter::new(rules, otherwise, on_match, architecture))
        .and_then(BpfProgram::try_from)
        .map_err(io::Error::other)?;
    seccompiler::apply_filter_all_threads(&program).map_err(io::Error::other)
}
