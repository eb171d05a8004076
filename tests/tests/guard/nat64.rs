//! IPv6 addresses that look public, and yet lead to private IPv4 ones or to a cloud's own services.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use fetch_guard_tests::process::with_mounts;
use fetch_guard_tests::*;

/// `ipv4` in a /96 or a /64 at whose every address the servers' host answers.
fn translated(length: u8, ipv4: [u8; 4]) -> IpAddr {
    let bits = u128::from(Ipv4Addr::from(ipv4).to_bits()) << if length == 96 { 0 } else { 24 };
    Ipv6Addr::from_bits(Ipv6Addr::new(0x3000, 0x1ab, 3, length.into(), 0, 0, 0, 0).to_bits() | bits)
        .into()
}

#[test]
fn a_private_address_in_the_networks_own_nat64_prefix_is_shut() {
    let dns = Dns::start(|_| {
        dns::Answer::Addresses(
            [96, 64]
                .map(|length| translated(length, [192, 0, 0, 170]))
                .into(),
        )
    });
    let folder = scratch();
    let resolv_conf = folder.path().join("resolv.conf");
    std::fs::write(&resolv_conf, format!("nameserver {}\n", dns.address.ip())).unwrap();
    let on_that_network = |command| with_mounts(&[("/etc/resolv.conf", &resolv_conf)], &command);

    let (canary, mut probe) = (
        Canary::start(),
        Probe::start(&mut on_that_network(probe::under_guard(&[]))),
    );
    let private = [96, 64].map(|length| translated(length, [10, 7, 7, 7]));
    for address in private {
        probe.expect(format!("tcp {}", canary.socket(address)), "EPERM");
        on_that_network(fetch_guard(["fetch", &canary.url(address)]))
            .finish()
            .exits(3)
            .logs("private");
    }
    canary.assert_untouched();

    // A public address in the prefix stays open, and so do those on a network without it.
    for length in [96, 64] {
        probe.expect(
            format!("tcp {}", canary.socket(translated(length, [11, 0, 0, 10]))),
            "ok",
        );
    }
    Probe::guarded(&[]).expect(format!("tcp {}", canary.socket(private[0])), "ok");
}

#[test]
fn the_ipv6_services_of_gke_are_shut() {
    // A route is only looked up, so nothing is sent.
    let order = "route [2600:2d00:0:4::77]:9";
    Probe::guarded(&[]).expect(order, "EPERM");
    Probe::unguarded().expect(order, "ok");
}
