//! Guarded code is never root, and cannot become it.

use fetch_guard_tests::process::USER;
use fetch_guard_tests::*;

const NOBODY: u32 = 65534;

/// Checks a process from outside, where no user namespace disguises it.
#[track_caller]
fn assert_unprivileged(process: u32, user: u32) {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let field = |name: &str| {
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        line.unwrap().split_whitespace().collect::<Vec<_>>()
    };
    assert_eq!(field("Uid"), [user.to_string().as_str(); 4]);
    assert!(
        !field("Gid").contains(&"0") && !field("Groups").contains(&"0"),
        "{status}"
    );
    for set in ["CapInh", "CapPrm", "CapEff", "CapBnd", "CapAmb"] {
        assert_eq!(field(set), ["0000000000000000"], "{set}");
    }
    assert_eq!(field("NoNewPrivs"), ["1"]);
}

#[test]
fn the_user_is_the_one_named_or_sudos_caller_or_nobody() {
    let user = USER.to_string();
    for (options, sudo_uid, expected) in [
        (&["--user", &user][..], "77", USER),
        (&[], &user, USER),
        (&[], "0", NOBODY),
    ] {
        let mut run = probe::under_guard(options);
        run.env("SUDO_UID", sudo_uid).env("SUDO_GID", sudo_uid);
        assert_unprivileged(Probe::start(&mut run).id(), expected);
    }
    assert_unprivileged(Probe::guarded(&[]).id(), NOBODY);
}

#[test]
fn root_is_refused_as_the_user() {
    for root in ["root", "0"] {
        let outcome = fetch_guard(["run", "--user", root, "--", "echo", "started"]).finish();
        outcome.exits(2).logs("root").never_says("started");
    }
}

#[test]
fn a_setuid_program_gains_nothing() {
    let folder = scratch();
    let program = folder.path().join("probe");
    let mut install = command("sh");
    install
        .args(["-c", r#"cp "$(command -v probe)" "$0" && chmod 4755 "$0""#])
        .arg(&program);
    install.finish().succeeds();

    let mut guarded = Probe::start(fetch_guard(["run", "--"]).arg(&program));
    assert_unprivileged(guarded.id(), NOBODY);
    guarded.expect("find-bpf-map", "EPERM");
    Probe::start(&mut as_user(&command(&program))).expect("find-bpf-map", "ok");
}

#[test]
fn run_refuses_a_proxy_which_would_be_a_way_round_the_guard() {
    let proxy = format!("http://{}:3128", layout::PRIVATE_V4);
    let outcome = fetch_guard(["run", "--proxy-url", &proxy, "--", "echo", "started"]).finish();
    outcome.exits(2).logs("--proxy-url").never_says("started");
}

#[test]
fn without_privilege_run_exits_4_and_starts_nothing() {
    let outcome = as_user(&fetch_guard(["run", "--", "echo", "started"])).finish();
    outcome.exits(4).logs("sudo").never_says("started");
}
