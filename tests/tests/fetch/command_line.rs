//! Help, wrong usage, and life without privilege.

use fetch_guard_tests::process::wrapped;
use fetch_guard_tests::*;

use crate::*;

#[test]
fn every_command_has_help() {
    let overview = as_user(&fetch_guard(["--help"])).finish().succeeds().stdout;
    for (name, option) in [
        ("fetch", "--max-length"),
        ("check", "--json"),
        ("extract", "--content-type"),
        ("run", "--user"),
        ("doctor", "--json"),
    ] {
        assert_mentions(&overview, &[name]);
        as_user(&fetch_guard([name, "--help"]))
            .finish()
            .succeeds()
            .prints(option);
    }
    fetch_guard(["--version"])
        .finish()
        .succeeds()
        .prints(env!("CARGO_PKG_VERSION"));
}

#[test]
fn wrong_usage_exits_2_and_fetches_nothing() {
    let site = Server::start(|_| Reply::text("page"));
    for option in [
        ["--max-length", "0"],
        ["--timeout", "0"],
        ["--timeout", "soon"],
        ["--deny", "11.0.0.0/33"],
        ["--allow-domain", "https://a.test/"],
        ["--dns-server", "a.test"],
    ] {
        let outcome = fetch_guard(["fetch", &site.http("/")])
            .args(option)
            .finish();
        assert_eq!(outcome.exits(WRONG_USAGE).logs(option[0]).stdout, "");
    }
    for arguments in [&["fetch"][..], &["check"], &["run"], &["no-such-command"]] {
        fetch_guard(arguments).finish().exits(WRONG_USAGE);
    }
    assert_eq!(site.connections(), 0);
}

#[test]
fn allow_private_ips_is_an_error_that_explains_itself() {
    let canary = Canary::start();
    let url = canary.url(layout::PRIVATE_V4);
    let outcome = fetch_guard(["fetch", "--allow-private-ips", &url]).finish();
    outcome
        .exits(WRONG_USAGE)
        .logs("private")
        .never_says("unexpected argument");
    canary.assert_untouched();
    assert_leads_to_a_canary(&url);
}

#[test]
fn without_privilege_fetch_exits_4_and_names_the_ways_forward() {
    let site = Server::start(|_| Reply::text("page"));
    let outcome = as_user(&fetch_guard(["fetch", "--json", &site.http("/")])).finish();
    assert_mentions(
        &error_of(outcome, NO_GUARD, "no_guard"),
        &["sudo", "service", "--userspace-only"],
    );
    assert_eq!(site.connections(), 0);
}

#[test]
fn userspace_only_needs_no_privilege_and_says_what_it_is() {
    let site = Server::start(|_| Reply::html("<p>A page.</p>"));
    let outcome = as_user(&fetch_guard([
        "fetch",
        "--json",
        "--userspace-only",
        &site.https("/"),
    ]))
    .finish();
    assert_eq!(
        outcome.succeeds().logs("userspace").json()["enforcement"],
        "userspace"
    );
}

#[test]
fn a_reader_that_stops_early_is_no_error() {
    let site = Server::start(|_| Reply::text("a line\n".repeat(200_000)));
    let script = r#"{ "$@"; echo "status $?" >&2; } | head -1"#;
    let outcome = wrapped(
        &["sh", "-c", script, "sh"],
        &fetch_guard(["fetch", &site.http("/")]),
    )
    .finish();
    assert_eq!(
        (outcome.stdout.as_str(), outcome.stderr.as_str()),
        ("a line\n", "status 0\n")
    );
}

#[test]
fn the_binary_works_from_a_folder_that_only_root_can_enter() {
    let folder = scratch();
    rustix::fs::chmod(folder.path(), 0o700.into()).unwrap();
    let binary = folder.path().join("fetch-guard");
    std::fs::hard_link(format!("{}/fetch-guard", layout::BIN), &binary).unwrap();
    let site = Server::start(|_| Reply::html("<h1>Parsed</h1><p>By a child process.</p>"));
    command(binary)
        .current_dir(&folder)
        .args(["fetch", &site.https("/")])
        .finish()
        .succeeds()
        .prints("# Parsed");
}
