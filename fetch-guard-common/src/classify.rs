use core::net::Ipv4Addr;

use crate::{Address, Reason};

/// The IPv4 networks that [`classify`] denies, for rules that must list them. A test holds the two together.
pub const DENIED_IPV4: [(Ipv4Addr, u8, Reason); 17] = [
    (Ipv4Addr::new(0, 0, 0, 0), 8, Reason::Unspecified),
    (Ipv4Addr::new(10, 0, 0, 0), 8, Reason::Private),
    (Ipv4Addr::new(34, 118, 224, 0), 20, Reason::CloudInternal),
    (Ipv4Addr::new(100, 64, 0, 0), 10, Reason::SharedAddressSpace),
    (Ipv4Addr::new(127, 0, 0, 0), 8, Reason::Loopback),
    (Ipv4Addr::new(168, 63, 129, 16), 32, Reason::CloudInternal),
    (Ipv4Addr::new(169, 254, 0, 0), 16, Reason::LinkLocal),
    (Ipv4Addr::new(172, 16, 0, 0), 12, Reason::Private),
    (Ipv4Addr::new(192, 0, 0, 0), 24, Reason::ProtocolAssignment),
    (Ipv4Addr::new(192, 0, 2, 0), 24, Reason::Documentation),
    (Ipv4Addr::new(192, 88, 99, 0), 24, Reason::SixToFour),
    (Ipv4Addr::new(192, 168, 0, 0), 16, Reason::Private),
    (Ipv4Addr::new(198, 18, 0, 0), 15, Reason::Benchmarking),
    (Ipv4Addr::new(198, 51, 100, 0), 24, Reason::Documentation),
    (Ipv4Addr::new(203, 0, 113, 0), 24, Reason::Documentation),
    (Ipv4Addr::new(224, 0, 0, 0), 4, Reason::Multicast),
    (Ipv4Addr::new(240, 0, 0, 0), 4, Reason::Reserved),
];

/// Why `address` is denied, or `None` if it is public.
#[inline(always)]
pub const fn classify(address: Address) -> Option<Reason> {
    let address = address.judged();
    match address.ipv4() {
        Some(ip) => classify_ipv4(ip),
        None => classify_ipv6(address),
    }
}

#[inline(always)]
const fn classify_ipv4(ip: u32) -> Option<Reason> {
    Some(match ip.to_be_bytes() {
        [0, ..] => Reason::Unspecified,
        [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => Reason::Private,
        [100, 64..=127, ..] => Reason::SharedAddressSpace,
        [127, ..] => Reason::Loopback,
        [169, 254, ..] => Reason::LinkLocal,
        [192, 0, 0, _] => Reason::ProtocolAssignment,
        [192, 0, 2, _] | [198, 51, 100, _] | [203, 0, 113, _] => Reason::Documentation,
        [192, 88, 99, _] => Reason::SixToFour,
        [198, 18..=19, ..] => Reason::Benchmarking,
        [224..=239, ..] => Reason::Multicast,
        [240..=255, ..] => Reason::Reserved,
        // Azure's wire server and GKE's Services look public, but answer only from inside.
        [168, 63, 129, 16] | [34, 118, 224..=239, _] => Reason::CloudInternal,
        _ => return None,
    })
}

#[inline(always)]
const fn classify_ipv6(Address(words): Address) -> Option<Reason> {
    Some(match u32::from_be(words[0]) {
        0x2001_0000..=0x2001_01ff => Reason::ProtocolAssignment,
        0x2001_0db8 | 0x3fff_0000..=0x3fff_0fff => Reason::Documentation,
        0x2002_0000..=0x2002_ffff => Reason::SixToFour,
        // GKE's Services.
        0x2600_2d00 if u32::from_be(words[1]) == 4 => Reason::CloudInternal,
        0x2000_0000..=0x3fff_ffff => return None,
        0xfc00_0000..=0xfdff_ffff => Reason::Private,
        0xfe80_0000..=0xfebf_ffff => Reason::LinkLocal,
        0xff00_0000.. => Reason::Multicast,
        0 if words[1] | words[2] | words[3] == 0 => Reason::Unspecified,
        0 if words[1] | words[2] == 0 && u32::from_be(words[3]) == 1 => Reason::Loopback,
        _ => Reason::Reserved,
    })
}

#[cfg(test)]
mod tests {
    use core::net::{IpAddr, Ipv6Addr};

    use super::*;
    use Reason::*;

    fn judge(ip: impl Into<IpAddr>) -> Option<Reason> {
        classify(ip.into().into())
    }

    fn first_and_last(network: Ipv4Addr, prefix: u8) -> (u32, u32) {
        let first = network.to_bits();
        (
            first,
            first | u32::MAX.checked_shr(prefix.into()).unwrap_or(0),
        )
    }

    fn by_table(ip: u32) -> Option<Reason> {
        DENIED_IPV4
            .into_iter()
            .find_map(|(network, prefix, reason)| {
                let (first, last) = first_and_last(network, prefix);
                (first..=last).contains(&ip).then_some(reason)
            })
    }

    #[test]
    fn ipv4_follows_the_table_in_every_spelling() {
        let edges = DENIED_IPV4.into_iter().flat_map(|(network, prefix, _)| {
            let (first, last) = first_and_last(network, prefix);
            [first.wrapping_sub(1), first, last, last.wrapping_add(1)]
        });
        for bits in edges.chain((0..=u32::MAX).step_by(65_521)) {
            let ip = Ipv4Addr::from_bits(bits);
            let nat64 = Ipv6Addr::from_bits(0x64_ff9b << 96 | u128::from(bits));
            assert_eq!(judge(ip), by_table(bits), "{ip}");
            assert_eq!(judge(ip.to_ipv6_mapped()), by_table(bits), "mapped {ip}");
            assert_eq!(judge(nat64), by_table(bits), "{nat64}");
        }
    }

    #[test]
    fn ipv6_ranges_end_where_they_should() {
        for (ip, reason) in [
            ("::", Some(Unspecified)),
            ("::1", Some(Loopback)),
            ("::8.8.8.8", Some(Reserved)),
            ("::ffff:0:8.8.8.8", Some(Reserved)),
            ("64:ff9b:1::808:808", Some(Reserved)),
            ("1fff:ffff::", Some(Reserved)),
            ("2000::", None),
            ("2000:ffff::", None),
            ("2001::", Some(ProtocolAssignment)),
            ("2001:1ff:ffff::", Some(ProtocolAssignment)),
            ("2001:200::", None),
            ("2001:db7:ffff::", None),
            ("2001:db8::", Some(Documentation)),
            ("2001:db8:ffff::", Some(Documentation)),
            ("2001:db9::", None),
            ("2001:ffff::", None),
            ("2002::", Some(SixToFour)),
            ("2002:ffff::", Some(SixToFour)),
            ("2003::", None),
            ("2600:2d00:0:3:ffff::", None),
            ("2600:2d00:0:4::", Some(CloudInternal)),
            ("2600:2d00:0:4:ffff::", Some(CloudInternal)),
            ("2600:2d00:0:5::", None),
            ("3ffe:ffff::", None),
            ("3fff::", Some(Documentation)),
            ("3fff:fff:ffff::", Some(Documentation)),
            ("3fff:1000::", None),
            ("3fff:ffff::", None),
            ("4000::", Some(Reserved)),
            ("fc00::", Some(Private)),
            ("fe80::1", Some(LinkLocal)),
            ("fec0::1", Some(Reserved)),
            ("ff02::1", Some(Multicast)),
        ] {
            assert_eq!(judge(ip.parse::<Ipv6Addr>().unwrap()), reason, "{ip}");
        }
    }

    #[test]
    fn cloud_metadata_services_are_denied() {
        for ip in [
            "169.254.169.254",
            "169.254.170.2",
            "100.100.100.200",
            "192.0.0.192",
            "168.63.129.16",
            "fd00:ec2::254",
        ] {
            assert!(judge(ip.parse::<IpAddr>().unwrap()).is_some(), "{ip}");
        }
    }

    #[test]
    fn addresses_survive_the_kernel_form() {
        for ip in ["1.2.3.4", "2a00:1:2:3:4:5:6:7"] {
            let ip: IpAddr = ip.parse().unwrap();
            assert_eq!(IpAddr::from(Address::from(ip)), ip);
        }
    }
}
