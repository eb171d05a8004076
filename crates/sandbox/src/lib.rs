//! Untrusted work in other processes, and the one memory budget that it shares with the rest.
//!
//! A sandboxed process has no sockets and no files, a memory allowance and a deadline, and serves
//! one caller. One that crashes or is given up on costs its one job, and is replaced.

mod budget;
mod child;
mod pool;
mod process;
mod profile;
mod sys;

pub use budget::{Budget, MIN_MEMORY, default_memory};
pub use child::serve_if_asked;
pub use pool::{Job, Pool};
pub use process::Program;
pub use profile::Profile;
pub use sys::{Allocator, out_of_memory, peer_groups, release_free_memory};
