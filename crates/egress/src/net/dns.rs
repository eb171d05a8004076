//! From a name to its addresses.

use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use hickory_resolver::proto::rr::Name;
use ipnet::Ipv6Net;
use moka::sync::Cache;

use super::hosts_file::HostsFile;
use super::nameservers::{Answer, Nameservers, alternate_families};
use super::nat64;
use crate::error::{FetchDenial, FetchError};
use crate::error_kind::ErrorKind;
use crate::setting::proxy_variable_hint;

const MAX_KNOWN_ADDRESSES: u64 = 8192;
const MAX_TTL: Duration = Duration::from_secs(60);

/// Looks up both address families.
pub struct Resolver {
    nameservers: Nameservers,
    hosts: Mutex<HostsFile>,
    /// hickory's cache is off. It keeps answers for up to a day, and yet forgets that a name has no
    /// AAAA unless the answer has an SOA, which forwarders leave out.
    known: Cache<String, Answer>,
    nat64: nat64::Discovery,
}

impl Resolver {
    /// With no `nameservers`, it follows `/etc/resolv.conf`.
    pub fn new(nameservers: Vec<IpAddr>) -> Self {
        let known = Cache::builder()
            .max_capacity(MAX_KNOWN_ADDRESSES)
            .weigher(|_, answer: &Answer| answer.addresses.len() as u32)
            .time_to_live(MAX_TTL);
        Self {
            nameservers: Nameservers::new(nameservers),
            hosts: Mutex::new(HostsFile::new()),
            known: known.build(),
            nat64: nat64::Discovery::default(),
        }
    }

    pub(crate) fn nameservers(&self) -> Vec<IpAddr> {
        self.nameservers.addresses()
    }

    /// The addresses of a URL's host. Search domains, which lead to internal names, do not apply.
    pub(crate) async fn lookup(&self, host: &str) -> Result<Vec<IpAddr>, FetchError> {
        if let Some(known) = self
            .known
            .get(host)
            .filter(|known| known.expires > Some(Instant::now()))
        {
            return Ok(known.addresses);
        }
        let mut name = parse(host)?;
        name.set_fqdn(true);
        // Boxed, so that a call that finds its answer here does not carry room for a lookup.
        let answer = Box::pin(self.lookup_name(host, name)).await?;
        self.known.insert(host.into(), answer.clone());
        Ok(answer.addresses)
    }

    /// The addresses of a host that the operator named. Search domains apply.
    pub async fn lookup_local(&self, host: &str) -> Result<Vec<IpAddr>, FetchError> {
        Ok(self.lookup_name(host, parse(host)?).await?.addresses)
    }

    /// The network's own NAT64 prefixes. DNS is asked for them when they were not lately.
    pub async fn discover_nat64(&self) -> Vec<Ipv6Net> {
        self.nat64
            .refresh(|| Box::pin(self.lookup(nat64::NAME)))
            .await;
        self.nat64_prefixes()
    }

    /// Those that were discovered so far.
    pub(crate) fn nat64_prefixes(&self) -> Vec<Ipv6Net> {
        self.nat64.prefixes()
    }

    async fn lookup_name(&self, host: &str, name: Name) -> Result<Answer, FetchError> {
        let pinned = (self.hosts.lock().expect("no update panics")).addresses_of(&name);
        if !pinned.is_empty() {
            return Ok(Answer {
                addresses: alternate_families(pinned),
                expires: None,
            });
        }
        let failed = |error| {
            let message = format!(
                "the DNS lookup of {host} failed: {error}{}",
                proxy_variable_hint()
            );
            FetchError::new(ErrorKind::DnsFailed, message)
        };
        let answer = self.nameservers.ask(&name, failed).await?;
        if answer.addresses.is_empty() {
            let mut error = FetchError::from(FetchDenial::Unresolvable { host: host.into() });
            error.message += &proxy_variable_hint();
            return Err(error);
        }
        Ok(answer)
    }
}

/// Label by label, since a URL's host may hold characters that a zone file would escape.
fn parse(host: &str) -> Result<Name, FetchDenial> {
    let relative = host.strip_suffix('.');
    let name = Name::from_labels(relative.unwrap_or(host).split('.').map(str::as_bytes));
    let mut name = name.map_err(|_| FetchDenial::Unresolvable { host: host.into() })?;
    name.set_fqdn(relative.is_some());
    Ok(name)
}
