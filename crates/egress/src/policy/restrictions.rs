//! One set of rules, as an operator or a caller writes it.

use std::num::NonZeroUsize;
use std::time::Duration;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::domain::Domain;

/// Limits on what may be fetched. A call can add its own to its client's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Restrictions {
    /// Networks to deny on top of the compiled-in ranges.
    pub deny: Vec<IpNet>,
    /// If there are any, only these and their subdomains may be fetched.
    pub allow_domains: Vec<Domain>,
    /// These and their subdomains may not be fetched.
    pub block_domains: Vec<Domain>,
    /// If there are any, only these ports may be connected to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allow_ports: Vec<u16>,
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

    /// The bound on requests to one host.
    pub fn max_per_site(&self) -> usize {
        self.max_per_site.map_or(32, NonZeroUsize::get)
    }

    /// Adds the networks, domains and ports of `other`, so that only what both allow is left.
    pub fn narrow(&mut self, other: &Self) {
        self.deny.extend(&other.deny);
        self.block_domains.extend_from_slice(&other.block_domains);
        // An empty list allows all, so "none" is a name that never resolves, and port 0.
        let no_domain = "invalid".parse().expect("it is a domain");
        intersect(
            &mut self.allow_domains,
            &other.allow_domains,
            Domain::contains,
            no_domain,
        );
        intersect(&mut self.allow_ports, &other.allow_ports, u16::eq, 0);
    }
}

fn intersect<T: Clone>(ours: &mut Vec<T>, theirs: &[T], contains: fn(&T, &T) -> bool, none: T) {
    if ours.is_empty() || theirs.is_empty() {
        return ours.extend_from_slice(theirs);
    }
    let within = |these: &[T], those: &[T]| -> Vec<T> {
        let is_within = |this: &&T| those.iter().any(|that| contains(that, this));
        these.iter().filter(is_within).cloned().collect()
    };
    *ours = [within(ours, theirs), within(theirs, ours), vec![none]].concat();
}
