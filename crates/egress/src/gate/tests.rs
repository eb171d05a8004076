//! These send no packet: each URL names an IPv4 address, or is refused before DNS.

use std::path::Path;
use std::time::Duration;

use futures_util::FutureExt;

use super::*;

const FILE: &str = "
[default]
block_domains = ['blocked.test']
[callers.ci]
users = [7]
allow_domains = ['11.0.0.1', '11.0.0.2', 'blocked.test']
allow_ports = [443]
deny = ['11.0.0.2']
calls_per_minute = 3
max_calls = 2
";

fn file(text: &str) -> PolicyFile {
    PolicyFile::parse(text, Path::new("policy.toml")).unwrap()
}

fn gate() -> Gate {
    let restrictions = Restrictions {
        deny: vec!["12.0.0.0/8".parse().unwrap()],
        ..Restrictions::default()
    };
    Gate::new(&Config {
        restrictions,
        policy: Arc::new(file(FILE)),
        ..Config::default()
    })
    .unwrap()
}

fn admit(gate: &Gate, policy: &Policy, url: &str) -> Result<Target, ErrorKind> {
    let verdict = gate.admit(&url.parse().unwrap(), policy).now_or_never();
    verdict
        .expect("it needs no DNS")
        .map_err(|error| error.kind)
}

#[test]
fn each_layer_narrows_and_none_widens() {
    use ErrorKind::*;
    let gate = gate();
    let (anyone, ci) = (gate.policy(&Caller::User(1)), gate.policy(&"ci".into()));
    for (url, for_anyone, for_ci) in [
        ("https://11.0.0.1/", None, None),
        ("http://11.0.0.1/", None, Some(BlockedPort)),
        ("https://11.0.0.2/", None, Some(BlockedAddress)),
        ("https://11.0.0.3/", None, Some(BlockedDomain)),
        (
            "https://a.blocked.test./",
            Some(BlockedDomain),
            Some(BlockedDomain),
        ),
        (
            "https://12.0.0.1/",
            Some(BlockedAddress),
            Some(BlockedDomain),
        ),
        ("https://0x7f.1/", Some(BlockedAddress), Some(BlockedDomain)),
        ("ftp://11.0.0.1/", Some(BlockedScheme), Some(BlockedScheme)),
    ] {
        assert_eq!(
            [&anyone, &ci].map(|policy| admit(&gate, policy, url).err()),
            [for_anyone, for_ci],
            "{url}"
        );
    }
}

#[test]
fn a_file_flattened_for_a_service_allows_the_same() {
    let gate = gate();
    let mut flat = Restrictions {
        allow_ports: vec![80, 443],
        ..Restrictions::default()
    };
    flat.narrow(&file(FILE).restrictions_of(&"ci".into()));
    let policy = gate
        .policy(&Caller::Local)
        .narrowed_by(flat.clone())
        .unwrap();
    assert!(admit(&gate, &policy, "https://11.0.0.1/").is_ok());
    assert!(admit(&gate, &policy, "http://11.0.0.1/").is_err());

    flat.narrow(&Restrictions {
        allow_domains: vec!["other.test".parse().unwrap()],
        ..Restrictions::default()
    });
    let policy = gate.policy(&Caller::Local).narrowed_by(flat).unwrap();
    assert!(admit(&gate, &policy, "https://11.0.0.1/").is_err());
}

#[test]
fn a_reload_bars_what_was_admitted_and_withdraws_a_caller() {
    let gate = gate();
    let policy = gate.policy(&"ci".into());
    let target = admit(&gate, &policy, "https://11.0.0.1/").unwrap();
    let barred = || {
        gate.until_barred(&policy, |policy| gate.recheck(&target, policy))
            .now_or_never()
    };
    assert_eq!(barred(), None);
    gate.reload(file(
        &FILE.replace("deny = ['11.0.0.2']", "deny = ['11.0.0.1']"),
    ));
    assert_eq!(barred().unwrap().kind, ErrorKind::BlockedAddress);
    gate.reload(file(""));
    assert_eq!(barred().unwrap().kind, ErrorKind::Unauthorized);
    assert_eq!(
        admit(&gate, &policy, "https://11.0.0.3/").err(),
        Some(ErrorKind::BlockedDomain)
    );
}

#[tokio::test(start_paused = true)]
async fn a_caller_keeps_to_its_share_and_its_rate_across_reloads() {
    let gate = gate();
    let begin = || gate.begin_call(&gate.policy(&"ci".into()));
    let (first, _second) = (begin().unwrap(), begin().unwrap());
    assert_eq!(begin().err().unwrap().kind, ErrorKind::Overloaded);
    drop(first);
    drop(begin().unwrap());
    gate.reload(file(FILE));
    assert_eq!(begin().err().unwrap().retry_after(), Some(20));
    assert!(gate.begin_call(&gate.policy(&Caller::User(1))).is_ok());
    tokio::time::advance(Duration::from_secs(20)).await;
    assert!(begin().is_ok());
}
