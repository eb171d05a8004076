//! The one check that stands before every connection.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};

use fetch_guard_common::{Reason, classify};
use fetch_guard_kernel::rules::{is_within, judged};
use fetch_guard_kernel::{HostNetworks, nat64};
use tokio::sync::watch;
use url::{Host, Url};

use crate::caller::Caller;
use crate::checks::{check_length, check_resolved_addresses, check_scheme, refuse_any};
use crate::config::Config;
use crate::error::FetchError;
use crate::error_kind::ErrorKind;
use crate::net::{Resolver, UpstreamProxy};
use crate::policy::{Policy, PolicyFile, Restrictions, Rules};
use crate::quota::{Permit, Quotas};
use crate::supervisor;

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
    pub fn with_path(&self, path: &str) -> Self {
        let url = self
            .url
            .join(path)
            .ok()
            .filter(|url| url.origin() == self.url.origin());
        Self {
            url: url.expect("it is a path"),
            addresses: self.addresses.clone(),
        }
    }

    /// The URL's host.
    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    pub(crate) fn port(&self) -> u16 {
        self.addresses[0].port()
    }
}

/// The URL policy and the DNS check.
pub struct Gate {
    operator: Arc<Rules>,
    file: watch::Sender<Arc<PolicyFile>>,
    quotas: Quotas,
    proxy: Option<UpstreamProxy>,
    resolver: Resolver,
    host: Mutex<HostNetworks>,
}

impl Gate {
    /// A gate with the configuration's rules and nameservers.
    pub fn new(config: &Config) -> Result<Self, FetchError> {
        let host = HostNetworks::watch().map_err(|error| {
            FetchError::new(
                ErrorKind::Local,
                format!("Could not read this host's addresses: {error}"),
            )
        })?;
        Ok(Self {
            operator: Arc::new(config.restrictions.clone().into()),
            file: watch::Sender::new(config.policy.clone()),
            quotas: Quotas::default(),
            proxy: config.proxy.clone(),
            resolver: Resolver::new(config.dns_servers.clone()),
            host: Mutex::new(host),
        })
    }

    /// The policy file in force.
    pub fn policy_file(&self) -> Arc<PolicyFile> {
        self.file.borrow().clone()
    }

    /// Puts another policy file in force. Calls in hand meet it at their next hop.
    pub fn reload(&self, file: PolicyFile) {
        self.file.send_replace(Arc::new(file));
        supervisor::report_reload();
    }

    /// The rules that hold for `caller` now.
    pub fn policy(&self, caller: &Caller) -> Policy {
        Policy::new(caller.clone(), self.operator.clone(), self.policy_file())
    }

    /// Counts a call against its caller's rate, and against its share until the result is dropped.
    pub fn begin_call(&self, policy: &Policy) -> Result<Permit, FetchError> {
        self.quotas.begin_call(policy)
    }

    /// Judges `url` by the rules of every caller, and by `restrictions`.
    pub async fn check(
        &self,
        url: &Url,
        restrictions: &Restrictions,
    ) -> Result<Target, FetchError> {
        self.admit(
            url,
            &self
                .policy(&Caller::Local)
                .narrowed_by(restrictions.clone())?,
        )
        .await
    }

    /// Judges `url` by `policy`. It asks DNS, and connects to nothing.
    pub async fn admit(&self, url: &Url, policy: &Policy) -> Result<Target, FetchError> {
        check_scheme(url)?;
        check_length(url.as_str())?;
        let (Some(host), Some(name), Some(port)) =
            (url.host(), url.host_str(), url.port_or_known_default())
        else {
            unreachable!("an http URL has a host and a port");
        };
        let policy = self.current(policy);
        // Before DNS, which a barred name must not reach either.
        policy.check_name(name, port)?;

        let addresses = match host {
            Host::Ipv4(address) => vec![address.into()],
            Host::Ipv6(address) => vec![address.into()],
            Host::Domain(name) => self.resolver.lookup(name).await?,
        };
        check_resolved_addresses(name, &addresses)?;
        if addresses.iter().any(|&address| judged(address).is_ipv6()) {
            self.resolver.discover_nat64().await;
        }
        self.check_addresses(name, &addresses, port, &policy)?;
        let addresses = addresses
            .iter()
            .map(|address| SocketAddr::new(address.to_canonical(), port));
        Ok(Target {
            url: url.clone(),
            addresses: addresses.collect(),
        })
    }

    /// Finds the network's own NAT64 prefixes now, and not at the first IPv6 address.
    pub async fn discover_nat64(&self) {
        self.resolver.discover_nat64().await;
    }

    /// Whether the rules in force still allow a target that was admitted earlier. It asks no DNS.
    pub fn recheck(&self, target: &Target, policy: &Policy) -> Result<(), FetchError> {
        let policy = self.current(policy);
        policy.check_name(target.host(), target.port())?;
        let addresses: Vec<_> = target.addresses.iter().map(SocketAddr::ip).collect();
        let judge = |address| {
            self.spellings(address)
                .any(|address| policy.denies(address))
                .then_some(Reason::Operator)
        };
        Ok(refuse_any(target.host(), &addresses, judge)?)
    }

    /// Returns once `check` fails for the rules in force, now or after a reload.
    pub(crate) async fn until_barred(
        &self,
        policy: &Policy,
        check: impl Fn(&Policy) -> Result<(), FetchError>,
    ) -> FetchError {
        let mut reloads = self.file.subscribe();
        loop {
            let policy = self.current(policy);
            if policy.is_withdrawn() {
                return FetchError::new(
                    ErrorKind::Unauthorized,
                    "The policy no longer names this caller",
                );
            } else if let Err(error) = check(&policy) {
                return error;
            }
            reloads.changed().await.expect("the gate holds the sender");
        }
    }

    fn current(&self, policy: &Policy) -> Policy {
        policy.under(self.policy_file())
    }

    fn check_addresses(
        &self,
        name: &str,
        addresses: &[IpAddr],
        port: u16,
        policy: &Policy,
    ) -> Result<(), FetchError> {
        let mut this_host = self.host.lock().expect("no update panics");
        this_host.refresh();
        let judge = |address: IpAddr| {
            if is_within(this_host.networks(), address) {
                Some(Reason::ThisHost)
            } else if policy.denies(address) {
                Some(Reason::Operator)
            } else if self.is_infrastructure(judged(address), port) {
                Some(Reason::Infrastructure)
            } else {
                classify(address.into())
            }
        };
        Ok(refuse_any(name, addresses, |address| {
            self.spellings(address).find_map(judge)
        })?)
    }

    /// `address`, and the IPv4 address that the network's own NAT64 would turn it into.
    fn spellings(&self, address: IpAddr) -> impl Iterator<Item = IpAddr> {
        let translated = |address| {
            let prefixes = self
                .resolver
                .nat64_prefixes()
                .into_iter()
                .filter(move |prefix| prefix.contains(&address));
            prefixes.map(move |prefix| nat64::embedded(address, prefix.prefix_len()).into())
        };
        let ipv6 = match address {
            IpAddr::V6(address) => Some(address),
            IpAddr::V4(_) => None,
        };
        [address]
            .into_iter()
            .chain(ipv6.into_iter().flat_map(translated))
    }

    /// The kernel lets these through, so they must never be a URL's target.
    fn is_infrastructure(&self, address: IpAddr, port: u16) -> bool {
        let mut proxy = self.proxy.iter().flat_map(UpstreamProxy::addresses);
        proxy.any(|proxy| (judged(proxy.ip()), proxy.port()) == (address, port))
            || port == 53
                && self
                    .resolver
                    .nameservers()
                    .into_iter()
                    .any(|nameserver| judged(nameserver) == address)
    }
}

#[cfg(test)]
mod tests;
