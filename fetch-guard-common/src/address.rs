use core::net::{IpAddr, Ipv6Addr};

const MAPPED: u32 = 0xffff;
const NAT64: u32 = 0x0064_ff9b;

/// An IP address as the kernel holds it: four words in network byte order, IPv4 as `::ffff:a.b.c.d`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address(pub [u32; 4]);

impl Address {
    /// From an IPv4 address in network byte order.
    #[inline(always)]
    pub const fn mapped(ipv4: u32) -> Self {
        Self([0, 0, MAPPED.to_be(), ipv4])
    }

    /// The address that the rules judge: a NAT64 address stands for its IPv4 address.
    #[inline(always)]
    pub const fn judged(self) -> Self {
        match self.0 {
            [prefix, 0, 0, ipv4] if prefix == NAT64.to_be() => Self::mapped(ipv4),
            _ => self,
        }
    }

    /// The IPv4 address in host byte order, if this is one.
    #[inline(always)]
    pub(crate) const fn ipv4(self) -> Option<u32> {
        match self.0 {
            [0, 0, marker, ipv4] if marker == MAPPED.to_be() => Some(u32::from_be(ipv4)),
            _ => None,
        }
    }
}

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        let bits = match ip {
            IpAddr::V4(ip) => ip.to_ipv6_mapped().to_bits(),
            IpAddr::V6(ip) => ip.to_bits(),
        };
        Self([96, 64, 32, 0].map(|shift| ((bits >> shift) as u32).to_be()))
    }
}

impl From<Address> for IpAddr {
    fn from(Address(words): Address) -> Self {
        let join = |bits: u128, word: u32| bits << 32 | u128::from(u32::from_be(word));
        Ipv6Addr::from_bits(words.into_iter().fold(0, join)).to_canonical()
    }
}
