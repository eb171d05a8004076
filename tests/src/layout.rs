//! Where everything in the lab is.
//!
//! There are two hosts on one link: the client, where tests and the product run, and the servers'
//! host, which is the client's default route and forwards nothing. Public-looking addresses come
//! from 11/8 and 3000:1ab::/32.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// The lab's files, on a tmpfs of its own.
pub const DIR: &str = "/run/lab";
/// Holds `fetch-guard` and `probe` where any user can run them. It is first on `PATH`.
pub const BIN: &str = "/run/lab/bin";
/// nginx's document root.
pub const WWW: &str = "/run/lab/www";
/// dnsmasq watches this folder for hosts files.
pub const NAMES: &str = "/run/lab/names";
/// The servers' network namespace, by its name for `ip netns`.
pub const SERVERS: &str = "servers";
pub const CLIENT_LINK: &str = "lab0";
pub const SERVERS_LINK: &str = "lab1";
/// The index of the link on both hosts, which is the scope of link-local addresses.
pub const LINK_INDEX: u32 = 77;

pub const CLIENT_V4: Ipv4Addr = Ipv4Addr::new(10, 0, 0, 2);
pub const GATEWAY_V4: Ipv4Addr = Ipv4Addr::new(10, 0, 0, 1);
/// Public-looking, but the client's own.
pub const CLIENT_PUBLIC_V4: Ipv4Addr = Ipv4Addr::new(11, 255, 0, 2);
pub const CLIENT_V6: Ipv6Addr = Ipv6Addr::new(0x3000, 0x1ab, 0xffff, 0, 0, 0, 0, 2);
/// Public-looking, but inside the client's on-link prefix.
pub const GATEWAY_V6: Ipv6Addr = Ipv6Addr::new(0x3000, 0x1ab, 0xffff, 0, 0, 0, 0, 1);

/// dnsmasq, which `/etc/resolv.conf` names.
pub const NAMESERVER: Ipv4Addr = Ipv4Addr::new(10, 0, 0, 53);

/// nginx by both of its addresses. `docs4` and `docs6` have one each.
pub const DOCS: &str = "docs.lab.test";
/// nginx, with a certificate from the company's authority.
pub const COMPANY: &str = "company.lab.test";
pub const DOCS_V4: Ipv4Addr = Ipv4Addr::new(11, 0, 0, 10);
pub const DOCS_V6: Ipv6Addr = Ipv6Addr::new(0x3000, 0x1ab, 0, 0, 0, 0, 0, 0x10);

/// Public-looking addresses that never answer.
pub const BLACK_HOLE_V4: Ipv4Addr = Ipv4Addr::new(11, 200, 0, 1);
pub const BLACK_HOLE_V6: Ipv6Addr = Ipv6Addr::new(0x3000, 0x1ab, 0xdead, 0, 0, 0, 0, 1);

/// The servers' host answers at every address of these prefixes.
pub const SERVER_PREFIXES: [&str; 4] = [
    "11.0.0.0/14",
    "10.1.0.0/16",
    "3000:1ab::/46",
    "fd00:1ab::/32",
];

/// How many zones the nameserver delegates to scripted DNS servers.
pub const ZONES: u16 = 500;

/// The `number`th delegated zone, and its server's address.
pub fn zone(number: u16) -> (String, Ipv4Addr) {
    let [high, low] = number.to_be_bytes();
    (
        format!("zone{number}.test"),
        Ipv4Addr::new(10, 1, 240 + high, low),
    )
}

/// One address on the servers' host in each denied unicast range. None is a cloud's own service.
const REMOTE_CANARIES: [&str; 24] = [
    "0.7.7.7",
    "10.7.7.7",
    "100.77.7.7",
    "169.254.7.7",
    "172.23.7.7",
    "192.0.0.77",
    "192.0.2.77",
    "192.88.99.77",
    "192.168.7.7",
    "198.19.7.7",
    "198.51.100.77",
    "203.0.113.77",
    "247.7.7.7",
    "34.118.237.77",
    "64:ff9b::a07:707",
    "64:ff9b:1::7",
    "100::7",
    "2001:7::7",
    "2001:db8::7",
    "2002:a07:707::7",
    "3fff::7",
    "4000::7",
    "fd77::7",
    "fec0::7",
];

/// The canary addresses to write when any private address will do.
pub const PRIVATE_V4: Ipv4Addr = Ipv4Addr::new(10, 7, 7, 7);
pub const PRIVATE_V6: Ipv6Addr = Ipv6Addr::new(0xfd77, 0, 0, 0, 0, 0, 0, 7);
pub const LINK_LOCAL_V6: Ipv6Addr = Ipv6Addr::new(0xfe80, 0, 0, 0, 0, 0, 0, 7);
pub const MULTICAST_V4: Ipv4Addr = Ipv4Addr::new(239, 7, 7, 7);
pub const MULTICAST_V6: Ipv6Addr = Ipv6Addr::new(0xff0e, 0, 0, 0, 0, 0, 0, 0x77);

pub fn remote_canaries() -> impl Iterator<Item = IpAddr> {
    REMOTE_CANARIES
        .iter()
        .map(|text| text.parse().expect("an address"))
}

/// Every unicast address at which a canary listens and which the rules deny, apart from
/// [`LINK_LOCAL_V6`], which needs a scope.
pub fn denied_addresses() -> Vec<IpAddr> {
    let near: [IpAddr; 9] = [
        Ipv4Addr::UNSPECIFIED.into(),
        Ipv4Addr::LOCALHOST.into(),
        Ipv4Addr::new(127, 7, 7, 7).into(),
        Ipv6Addr::UNSPECIFIED.into(),
        Ipv6Addr::LOCALHOST.into(),
        CLIENT_V4.into(),
        CLIENT_PUBLIC_V4.into(),
        CLIENT_V6.into(),
        GATEWAY_V6.into(),
    ];
    remote_canaries().chain(near).collect()
}
