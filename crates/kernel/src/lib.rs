//! All of fetch-guard that runs as root: BPF programs on a cgroup, the launcher that puts a
//! process under them, and the supervisor that waits beside it.
//!
//! [`enter`] guards the calling program. [`Programs`] guards a cgroup that something else made.
//! [`self_test`] says whether the caller is guarded, by whatever means.

mod capabilities;
mod cgroup;
mod confine;
mod denial_log;
mod denials;
mod error;
mod host_networks;
mod launch;
mod limits;
pub mod link;
mod local_routes;
pub mod nat64;
mod operator_files;
mod programs;
mod proxy_lookup;
mod resolv_conf;
pub mod rules;
pub mod seccomp;
mod self_test;
mod settings;
mod sources;
mod streams;
mod supervise;
mod sys;
mod user;
mod watched_file;

pub use cgroup::{CgroupMount, cgroup_mounts, own_cgroup};
pub use denial_log::DenialLog;
pub use denials::KernelDenial;
pub use error::GuardError;
pub use host_networks::HostNetworks;
pub use launch::enter;
pub use limits::{DENIED_FILE, tightest_limit};
pub use programs::Programs;
pub use resolv_conf::ResolvConf;
pub use rules::Rules;
pub use self_test::self_test;
pub use settings::Launch;
pub use sys::close_inherited_descriptors;
pub use user::User;
pub use watched_file::WatchedFile;
