//! The system calls that no library wraps safely. All of this crate's `unsafe` is here.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};

use fetch_guard_common::Denial;
use nix::sys::signal::{SigHandler, Signal};
use nix::unistd::ForkResult;

const BPF_PROG_ATTACH: libc::c_int = 8;
const BPF_PROG_DETACH: libc::c_int = 9;
const BPF_PROG_QUERY: libc::c_int = 16;
const BPF_F_ALLOW_MULTI: u32 = 2;
/// The most programs that the kernel allows on one hook of a cgroup.
const BPF_CGROUP_MAX_PROGS: usize = 64;

fn checked(result: libc::c_long) -> io::Result<()> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// `union bpf_attr`, in words. Newer kernels write results past the fields that older ones have.
type Attributes = [u32; 32];

fn attributes(fields: &[u32]) -> Attributes {
    let mut attributes = [0; 32];
    attributes[..fields.len()].copy_from_slice(fields);
    attributes
}

fn bpf(command: libc::c_int, attributes: &mut Attributes) -> io::Result<()> {
    // SAFETY: the size is the array's own, and callers keep alive any buffer that it points to.
    checked(unsafe {
        libc::syscall(
            libc::SYS_bpf,
            command,
            attributes.as_mut_ptr(),
            size_of::<Attributes>(),
        )
    })
}

fn word(fd: BorrowedFd<'_>) -> u32 {
    fd.as_raw_fd().cast_unsigned()
}

/// Attaches so that the cgroup owns the program. A link would end with our process, and fail open.
pub fn attach_program(
    cgroup: BorrowedFd<'_>,
    program: BorrowedFd<'_>,
    hook: u32,
) -> io::Result<()> {
    bpf(
        BPF_PROG_ATTACH,
        &mut attributes(&[word(cgroup), word(program), hook, BPF_F_ALLOW_MULTI]),
    )
}

pub fn detach_program(
    cgroup: BorrowedFd<'_>,
    program: BorrowedFd<'_>,
    hook: u32,
) -> io::Result<()> {
    bpf(
        BPF_PROG_DETACH,
        &mut attributes(&[word(cgroup), word(program), hook]),
    )
}

/// The ids of the programs attached to this very cgroup.
pub fn attached_programs(cgroup: BorrowedFd<'_>, hook: u32) -> io::Result<Vec<u32>> {
    let mut ids = vec![0_u32; BPF_CGROUP_MAX_PROGS];
    let pointer = ids.as_mut_ptr().expose_provenance() as u64;
    // The pointer's halves are in little-endian order, as the BPF object is.
    let (low, high) = (pointer as u32, (pointer >> 32) as u32);
    let mut query = attributes(&[word(cgroup), hook, 0, 0, low, high, ids.len() as u32]);
    bpf(BPF_PROG_QUERY, &mut query)?;
    ids.truncate(query[6] as usize);
    Ok(ids)
}

/// A key of a BPF map.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq)]
pub struct MapKey<T>(pub T);

// SAFETY: `repr(C)` integers with no padding.
unsafe impl aya::Pod for MapKey<fetch_guard_common::Endpoint> {}

pub fn read_denial(bytes: &[u8]) -> Option<Denial> {
    // SAFETY: the length is checked, and a `Denial` is integers, for which any bytes are valid.
    (bytes.len() == size_of::<Denial>())
        .then(|| unsafe { bytes.as_ptr().cast::<Denial>().read_unaligned() })
}

/// Forks, provided that this process has one thread.
pub fn fork() -> io::Result<ForkResult> {
    if std::fs::read_dir("/proc/self/task")?.count() != 1 {
        return Err(io::Error::other("other threads are running"));
    }
    // SAFETY: with one thread, the child inherits no lock that another holds.
    Ok(unsafe { nix::unistd::fork() }?)
}

/// Closes everything but the standard streams. Call it before anything owns a descriptor.
pub fn close_inherited_descriptors() -> io::Result<()> {
    // SAFETY: takes no pointers, and no Rust value owns a descriptor yet.
    checked(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) })
}

pub fn restore_default_action(signal: Signal) {
    // SAFETY: installs no handler. It fails only for signals that have no other action.
    let _ = unsafe { nix::sys::signal::signal(signal, SigHandler::SigDfl) };
}
