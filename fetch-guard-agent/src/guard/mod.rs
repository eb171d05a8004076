//! The kernel guard: BPF programs on a cgroup, and the launcher that puts a process under them.
//!
//! [`enter`] guards the calling program. [`Programs`] guards a cgroup that something else made.
//! [`self_test`] says whether the caller is guarded, by whatever means.

mod cgroup;
mod confine;
mod denials;
mod error;
mod launch;
mod programs;
mod self_test;
mod supervise;
mod user;

pub use cgroup::{CgroupMount, cgroup_mounts};
pub use denials::KernelDenial;
pub use error::GuardError;
pub use launch::{Launch, enter};
pub use programs::{Programs, Rules};
pub use self_test::self_test;
pub use user::User;
