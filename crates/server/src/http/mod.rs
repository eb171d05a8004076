//! Everything that is served over HTTP: MCP, REST, the host socket and the forward proxy.

mod access;
mod api;
mod bodies;
mod connections;
mod failure;
mod listeners;
mod mcp;
mod openapi;
mod peer;
mod proxy;
mod rest;
mod server;
mod stream;
mod table;

pub use access::Access;
pub use listeners::{Addresses, Listeners};
pub(crate) use server::Server;
