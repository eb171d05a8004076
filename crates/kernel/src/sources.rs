//! What the supervisor makes the rules from, kept current.

use ipnet::{IpNet, Ipv6Net};

use crate::error::{GuardError, Step};
use crate::host_networks::HostNetworks;
use crate::nat64;
use crate::operator_files::PolicyFile;
use crate::proxy_lookup::ProxyLookup;
use crate::resolv_conf::ResolvConf;
use crate::rules::Rules;
use crate::settings::Launch;

pub(crate) struct Sources {
    pub launch: Launch,
    policy_deny: Vec<IpNet>,
    pub host: HostNetworks,
    resolv_conf: ResolvConf,
    proxy: Option<ProxyLookup>,
}

impl Sources {
    pub fn read(launch: Launch) -> Result<Self, GuardError> {
        let proxy = launch.proxy_lookup.as_deref().map(ProxyLookup::start);
        Ok(Self {
            proxy: proxy.transpose().step("look up the proxy")?,
            policy_deny: PolicyFile::read(&launch).unwrap_or_default().deny,
            host: HostNetworks::watch().step("read this host's addresses")?,
            resolv_conf: ResolvConf::read(),
            launch,
        })
    }

    pub fn current_rules(&mut self) -> Rules {
        let Self {
            launch,
            host,
            resolv_conf,
            proxy,
            ..
        } = self;
        host.refresh();
        resolv_conf.refresh();
        proxy.iter_mut().for_each(ProxyLookup::refresh);
        let systems = resolv_conf
            .nameservers()
            .filter(|_| launch.system_nameservers);
        Rules {
            deny: [&launch.deny[..], &self.policy_deny].concat(),
            host: host.networks().to_vec(),
            nat64: launch.nat64.clone(),
            nameservers: launch.nameservers.iter().copied().chain(systems).collect(),
            proxy: proxy
                .as_ref()
                .map_or(&launch.proxy, |proxy| &proxy.addresses)
                .clone(),
        }
    }

    /// A policy file that does not parse changes nothing.
    pub fn reload_policy(&mut self) {
        if let Some(policy) = PolicyFile::read(&self.launch) {
            self.policy_deny = policy.deny;
        }
    }

    /// A prefix only ever denies more, so guarded code may name one.
    pub fn add_nat64(&mut self, prefix: Ipv6Net) {
        let known = &mut self.launch.nat64;
        if nat64::LENGTHS.contains(&prefix.prefix_len())
            && known.len() < nat64::MAX_PREFIXES
            && !known.contains(&prefix)
        {
            known.push(prefix);
        }
    }
}
