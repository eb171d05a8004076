//! What an operator may set. Nothing here widens the address rules.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use crate::net::{Roots, UpstreamProxy};
use crate::policy::{PolicyFile, Restrictions};

/// The user agent when the model chose the URL.
pub const UA_AUTONOMOUS: &str =
    "ModelContextProtocol/1.0 (Autonomous; +https://github.com/modelcontextprotocol/servers)";
/// The user agent when a person chose the URL.
pub const UA_USER: &str =
    "ModelContextProtocol/1.0 (User-Specified; +https://github.com/modelcontextprotocol/servers)";

/// How a client fetches.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Applied to every call.
    pub restrictions: Restrictions,
    /// Narrows [`restrictions`](Self::restrictions), for all callers and for each.
    pub policy: Arc<PolicyFile>,
    /// The most that a client and its parsers take together, in bytes. The default fits the cgroup's limit, and is at most 2 GiB.
    pub max_memory: Option<usize>,
    /// The certificate authorities to trust.
    pub roots: Roots,
    /// Used in place of those in `/etc/resolv.conf`.
    pub dns_servers: Vec<IpAddr>,
    /// Used in place of both [`UA_AUTONOMOUS`] and [`UA_USER`].
    pub user_agent: Option<String>,
    /// Skips robots.txt for every call.
    pub ignore_robots_txt: bool,
    /// Tunnels every connection, to the address that was checked here.
    pub proxy: Option<UpstreamProxy>,
}

impl Config {
    /// Where the upstream proxy listens, if there is one.
    pub fn proxy_addresses(&self) -> Vec<SocketAddr> {
        self.proxy
            .as_ref()
            .map_or_else(Vec::new, |proxy| proxy.addresses())
    }
}
