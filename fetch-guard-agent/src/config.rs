//! What an operator may set. Nothing here widens the address rules.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroUsize;
use std::time::Duration;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use crate::error::{ErrorKind, FetchError};
use crate::net::{Roots, UpstreamProxy};
use crate::policy::Domain;

/// The user agent when the model chose the URL.
pub const UA_AUTONOMOUS: &str =
    "ModelContextProtocol/1.0 (Autonomous; +https://github.com/modelcontextprotocol/servers)";
/// The user agent when a person chose the URL.
pub const UA_USER: &str =
    "ModelContextProtocol/1.0 (User-Specified; +https://github.com/modelcontextprotocol/servers)";

/// How a [`Client`](crate::Client) fetches.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Applied to every call.
    pub restrictions: Restrictions,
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
            .map_or_else(Vec::new, |proxy| proxy.addresses().to_vec())
    }
}

/// Limits on what may be fetched. A [`Call`](crate::Call) can add its own to its client's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Restrictions {
    /// Networks to deny on top of the compiled-in ranges.
    pub deny: Vec<IpNet>,
    /// If there are any, only these and their subdomains may be fetched.
    pub allow_domains: Vec<Domain>,
    /// These and their subdomains may not be fetched.
    pub block_domains: Vec<Domain>,
    /// For a whole call. The default is 30 seconds.
    pub timeout: Option<Duration>,
    /// For a body, after decompression. The default is 64 MiB.
    pub max_bytes: Option<usize>,
    /// Requests to one host at a time. The default is 32.
    pub max_per_site: Option<NonZeroUsize>,
}

impl Restrictions {
    /// The time limit in force.
    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs(30))
    }

    /// The size limit in force.
    pub fn max_bytes(&self) -> usize {
        self.max_bytes.unwrap_or(64 << 20)
    }

    pub(crate) fn max_per_site(&self) -> usize {
        self.max_per_site.map_or(32, NonZeroUsize::get)
    }

    /// A caller's restrictions with our limits filled in. A limit above ours is an error.
    pub(crate) fn narrowed_by(&self, callers: Self) -> Result<Self, FetchError> {
        let widened = [
            ("--timeout", callers.timeout > Some(self.timeout())),
            ("--max-bytes", callers.max_bytes > Some(self.max_bytes())),
            (
                "--max-per-site",
                callers.max_per_site.map(NonZeroUsize::get) > Some(self.max_per_site()),
            ),
        ];
        if let Some((option, _)) = widened.iter().find(|(_, widened)| *widened) {
            let message = format!(
                "{option} is above the service's own limit, and a caller may only narrow it."
            );
            return Err(FetchError::new(ErrorKind::InvalidArguments, message));
        }
        Ok(Self {
            timeout: callers.timeout.or(self.timeout),
            max_bytes: callers.max_bytes.or(self.max_bytes),
            ..callers
        })
    }
}
