//! The address rules of fetch-guard, and the types that cross the kernel boundary.
//!
//! The kernel programs and the agent both call [`classify`], so they cannot disagree.

#![no_std]

mod address;
mod classify;
mod kernel;
mod reason;

pub use address::Address;
pub use classify::{DENIED_IPV4, classify};
pub use kernel::{Denial, Endpoint, Hook, Opening, Process};
pub use reason::Reason;
