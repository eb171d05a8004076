//! `check` judges without connecting, and needs no privilege.

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;
use serde_json::json;

use crate::*;

fn check(arguments: &[&str]) -> Outcome {
    as_user(fetch_guard(["check"]).args(arguments)).finish()
}

#[test]
fn urls_names_and_addresses_are_judged_without_a_connection() {
    let site = Server::start(|_| Reply::text("page"));
    let (url, address) = (site.https("/a"), site.host.public_v4.to_string());
    let targets = [url.as_str(), &site.name, &address];
    let verdicts = check(&[&["--json"][..], &targets].concat())
        .succeeds()
        .json_lines();
    assert_eq!(
        verdicts,
        targets.map(|target| json!({"target": target, "allowed": true, "addresses": [address]}))
    );
    assert_eq!(site.connections(), 0);
}

#[test]
fn one_refusal_exits_3_and_every_target_still_gets_its_verdict() {
    let name = Host::fresh().name();
    resolve_to(&name, &[DOCS_V4.into(), PRIVATE_V6.into()]);
    let cases = [
        ("10.7.7.7", "blocked_address", Some("private")),
        ("::1", "blocked_address", Some("loopback")),
        ("http://0x7f.1/", "blocked_address", Some("loopback")),
        ("169.254.7.7", "blocked_address", Some("link_local")),
        ("11.255.0.2", "blocked_address", Some("this_host")),
        ("11.3.0.1", "blocked_address", Some("operator")),
        (&name, "blocked_address", Some("private")),
        ("file:///etc/passwd", "blocked_scheme", None),
        ("www.blocked.test", "blocked_domain", None),
    ];
    let options = [
        "--json",
        "--deny",
        "11.3.0.0/16",
        "--block-domain",
        "blocked.test",
    ];
    let outcome = check(&[&options[..], &cases.map(|case| case.0), &[DOCS]].concat());
    let verdicts = outcome.exits(REFUSED).json_lines();
    assert_eq!(verdicts.len(), cases.len() + 1);
    for ((target, kind, reason), verdict) in cases.into_iter().zip(&verdicts) {
        let seen = ["target", "allowed", "kind", "reason"].map(|field| verdict[field].clone());
        assert_eq!(
            seen,
            [json!(target), json!(false), json!(kind), json!(reason)]
        );
    }
    assert_eq!(verdicts[cases.len()]["allowed"], true);
}

#[test]
fn a_name_that_does_not_resolve_is_a_failure_and_not_allowed() {
    let verdict = check(&["--json", "no-such-name.test"]).exits(FAILED).json();
    assert_eq!(
        (&verdict["allowed"], &verdict["kind"]),
        (&json!(false), &json!("unresolvable"))
    );
}

#[test]
fn plain_output_has_a_line_for_each_target() {
    let outcome = check(&[DOCS, "192.168.7.7"]).exits(REFUSED);
    let [allowed, refused] = outcome.stdout.lines().collect::<Vec<_>>()[..] else {
        panic!("{outcome}")
    };
    assert_mentions(allowed, &[DOCS]);
    assert_mentions(refused, &["192.168.7.7", "private"]);
}
