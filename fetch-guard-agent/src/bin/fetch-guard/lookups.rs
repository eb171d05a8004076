//! DNS lookups on behalf of a process that is root, and so must not read the answers itself.

use std::ffi::OsString;
use std::net::{IpAddr, Ipv6Addr, UdpSocket};
use std::process::{Command, Stdio};

use fetch_guard_agent::net::ProxyUrl;
use ipnet::Ipv6Net;

/// The hidden command that does them.
pub const COMMAND: &str = "__resolve";

/// The arguments with which this program keeps printing the proxy's addresses.
pub fn of_proxy(url: &ProxyUrl, nameservers: &[IpAddr]) -> Vec<OsString> {
    let arguments = [
        COMMAND.into(),
        "proxy".into(),
        "--".into(),
        url.host().into(),
        url.port().to_string(),
    ];
    arguments
        .into_iter()
        .chain(nameservers.iter().map(ToString::to_string))
        .map(Into::into)
        .collect()
}

/// Whether IPv6 leads anywhere from here. A UDP `connect` sends nothing.
pub fn has_ipv6_route() -> bool {
    let global = Ipv6Addr::from_bits(0x2000 << 112 | 1);
    UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0))
        .and_then(|socket| socket.connect((global, 9)))
        .is_ok()
}

/// The network's own NAT64 prefixes, by its own nameservers.
pub fn nat64_prefixes() -> Vec<Ipv6Net> {
    let mut lookup = Command::new("/proc/self/exe");
    let answer = has_ipv6_route().then(|| {
        lookup
            .args([COMMAND, "nat64"])
            .stdin(Stdio::null())
            .output()
    });
    let text = answer
        .into_iter()
        .flatten()
        .flat_map(|answer| String::from_utf8(answer.stdout));
    text.collect::<String>()
        .split_whitespace()
        .flat_map(str::parse)
        .collect()
}
