//! The allocator's hooks. All of this crate's `unsafe` is here.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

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
