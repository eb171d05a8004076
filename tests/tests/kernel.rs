//! The kernel, userspace and the documented table agree on every address tried.
//!
//! It connects UDP sockets, which sends nothing. Since the addresses are arbitrary, it runs only in
//! a virtual machine that has no network device.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use fetch_guard_tests::*;

/// The denied ranges, written here apart from the classifier. IPv6 outside 2000::/3 is denied too.
const RANGES: [&str; 21] = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "34.118.224.0/20",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "168.63.129.16/32",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/4",
    "240.0.0.0/4",
    "2001::/23",
    "2001:db8::/32",
    "2002::/16",
    "3fff::/20",
];
const GLOBAL: &str = "2000::/3";
const MAPPED: &str = "::ffff:0:0/96";
const NAT64: &str = "64:ff9b::/96";
/// The client's public address and on-link prefix.
const THIS_HOST: [&str; 2] = ["11.255.0.2/32", "3000:1ab:ffff::/64"];
const OPERATOR: [&str; 2] = ["77.77.76.0/23", "2c77:7700::/27"];

/// No socket is pointed at a cloud's own service. The classifier's unit tests cover these.
const CLOUD_SERVICES: [&str; 6] = [
    "34.118.224.1/32",
    "100.100.100.200/32",
    "168.63.129.16/32",
    "169.254.169.0/24",
    "169.254.170.0/24",
    "192.0.0.192/32",
];

/// The first and last address of a range, with IPv4 in its mapped form.
#[derive(Clone, Copy)]
struct Span(u128, u128);

impl Span {
    fn of(range: &str) -> Self {
        let (network, length) = range.split_once('/').unwrap();
        let length: u32 = length.parse().unwrap();
        let (first, length) = match network.parse().unwrap() {
            IpAddr::V4(address) => (address.to_ipv6_mapped().to_bits(), 96 + length),
            IpAddr::V6(address) => (address.to_bits(), length),
        };
        Self(first, first | u128::MAX.checked_shr(length).unwrap_or(0))
    }

    fn holds(self, address: u128) -> bool {
        (self.0..=self.1).contains(&address)
    }

    fn pick(self, random: u128) -> u128 {
        self.0 | random & (self.1 - self.0)
    }
}

fn spans(ranges: &[&str]) -> Vec<Span> {
    ranges.iter().map(|range| Span::of(range)).collect()
}

/// A NAT64 address is judged by the IPv4 address within it.
fn judged(address: u128) -> u128 {
    if Span::of(NAT64).holds(address) {
        Span::of(MAPPED).pick(address)
    } else {
        address
    }
}

/// Each way to write an address that a socket accepts.
fn spellings(address: u128) -> Vec<IpAddr> {
    let mut spellings = vec![Ipv6Addr::from_bits(address).into()];
    if Span::of(MAPPED).holds(address) {
        spellings.push(Ipv4Addr::from_bits(address as u32).into());
        spellings.push(Ipv6Addr::from_bits(Span::of(NAT64).pick(address)).into());
    }
    spellings
}

fn denied_spans() -> Vec<Span> {
    spans(&[&RANGES[..], &THIS_HOST, &OPERATOR].concat())
}

fn all_spans() -> Vec<Span> {
    [denied_spans(), spans(&[GLOBAL, MAPPED, NAT64, "::/0"])].concat()
}

fn assert_agreement(addresses: Vec<u128>) {
    let options = std::fs::read_to_string("/proc/cmdline").unwrap();
    assert!(
        options.contains("lab.cgroups="),
        "runs only in a virtual machine: `cargo xtask test vm`"
    );

    let (denied, routed, services) = (
        denied_spans(),
        spans(&[GLOBAL, MAPPED]),
        spans(&CLOUD_SERVICES),
    );
    let mut cases = Vec::new();
    for address in addresses {
        let within = |spans: &[Span]| spans.iter().any(|span| span.holds(judged(address)));
        if !within(&services) {
            let allowed = within(&routed) && !within(&denied);
            cases.extend(
                spellings(address)
                    .into_iter()
                    .map(|spelling| (spelling, allowed)),
            );
        }
    }
    let allowed = cases.iter().filter(|(_, allowed)| *allowed).count();
    assert!(
        allowed > 50 && cases.len() - allowed > 50,
        "one verdict is barely tried"
    );

    let deny = ["--deny", OPERATOR[0], "--deny", OPERATOR[1]];
    let orders = cases
        .iter()
        .map(|&(address, _)| format!("route {}", SocketAddr::new(address, 9)));
    let kernel = probe::under_guard(&deny)
        .args(orders.clone())
        .finish()
        .succeeds()
        .stdout;
    let control = command("probe").args(orders).finish().succeeds().stdout;
    assert!(
        !control.contains("EPERM"),
        "something other than the guard refuses"
    );

    let mut check = fetch_guard(["check", "--json"]);
    check
        .args(deny)
        .args(cases.iter().map(|(address, _)| address.to_string()));
    let userspace = check.finish().exits(3).json_lines();

    assert_eq!(
        (kernel.lines().count(), userspace.len()),
        (cases.len(), cases.len())
    );
    for (((address, allowed), kernel), userspace) in
        cases.into_iter().zip(kernel.lines()).zip(userspace)
    {
        assert_eq!(
            kernel,
            if allowed { "ok" } else { "EPERM" },
            "the kernel on {address}"
        );
        assert_eq!(
            userspace["allowed"], allowed,
            "userspace on {address}: {userspace}"
        );
    }
}

#[test]
fn they_agree_at_both_edges_of_every_range() {
    let edges = |Span(first, last)| [first.wrapping_sub(1), first, last, last.wrapping_add(1)];
    assert_agreement(all_spans().into_iter().flat_map(edges).collect());
}

#[test]
fn they_agree_on_seeded_random_addresses() {
    let mut state = 0x5eed_u128;
    let mut random = || {
        state = state
            .wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645)
            .wrapping_add(1);
        // The low bits of such a generator are poor alone.
        state ^ state >> 64
    };
    let some_in_each = all_spans().into_iter().flat_map(|span| [span; 10]);
    let many_anywhere = spans(&[MAPPED, GLOBAL, "::/0"])
        .into_iter()
        .flat_map(|span| [span; 300]);
    assert_agreement(
        some_in_each
            .chain(many_anywhere)
            .map(|span| span.pick(random()))
            .collect(),
    );
}
