//! The `fetch` tool, served over MCP and REST, with the front of the forward proxy.
//!
//! Nothing here holds a policy: it finds out who calls, admits the call, and hands it to the client.

mod admission;
mod fetcher;
mod http;
mod mcp;
mod metrics;
mod reload;
mod serve;
mod tool;

pub use fetcher::Fetcher;
pub use http::{Access, Addresses, Listeners};
pub use mcp::serve_stdio;
pub use reload::OperatorFiles;
pub use serve::{Limits, serve};
