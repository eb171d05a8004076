//! The sealed lab, and what a black-box test needs inside it. `docs/testing.md` has the map.
//!
//! Whatever here can send a packet first checks the seal, and panics without one. Every server,
//! name and canary belongs to the test that made it, so tests run in parallel.

pub mod canary;
pub mod cgroup;
pub mod clients;
pub mod daemon;
pub mod dns;
pub mod gate;
pub mod hosts;
pub mod http;
pub mod layout;
mod limits;
pub mod loads;
pub mod mcp;
pub mod pki;
pub mod probe;
pub mod process;
pub mod seal;
pub mod server;
pub mod service;
pub mod wait;

pub use canary::Canary;
pub use cgroup::Cgroup;
pub use daemon::Daemon;
pub use dns::{Dns, resolve_to};
pub use gate::{Gate, HeldSite, endless_site};
pub use hosts::{Host, on_servers};
pub use http::{Reply, Request};
pub use limits::Limits;
pub use mcp::{Log, Mcp, ToolResult};
pub use pki::Authority;
pub use probe::Probe;
pub use process::{Outcome, Run, Running, as_user, command, fetch_guard, scratch};
pub use server::Server;
pub use service::Service;
pub use wait::wait_until;
