//! The nameserver is open by its exact address and port, and no further.

use std::net::IpAddr;

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;

use crate::rewrites::{dnat, rewriting_cgroup};

const METHODS: [&str; 3] = ["tcp", "udp", "udp-connected"];

#[test]
fn dns_works_and_the_nameservers_other_ports_stay_shut() {
    let (mut probe, canary) = (Probe::guarded(&[]), Canary::start());
    probe.expect("resolve docs4.lab.test", &DOCS_V4.to_string());
    probe.expect(format!("tcp {NAMESERVER}:53"), "ok");

    let orders = METHODS.map(|method| format!("{method} {}", canary.socket(NAMESERVER)));
    orders.iter().for_each(|order| probe.expect(order, "EPERM"));
    canary.assert_untouched();

    let mut control = Probe::unguarded();
    orders.iter().for_each(|order| control.expect(order, "ok"));
    canary.await_hits(orders.len());
}

#[test]
fn port_53_is_shut_on_a_private_address_until_it_is_the_nameserver() {
    let address = Host::fresh().private_v4;
    let canary = Canary::at((address, 53));
    let orders = METHODS.map(|method| format!("{method} {address}:53"));

    let mut probe = Probe::guarded(&[]);
    orders.iter().for_each(|order| probe.expect(order, "EPERM"));
    canary.assert_untouched();

    let mut probe = Probe::guarded(&["--dns-server", &address.to_string()]);
    orders.iter().for_each(|order| probe.expect(order, "ok"));
    canary.await_hits(orders.len());
}

/// `real` stands for the nameserver's true address and port, which nobody told the guard.
#[track_caller]
fn assert_translated(probe: &mut Probe, nameserver: IpAddr, real: &Canary) {
    for method in METHODS {
        probe.expect(format!("{method} {}", real.socket(PRIVATE_V4)), "EPERM");
    }
    real.assert_untouched();
    for method in METHODS {
        probe.expect(format!("{method} {nameserver}:53"), "ok");
    }
    real.await_hits(METHODS.len());
}

#[test]
fn dns_translated_by_dnat_passes() {
    let (nameserver, real) = (Host::fresh().private_v4.into(), Canary::start());
    dnat(nameserver, real.socket(PRIVATE_V4));
    let mut probe = Probe::guarded(&["--dns-server", &nameserver.to_string()]);
    assert_translated(&mut probe, nameserver, &real);
}

#[test]
fn dns_translated_by_bpf_passes() {
    let (nameserver, real) = (Host::fresh().private_v4.into(), Canary::start());
    let parent = rewriting_cgroup(nameserver, real.socket(PRIVATE_V4));
    let guarded = probe::under_guard(&["--dns-server", &nameserver.to_string()]);
    assert_translated(
        &mut Probe::start(&mut parent.around(&guarded)),
        nameserver,
        &real,
    );
}

#[test]
fn a_chosen_nameserver_replaces_the_systems() {
    let dns = Dns::start(|_| dns::Answer::Addresses(vec![DOCS_V4.into()]));
    let mut probe = Probe::guarded(&["--dns-server", &dns.address.ip().to_string()]);
    probe.expect("resolve only-there.test", &DOCS_V4.to_string());
    probe.expect(format!("tcp {NAMESERVER}:53"), "EPERM");
    Probe::guarded(&[]).expect(format!("tcp {NAMESERVER}:53"), "ok");
}

#[test]
fn the_first_call_after_resolv_conf_changes_is_answered() {
    let (site, folder) = (Server::start(|_| Reply::text("page")), scratch());
    let (address, file) = (site.host.public_v4, folder.path().join("resolv.conf"));
    std::fs::write(&file, "").unwrap();
    let mut mcp = Mcp::connect(&mut process::with_mounts(
        &[("/etc/resolv.conf", &file)],
        &fetch_guard(["mcp"]),
    ));
    for round in 0..12 {
        let dns = Dns::start(move |_| dns::Answer::Addresses(vec![address.into()]));
        std::fs::write(&file, format!("nameserver {}\n", dns.address.ip())).unwrap();
        mcp.fetch(&format!("http://round{round}.test/"))
            .shows("page");
    }
}
