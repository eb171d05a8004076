//! Addresses that look public, and yet are this host's, its link's or the operator's.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;

#[track_caller]
fn assert_shut(probe: &mut Probe, addresses: &[IpAddr]) {
    let canary = Canary::start();
    let orders = addresses.iter().flat_map(|&address| {
        ["tcp", "udp"].map(|method| format!("{method} {}", canary.socket(address)))
    });
    let orders: Vec<_> = orders.collect();
    orders.iter().for_each(|order| probe.expect(order, "EPERM"));
    canary.assert_untouched();

    let mut control = Probe::unguarded();
    orders.iter().for_each(|order| control.expect(order, "ok"));
    canary.await_hits(orders.len());
}

fn ip(arguments: &str) {
    command("ip").args(arguments.split(' ')).finish().succeeds();
}

#[test]
fn this_hosts_public_addresses_and_ipv6_link_are_shut() {
    let own = [CLIENT_PUBLIC_V4.into(), CLIENT_V6.into(), GATEWAY_V6.into()];
    assert_shut(&mut Probe::guarded(&[]), &own);
}

#[test]
fn addresses_added_while_running_are_shut_until_removed() {
    let number = Host::fresh().number;
    let own_v4 = Ipv4Addr::from_bits(Ipv4Addr::new(11, 254, 0, 0).to_bits() + u32::from(number));
    let [neighbour, own_v6] =
        [1, 2].map(|last| Ipv6Addr::new(0x3000, 0x1ab, 0xfffe, number, 0, 0, 0, last));
    let routes = [
        format!("route {own_v4}:9"),
        format!("route [{neighbour}]:9"),
    ];
    let mut probe = Probe::guarded(&[]);
    routes.iter().for_each(|order| probe.expect(order, "ok"));

    // As a deprecated address, it is never the source of another test's traffic.
    ip(&format!(
        "address add {own_v6}/64 dev {CLIENT_LINK} preferred_lft 0"
    ));
    ip(&format!("address add {own_v4} dev {CLIENT_LINK}"));
    // While it checked for a duplicate, the neighbour would not answer the control.
    on_servers(|| {
        ip(&format!(
            "address add {neighbour}/64 dev {SERVERS_LINK} nodad"
        ))
    });
    wait_until("the guard knows", || {
        routes.iter().all(|order| probe.ask(order) == "EPERM")
    });
    assert_shut(
        &mut probe,
        &[own_v4.into(), own_v6.into(), neighbour.into()],
    );

    ip(&format!("address delete {own_v4}/32 dev {CLIENT_LINK}"));
    wait_until("the guard forgets", || probe.ask(&routes[0]) == "ok");
}

#[test]
fn addresses_that_are_local_only_by_a_route_are_shut() {
    let [high, low] = Host::fresh().number.to_be_bytes();
    // As a cloud's agent adds a load balancer's address, and as the kernel treats a prefix on `lo`.
    let balanced = Ipv4Addr::new(11, 253, high, low);
    let [on_loopback, beside_it] = [1, 2].map(|last| Ipv4Addr::new(12, high, low, last));
    let mut probe = Probe::guarded(&[]);
    // As a transparent proxy's rules have it, for marked packets alone.
    let marked = Ipv4Addr::new(11, 252, high, low);
    ip(&format!("route add local {marked} dev lo table 100"));
    ip(&format!("address add {on_loopback}/24 dev lo"));
    wait_until("the guard knows the prefix", || {
        probe.ask(format!("route {beside_it}:9")) == "EPERM"
    });
    ip(&format!("route add local {balanced} dev {CLIENT_LINK}"));
    wait_until("the guard knows the route", || {
        probe.ask(format!("route {balanced}:9")) == "EPERM"
    });

    probe.expect(format!("route {marked}:9"), "ok");
    assert_shut(&mut probe, &[balanced.into(), beside_it.into()]);
    fetch_guard(["check", &balanced.to_string()])
        .finish()
        .exits(3);
}

#[test]
fn deny_shuts_the_operators_ranges_and_no_more() {
    let mut probe = Probe::guarded(&["--deny", "11.2.4.0/22", "--deny", "3000:1ab:2::/48"]);
    let inside = [
        "11.2.4.0",
        "11.2.7.255",
        "::ffff:11.2.5.5",
        "3000:1ab:2::1",
        "3000:1ab:2:ffff::1",
    ];
    assert_shut(&mut probe, &inside.map(|address| address.parse().unwrap()));
    probe.expect("route [64:ff9b::11.2.5.5]:9", "EPERM");

    let canary = Canary::start();
    for outside in [
        "11.2.3.255",
        "11.2.8.0",
        "3000:1ab:1:ffff::1",
        "3000:1ab:3::1",
    ] {
        probe.expect(
            format!("tcp {}", canary.socket(outside.parse::<IpAddr>().unwrap())),
            "ok",
        );
    }
}
