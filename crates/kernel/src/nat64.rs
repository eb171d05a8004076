//! IPv4 addresses inside a network's own NAT64 prefix, laid out by RFC 6052.

use std::net::{Ipv4Addr, Ipv6Addr};

use ipnet::{Ipv4Net, Ipv6Net};

/// The lengths that a prefix may have.
pub const LENGTHS: [u8; 6] = [96, 64, 56, 48, 40, 32];
/// A network has one or two. The bound keeps a lying nameserver from filling the kernel's table.
pub const MAX_PREFIXES: usize = 8;
/// The byte that the IPv4 address skips.
const GAP: usize = 8;

/// Where the four bytes of the IPv4 address lie.
fn positions(length: u8) -> impl Iterator<Item = usize> {
    (usize::from(length / 8)..16)
        .filter(|&byte| byte != GAP)
        .take(4)
}

/// The IPv4 address that `address` stands for, if it is in a prefix of this length.
pub fn embedded(address: Ipv6Addr, length: u8) -> Ipv4Addr {
    let append = |bits: u32, position| bits << 8 | u32::from(address.octets()[position]);
    positions(length).fold(0, append).into()
}

/// Every address in `prefix` that stands for one in `network`.
pub(crate) fn translate(prefix: Ipv6Net, network: Ipv4Net) -> Vec<Ipv6Net> {
    let mut bytes = prefix.network().octets();
    for (position, byte) in positions(prefix.prefix_len()).zip(network.network().octets()) {
        bytes[position] = byte;
    }
    let length = prefix.prefix_len() + network.prefix_len();
    if prefix.prefix_len() > 64 || length <= 64 {
        return Ipv6Net::new(bytes.into(), length).into_iter().collect();
    }
    // A translator may ignore the gap, so the networks where it is not zero go as well.
    let with_gap = |(gap, length)| {
        bytes[GAP] = gap;
        Ipv6Net::new_assert(bytes.into(), length).trunc()
    };
    let nonzero = (0..8).map(|bit| (0x80 >> bit, 65 + bit));
    nonzero.chain([(0, length + 8)]).map(with_gap).collect()
}
