//! What the kernel denies beside the compiled-in ranges, in the form that both it and the gate judge.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use fetch_guard_common::{Address, DENIED_IPV4, Reason, classify};
use ipnet::{IpNet, Ipv4Net, Ipv6Net};

use crate::nat64;

/// What the kernel enforces on top of the compiled-in ranges.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// The operator's networks.
    pub deny: Vec<IpNet>,
    /// This host's addresses and links.
    pub host: Vec<IpNet>,
    /// The network's own NAT64 prefixes, in which every denied IPv4 address is denied too.
    pub nat64: Vec<Ipv6Net>,
    /// Reachable on port 53.
    pub nameservers: Vec<IpAddr>,
    /// Reachable by TCP.
    pub proxy: Vec<SocketAddr>,
}

impl Rules {
    /// The entries of the kernel's table.
    pub(crate) fn denied(&self) -> Vec<(IpNet, Reason)> {
        let mut denied = Vec::new();
        for (networks, reason) in [
            (&self.host, Reason::ThisHost),
            (&self.deny, Reason::Operator),
        ] {
            let networks = networks.iter().copied().filter_map(effective_network);
            denied.extend(networks.map(|network| (network, reason)));
        }
        let built_in = DENIED_IPV4
            .map(|(first, length, reason)| (Ipv4Net::new_assert(first, length).into(), reason));
        for (network, reason) in [&denied[..], &built_in].concat() {
            let IpNet::V4(network) = network else {
                continue;
            };
            let translated = self
                .nat64
                .iter()
                .flat_map(|&prefix| nat64::translate(prefix, network));
            denied.extend(translated.map(|network| (network.into(), reason)));
        }
        denied
    }
}

/// Whether the compiled-in rules deny `address`. The gate also denies this host's addresses.
pub fn is_blocked_address(address: IpAddr) -> bool {
    classify(address.into()).is_some()
}

/// The address that the rules judge: a mapped or NAT64 address stands for its IPv4 address.
pub fn judged(address: IpAddr) -> IpAddr {
    Address::from(address).judged().into()
}

/// Whether denying `networks` denies `address`, in any spelling.
pub fn is_within(networks: &[IpNet], address: IpAddr) -> bool {
    let address = judged(address);
    let mut networks = networks.iter().copied().filter_map(effective_network);
    networks.any(|network| network.contains(&address))
}

/// The part of `network` that the compiled-in rules could let through, in the form they judge.
///
/// The kernel keeps both families in one table, where `::/0` would otherwise cover IPv4.
fn effective_network(network: IpNet) -> Option<IpNet> {
    const GLOBAL: Ipv6Net = Ipv6Net::new_assert(Ipv6Addr::from_bits(0x2000 << 112), 3);
    let IpNet::V6(network) = network.trunc() else {
        return Some(network.trunc());
    };
    match judged(network.addr().into()) {
        ipv4 @ IpAddr::V4(_) if network.prefix_len() >= 96 => {
            IpNet::new(ipv4, network.prefix_len() - 96).ok()
        }
        _ if network.contains(&GLOBAL) => Some(GLOBAL.into()),
        _ => GLOBAL.contains(&network).then_some(network.into()),
    }
}

/// Reads a network, or an address as the network of itself.
pub fn parse_network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let network = text
        .parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "expected a network such as 198.41.0.0/16, or an address")
}
