//! Rules, however they are given, hold or are refused: none is passed over in silence.

use fetch_guard_tests::layout::*;
use fetch_guard_tests::process::with_mounts;

use crate::*;

#[test]
fn a_rule_in_a_variable_holds_for_every_command_and_adds_to_the_options() {
    let site = Server::start(|_| Reply::text("page"));
    let (url, address) = (site.http("/"), site.host.public_v4.to_string());
    for (name, value, option) in [
        ("DENY", &address, ["--deny", "12.0.0.0/8"]),
        ("BLOCK_DOMAIN", &site.name, ["--block-domain", "a.test"]),
    ] {
        for (command, options) in [("fetch", &[][..]), ("fetch", &option), ("check", &option)] {
            let mut command = fetch_guard([command, &url]);
            command
                .args(options)
                .env(format!("FETCH_GUARD_{name}"), value)
                .finish()
                .exits(REFUSED);
        }
    }
    let order = format!("tcp {address}:80");
    probe::under_guard(&[])
        .arg(&order)
        .env("FETCH_GUARD_DENY", &address)
        .finish()
        .prints("EPERM");
    let mut run = probe::under_guard(&[]);
    run.arg(&order)
        .env("FETCH_GUARD_BLOCK_DOMAIN", &site.name)
        .finish()
        .exits(WRONG_USAGE)
        .logs("FETCH_GUARD_");
    assert_eq!(site.connections(), 0);
    fetched(&[&url]);
}

#[test]
fn a_domain_that_could_match_nothing_is_wrong_usage() {
    for entry in ["a.org;b.com", "\"a.org\"", "'a.org'"] {
        fetch_guard(["check", "--block-domain", entry, DOCS])
            .finish()
            .exits(WRONG_USAGE)
            .logs("--block-domain");
    }
}

#[test]
fn ports_and_a_policy_file_narrow_a_command() {
    let (site, folder) = (Server::start(|_| Reply::text("page")), scratch());
    let file = folder.path().join("policy.toml");
    std::fs::write(
        &file,
        "[callers.admin]\nusers = ['root']\nallow_ports = [443]\n",
    )
    .unwrap();
    for option in [
        ["--allow-port", "443"],
        ["--policy", file.to_str().unwrap()],
    ] {
        fetch_error(
            &[option[0], option[1], &site.http("/")],
            REFUSED,
            "blocked_port",
        );
        fetched(&[option[0], option[1], &site.https("/")]);
    }
    assert!(
        site.requests()
            .iter()
            .all(|request| request.arrived_at.port() == 443)
    );
    std::fs::write(&file, "[default]\n\nblock_domain = ['a.test']\n").unwrap();
    let message = fetch_error(
        &["--policy", file.to_str().unwrap(), &site.http("/")],
        WRONG_USAGE,
        "invalid_arguments",
    );
    assert_mentions(&message, &["line 3", "block_domain"]);
}

#[test]
fn an_odd_line_of_resolv_conf_or_hosts_costs_only_itself() {
    let folder = scratch();
    let [resolv_conf, hosts] = ["resolv.conf", "hosts"].map(|name| folder.path().join(name));
    std::fs::write(
        &hosts,
        [
            &b"# caf\xe9\n"[..],
            format!("{DOCS_V4} pinned.test\n").as_bytes(),
        ]
        .concat(),
    )
    .unwrap();
    let there = |arguments: &[&str]| {
        with_mounts(
            &[("/etc/resolv.conf", &resolv_conf), ("/etc/hosts", &hosts)],
            &fetch_guard(arguments),
        )
        .finish()
    };
    for line in [
        &b"search ~."[..],
        b"search .corp.example",
        b"# caf\xe9",
        b"nameserver nowhere",
    ] {
        std::fs::write(
            &resolv_conf,
            [line, format!("\nnameserver {NAMESERVER}\n").as_bytes()].concat(),
        )
        .unwrap();
        for host in [DOCS, "pinned.test"] {
            there(&["fetch", &format!("http://{host}/python/")]).succeeds();
        }
    }
    there(&["doctor"])
        .succeeds()
        .prints(&NAMESERVER.to_string())
        .prints("passed over");
}

#[test]
fn the_audit_line_masks_values_unless_it_is_asked_for_them() {
    let site = Server::start(|_| Reply::text("page"));
    let mut fetch = fetch_guard([
        "fetch",
        "--verbose",
        &site.http("/a?signature=hush&v=hush#token=hush"),
    ]);
    fetch
        .finish()
        .succeeds()
        .logs("/a?signature=***&v=***#token=***")
        .never_says("hush");
    fetch
        .arg("--log-query-values")
        .finish()
        .succeeds()
        .logs("signature=hush");
}
