use std::net::{IpAddr, SocketAddr};
use std::sync::Mutex;

use fetch_guard_common::Reason;
use url::{Host, Url};

use super::{
    HostNetworks, check_length, check_resolved_addresses, check_scheme, is_within, judged,
    refuse_any,
};
use crate::config::{Config, Restrictions};
use crate::error::{ErrorKind, FetchDenial, FetchError};
use crate::net::Resolver;

/// A URL that passed every check, with the addresses that were checked.
///
/// Only a [`Gate`] makes one, and nothing dials without one.
#[derive(Clone, Debug)]
pub struct Target {
    url: Url,
    addresses: Vec<SocketAddr>,
}

impl Target {
    /// With its credentials, if it had any.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// In the order to try them. There is at least one.
    pub fn addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }

    /// Another path of the same origin, which the same check covers.
    pub(crate) fn with_path(mut self, path: &str) -> Self {
        self.url.set_path(path);
        self.url.set_query(None);
        self
    }

    pub(crate) fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }
}

/// The URL policy and the DNS check.
pub struct Gate {
    restrictions: Restrictions,
    proxy: Vec<SocketAddr>,
    resolver: Resolver,
    host: Mutex<HostNetworks>,
}

impl Gate {
    /// A gate with the configuration's restrictions and nameservers.
    pub fn new(config: &Config) -> Result<Self, FetchError> {
        let host = HostNetworks::watch().map_err(|error| {
            FetchError::new(
                ErrorKind::Local,
                format!("Could not read this host's addresses: {error}"),
            )
        })?;
        Ok(Self {
            restrictions: config.restrictions.clone(),
            proxy: config.proxy_addresses(),
            resolver: Resolver::new(config.dns_servers.clone()),
            host: Mutex::new(host),
        })
    }

    /// Judges `url` by the gate's rules and the caller's. It asks DNS, and connects to nothing.
    pub async fn check(&self, url: &Url, callers: &Restrictions) -> Result<Target, FetchError> {
        check_scheme(url)?;
        check_length(url.as_str())?;
        let (Some(host), Some(name), Some(port)) =
            (url.host(), url.host_str(), url.port_or_known_default())
        else {
            unreachable!("an http URL has a host and a port");
        };
        let rules = [&self.restrictions, callers];
        // Before DNS, which a barred name must not reach either.
        rules
            .iter()
            .try_for_each(|rules| check_domain(name, rules))?;

        let addresses = match host {
            Host::Ipv4(address) => vec![address.into()],
            Host::Ipv6(address) => vec![address.into()],
            Host::Domain(name) => self.resolver.lookup(name).await?,
        };
        check_resolved_addresses(name, &addresses)?;

        let mut this_host = self.host.lock().expect("no update panics");
        this_host.refresh();
        refuse_any(name, &addresses, |address| {
            if is_within(this_host.networks(), address) {
                Some(Reason::ThisHost)
            } else if rules.iter().any(|rules| is_within(&rules.deny, address)) {
                Some(Reason::Operator)
            } else {
                self.is_infrastructure(judged(address), port)
                    .then_some(Reason::Infrastructure)
            }
        })?;
        let addresses = addresses
            .iter()
            .map(|address| SocketAddr::new(address.to_canonical(), port));
        Ok(Target {
            url: url.clone(),
            addresses: addresses.collect(),
        })
    }

    /// The kernel lets these through, so they must never be a URL's target.
    fn is_infrastructure(&self, address: IpAddr, port: u16) -> bool {
        self.proxy
            .iter()
            .any(|proxy| (judged(proxy.ip()), proxy.port()) == (address, port))
            || port == 53
                && self
                    .resolver
                    .nameservers()
                    .into_iter()
                    .any(|nameserver| judged(nameserver) == address)
    }
}

fn check_domain(host: &str, rules: &Restrictions) -> Result<(), FetchDenial> {
    if rules.block_domains.iter().any(|domain| domain.covers(host)) {
        return Err(FetchDenial::DomainBlocked { host: host.into() });
    }
    if !rules.allow_domains.is_empty()
        && !rules.allow_domains.iter().any(|domain| domain.covers(host))
    {
        return Err(FetchDenial::DomainNotAllowed { host: host.into() });
    }
    Ok(())
}
