//! Something else may change a destination after the address hooks have passed it.

use std::net::{IpAddr, SocketAddr};

use fetch_guard_tests::layout::{PRIVATE_V4, PRIVATE_V6};
use fetch_guard_tests::*;

/// Has the client's firewall send all that is meant for `from` to `to`. The rule ends with the lab.
pub fn dnat(from: IpAddr, to: SocketAddr) {
    let family = if from.is_ipv4() { "ip" } else { "ip6" };
    let rules = format!(
        "table {family} rewrite{} {{
            chain output {{
                type nat hook output priority -100;
                {family} daddr {from} meta l4proto tcp dnat to {to}
                {family} daddr {from} meta l4proto udp dnat to {to}
            }}
        }}\n",
        Host::fresh().number
    );
    command("nft").arg(rules).finish().succeeds();
}

/// A cgroup whose own BPF programs send all that is meant for `from` to `to`.
pub fn rewriting_cgroup(from: IpAddr, to: SocketAddr) -> Cgroup {
    let cgroup = Cgroup::create().unwrap();
    Probe::unguarded().expect(
        format!("rewrite {} {from} {to}", cgroup.path().display()),
        "ok",
    );
    cgroup
}

#[track_caller]
fn assert_dropped(guarded: &mut Probe, control: &mut Probe, decoy: IpAddr, canary: &Canary) {
    let decoy = SocketAddr::new(decoy, 80);
    guarded.expect(format!("syn {decoy}"), "TimedOut");
    guarded.expect(format!("udp {decoy}"), "EPERM");
    guarded.expect(format!("udp-connected {decoy}"), "EPERM");
    canary.assert_untouched();

    for method in ["tcp", "udp", "udp-connected"] {
        control.expect(format!("{method} {decoy}"), "ok");
    }
    canary.await_hits(3);
}

#[test]
fn local_dnat_to_a_private_address_is_dropped() {
    let (mut guarded, mut control) = (Probe::guarded(&[]), Probe::unguarded());
    let decoy = Host::fresh();
    let routes: [(IpAddr, IpAddr); 2] = [
        (decoy.public_v4.into(), PRIVATE_V4.into()),
        (decoy.public_v6.into(), PRIVATE_V6.into()),
    ];
    for (public, private) in routes {
        let canary = Canary::start();
        dnat(public, canary.socket(private));
        assert_dropped(&mut guarded, &mut control, public, &canary);
    }
}

#[test]
fn a_bpf_rewrite_to_a_private_address_is_dropped() {
    let (decoy, canary) = (Host::fresh().public_v4.into(), Canary::start());
    let parent = rewriting_cgroup(decoy, canary.socket(PRIVATE_V4));
    let mut guarded = Probe::start(&mut parent.around(&probe::under_guard(&[])));
    assert_dropped(
        &mut guarded,
        &mut Probe::placed_in(parent.path()),
        decoy,
        &canary,
    );
}
