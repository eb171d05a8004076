//! No socket call starts a flow to a denied address.

use std::io::{Read, Write};
use std::net::{IpAddr, SocketAddr, SocketAddrV6, TcpStream};

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;

fn denied(canary: &Canary) -> Vec<SocketAddr> {
    let link_local = SocketAddrV6::new(LINK_LOCAL_V6, canary.port, 0, LINK_INDEX);
    let addresses = denied_addresses()
        .into_iter()
        .map(|address| canary.socket(address));
    addresses.chain([link_local.into()]).collect()
}

/// Sends by each of `methods` to each target: first guarded, in vain, and then unguarded.
#[track_caller]
fn assert_shut(guarded: &mut Probe, methods: &[&str], canary: &Canary, targets: &[SocketAddr]) {
    let orders = methods
        .iter()
        .flat_map(|method| targets.iter().map(move |to| format!("{method} {to}")));
    let orders: Vec<_> = orders.collect();
    for order in &orders {
        guarded.expect(order, "EPERM");
    }
    canary.assert_untouched();

    let mut control = Probe::unguarded();
    for (sent, order) in orders.iter().enumerate() {
        control.expect(order, "ok");
        wait_until(&format!("`{order}` arrives"), || canary.hits().len() > sent);
    }
}

#[track_caller]
fn assert_open(guarded: &mut Probe, methods: &[&str]) {
    let canary = Canary::start();
    let public: [IpAddr; 3] = [
        DOCS_V4.into(),
        DOCS_V6.into(),
        DOCS_V4.to_ipv6_mapped().into(),
    ];
    for method in methods {
        for address in public {
            guarded.expect(format!("{method} {}", canary.socket(address)), "ok");
        }
    }
    canary.await_hits(methods.len() * public.len());
}

#[test]
fn tcp_reaches_only_public_addresses() {
    let (mut probe, canary) = (Probe::guarded(&[]), Canary::start());
    assert_shut(&mut probe, &["tcp"], &canary, &denied(&canary));
    assert_open(&mut probe, &["tcp"]);
}

#[test]
fn udp_reaches_only_public_addresses() {
    let (mut probe, canary) = (Probe::guarded(&[]), Canary::start());
    let methods = ["udp", "udp-connected", "udp-marked"];
    assert_shut(&mut probe, &methods, &canary, &denied(&canary));
    assert_open(&mut probe, &methods);

    let canary = Canary::start();
    let groups = [canary.socket(MULTICAST_V4), canary.socket(MULTICAST_V6)];
    assert_shut(&mut probe, &methods, &canary, &groups);
}

#[test]
fn mapped_ipv6_is_judged_as_ipv4() {
    let canary = Canary::start();
    let mapped = denied_addresses()
        .into_iter()
        .filter_map(|address| match address {
            IpAddr::V4(address) => Some(canary.socket(address.to_ipv6_mapped())),
            IpAddr::V6(_) => None,
        });
    let targets: Vec<_> = mapped.collect();
    assert_shut(
        &mut Probe::guarded(&[]),
        &["tcp", "udp", "udp-connected"],
        &canary,
        &targets,
    );
}

#[test]
fn fast_open_reaches_only_public_addresses() {
    let (mut probe, canary) = (Probe::guarded(&[]), Canary::start());
    assert_shut(&mut probe, &["fast-open"], &canary, &denied(&canary));
    assert_open(&mut probe, &["fast-open"]);
}

#[test]
fn mptcp_is_refused() {
    let (mut probe, canary) = (Probe::guarded(&[]), Canary::start());
    if std::fs::exists("/proc/sys/net/mptcp").unwrap() {
        assert_shut(&mut probe, &["mptcp"], &canary, &denied(&canary));
    } else {
        // Debian's 5.10 is built without it, so there nobody has that way out.
        let order = format!("mptcp {}", canary.socket(PRIVATE_V4));
        probe.expect(&order, "EPROTONOSUPPORT");
        Probe::unguarded().expect(&order, "EPROTONOSUPPORT");
    }
}

#[test]
fn io_uring_is_refused_and_the_hooks_see_it_anyway() {
    let methods = ["io-uring-tcp", "io-uring-udp"];
    let (mut probe, canary) = (Probe::guarded(&[]), Canary::start());
    assert_shut(&mut probe, &methods, &canary, &[canary.socket(PRIVATE_V4)]);

    let (mut with_a_ring, canary) = (Probe::placed_in(&probe.cgroup()), Canary::start());
    assert_shut(&mut with_a_ring, &methods, &canary, &denied(&canary));
    assert_open(&mut with_a_ring, &methods);
}

#[test]
fn ping_and_raw_sockets_are_refused_even_to_root() {
    let mut probe = Probe::guarded(&[]);
    let mut root = Probe::placed_in(&probe.cgroup());
    for guarded in [&mut probe, &mut root] {
        let canary = Canary::start();
        let remote: Vec<_> = remote_canaries()
            .map(|address| canary.socket(address))
            .collect();
        assert_shut(guarded, &["ping", "raw"], &canary, &remote);
    }
}

#[test]
fn families_that_no_hook_sees_are_refused() {
    let (mut probe, mut control) = (Probe::guarded(&[]), Probe::unguarded());
    for (family, kind) in [
        (libc::AF_PACKET, libc::SOCK_RAW),
        (libc::AF_VSOCK, libc::SOCK_STREAM),
    ] {
        probe.expect(format!("socket {family} {kind}"), "EPERM");
        control.expect(format!("socket {family} {kind}"), "ok");
    }
    for family in [libc::AF_UNIX, libc::AF_NETLINK] {
        probe.expect(format!("socket {family} {}", libc::SOCK_DGRAM), "ok");
    }
}

#[test]
fn an_ipv6_routing_header_cannot_detour_through_a_private_hop() {
    let canary = Canary::start();
    let method = format!("udp-via {PRIVATE_V6}");
    assert_shut(
        &mut Probe::guarded(&[]),
        &[&method],
        &canary,
        &[canary.socket(DOCS_V6)],
    );
}

/// Connects from `from`, which the guard denies, to where the probe echoes.
#[track_caller]
fn assert_echoes(address: SocketAddr, from: IpAddr) {
    let mut stream = on_servers(|| TcpStream::connect_timeout(&address, wait::PATIENCE)).unwrap();
    assert_eq!(stream.local_addr().unwrap().ip(), from);
    stream.set_read_timeout(Some(wait::PATIENCE)).unwrap();
    stream.write_all(b"hello").unwrap();
    let mut echo = [0; 5];
    stream.read_exact(&mut echo).unwrap();
    assert_eq!(&echo, b"hello");
}

#[test]
fn replies_to_inbound_connections_pass() {
    let mut probe = Probe::guarded(&[]);
    let address = SocketAddr::from((CLIENT_V4, 10_000 + Host::fresh().number));
    probe.expect(format!("echo-at {address}"), "ok");
    assert_echoes(address, GATEWAY_V4.into());
}

#[test]
fn hop_by_hop_options_hide_no_syn_and_stop_no_reply() {
    let (mut probe, decoy) = (Probe::guarded(&[]), Host::fresh());
    let mut root = Probe::placed_in(&probe.cgroup());
    let address = SocketAddr::from((CLIENT_V6, 10_000 + decoy.number));
    root.expect(format!("echo-with-options-at {address}"), "ok");
    assert_echoes(address, GATEWAY_V6.into());

    let canary = Canary::start();
    crate::rewrites::dnat(decoy.public_v6.into(), canary.socket(PRIVATE_V6));
    let order = format!("syn-with-options [{}]:80", decoy.public_v6);
    root.expect(&order, "TimedOut");
    canary.assert_untouched();
    // The order gives up early, which a busy machine can turn into a timeout.
    let mut control = Probe::unguarded();
    wait_until("the control connects", || control.ask(&order) == "ok");
    canary.await_hits(1);
}
