//! The operator learns who was denied what, and why.

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;

#[test]
fn each_denial_is_logged_with_process_destination_and_reason() {
    let canary = Canary::start();
    let denied_range = Host::fresh().public_v4;
    let decoy = Host::fresh().public_v4;
    crate::rewrites::dnat(decoy.into(), canary.socket(GATEWAY_V4));
    let mut probe = Probe::guarded(&["--deny", &format!("{denied_range}/32")]);

    let mut expected = Vec::new();
    for (method, destination, reason) in [
        ("tcp", canary.socket(PRIVATE_V4), "private"),
        (
            "udp",
            canary.socket(std::net::Ipv6Addr::LOCALHOST),
            "loopback",
        ),
        ("tcp", canary.socket(CLIENT_PUBLIC_V4), "this_host"),
        ("udp", canary.socket(denied_range), "operator"),
    ] {
        probe.expect(format!("{method} {destination}"), "EPERM");
        expected.push([destination.to_string(), reason.into()]);
    }
    probe.expect(format!("udp {decoy}:9"), "EPERM");
    expected.push([canary.socket(GATEWAY_V4).to_string(), "egress".into()]);
    probe.expect(format!("ping {}", canary.socket(PRIVATE_V4)), "EPERM");
    expected.push(["sock_create".into(), "socket_type".into()]);
    probe.expect(format!("tcp {}", canary.socket(DOCS_V4)), "ok");

    // Denials are logged as they happen, not when the command ends.
    probe.process.await_stderr("socket_type");
    let log = probe.process.finish().succeeds().stderr;
    assert_eq!(log.lines().count(), expected.len(), "{log}");
    for (line, words) in log.lines().zip(expected) {
        assert!(
            line.contains("probe") && words.iter().all(|word| line.contains(word)),
            "{words:?} in {line}"
        );
    }
}

#[test]
fn a_process_name_cannot_forge_a_line_or_steer_the_terminal() {
    let folder = scratch();
    let program = folder.path().join("a\n\x1b[2Jb");
    std::os::unix::fs::symlink(format!("{BIN}/probe"), &program).unwrap();
    let order = format!("route {PRIVATE_V4}:9");
    let outcome = fetch_guard(["run", "--"]).arg(program).arg(order).finish();
    let log = outcome
        .prints("EPERM")
        .logs("2Jb")
        .never_says("\x1b")
        .stderr;
    assert_eq!(log.lines().count(), 1, "{log}");
}
