//! What each kind of sandboxed process may do.

use std::ffi::CStr;
use std::io;

use fetch_guard_kernel::seccomp::{REFUSE, Rules, install, when};
use seccompiler::SeccompAction::Allow;
use seccompiler::SeccompCmpOp::MaskedEq;

/// A kind of sandboxed process.
#[derive(Debug)]
pub struct Profile {
    /// The first argument of a program that is to become one.
    pub(crate) argument: &'static str,
    pub(crate) process_name: &'static CStr,
    /// For messages.
    pub(crate) noun: &'static str,
    system_calls: &'static [i64],
}

impl Profile {
    /// It keeps its memory, and the descriptors and threads that it has, and nothing else.
    pub const PARSER: Self = {
        use libc::*;
        Self {
            argument: "__fetch-guard-parser",
            process_name: c"fetch-guard-prs",
            noun: "parser",
            #[rustfmt::skip]
            system_calls: &[
                SYS_read, SYS_write, SYS_brk, SYS_mmap, SYS_mprotect, SYS_mremap, SYS_munmap,
                SYS_madvise, SYS_futex, SYS_sched_yield, SYS_getrandom, SYS_clock_gettime,
                SYS_sigaltstack, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,
                SYS_exit, SYS_exit_group,
            ],
        }
    };

    /// Binds every thread of this process, for good.
    pub(crate) fn apply(&self) -> io::Result<()> {
        install(memory_refusals().map_err(io::Error::other)?, Allow, REFUSE)?;
        let allowed = self.system_calls.iter().map(|&call| (call, Vec::new()));
        install(allowed.collect(), REFUSE, Allow)
    }
}

/// No new code, and no memory of the kinds that the allowance does not count.
fn memory_refusals() -> Result<Rules, seccompiler::BackendError> {
    let has = |argument, flag: i32| when(argument, MaskedEq(flag as u64), flag as u64);
    let code = has(2, libc::PROT_EXEC)?;
    let uncounted = [has(3, libc::MAP_SHARED)?, has(3, libc::MAP_GROWSDOWN)?].concat();
    Ok(Rules::from([
        (libc::SYS_mmap, [code.clone(), uncounted].concat()),
        (libc::SYS_mprotect, code),
    ]))
}
