//! All the `unsafe` that a process without privilege needs: the allocator's hooks, and one socket option.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use nix::errno::Errno;

/// The exit status of a sandboxed process that needs a larger allowance.
pub(crate) const OUT_OF_MEMORY: i32 = 77;

static IN_SANDBOX: AtomicBool = AtomicBool::new(false);
static INSTALLED: AtomicBool = AtomicBool::new(false);

/// The system's allocator, except that a sandboxed process ends when it is refused memory.
///
/// A library that carried on might pass the rest of a document over in silence. So only a program
/// with this `#[global_allocator]` holds its parsers to their part of the budget; in any other,
/// each may take the largest allowance.
pub struct Allocator;

// SAFETY: each call is passed to `System` as it came, and its result is returned unchanged.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        INSTALLED.store(true, Relaxed);
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        out_of_memory();
    }
    memory
}

/// In a sandboxed process, ends it so that its job is tried with more memory. Elsewhere it does nothing.
#[cold]
pub fn out_of_memory() {
    if IN_SANDBOX.load(Relaxed) {
        // SAFETY: takes no pointers, and runs none of our code, which might allocate.
        unsafe { libc::_exit(OUT_OF_MEMORY) }
    }
}

pub(crate) fn enter_sandbox() {
    IN_SANDBOX.store(true, Relaxed);
}

pub(crate) fn allocator_is_installed() -> bool {
    std::hint::black_box(vec![0_u8; 1]);
    INSTALLED.load(Relaxed)
}

/// Gives the heap's free pages back to the kernel. By itself, glibc returns only those at its end.
pub fn release_free_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: takes no pointers, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The supplementary groups that the other end of a unix socket had when it connected.
pub fn peer_groups(socket: BorrowedFd<'_>) -> io::Result<Vec<u32>> {
    const NGROUPS_MAX: usize = 65_536;
    let ask = |room: usize| {
        let mut groups = vec![0_u32; room];
        let mut length = size_of_val(&groups[..]) as libc::socklen_t;
        let (fd, buffer) = (socket.as_raw_fd(), groups.as_mut_ptr().cast());
        // SAFETY: `length` is the size of the buffer, and the kernel writes no more than that.
        let result = unsafe {
            libc::getsockopt(
                fd,
                libc::SOL_SOCKET,
                libc::SO_PEERGROUPS,
                buffer,
                &mut length,
            )
        };
        groups.truncate(length as usize / size_of::<u32>());
        Errno::result(result).map(|_| groups)
    };
    Ok(ask(64).or_else(|_| ask(NGROUPS_MAX))?)
}
