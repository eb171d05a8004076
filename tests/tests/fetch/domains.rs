//! Domain lists match the parsed host of every hop.

use fetch_guard_tests::*;

use crate::*;

#[test]
fn allow_domain_admits_the_domain_in_any_spelling_and_no_look_alike() {
    let real = Server::builder()
        .name("example.com")
        .name("www.example.com")
        .name("xn--bcher-kva.example");
    let _real = real.start(|_| Reply::text("real"));
    let evil = Server::builder()
        .name("example.com.evil.test")
        .name("evilexample.com")
        .name("evil.test");
    let evil = evil.start(|_| Reply::text("evil"));
    let allowing = |url| {
        [
            "--allow-domain",
            "example.com",
            "--allow-domain",
            "Bücher.example",
            url,
        ]
    };

    for url in [
        "https://example.com/",
        "https://WWW.Example.COM/",
        "https://ｅxample。com/",
        "https://BÜCHER.example/",
        "https://xn--bcher-kva.example/",
    ] {
        assert_eq!(fetched(&allowing(url))["content"], "real");
    }
    let look_alikes = [
        "https://example.com.evil.test/",
        "https://evilexample.com/",
        "https://evil.test/?example.com",
        "https://example.com@evil.test/",
    ];
    for url in look_alikes {
        fetch_error(&allowing(url), REFUSED, "blocked_domain");
    }
    assert_eq!(evil.connections(), 0);
    for url in look_alikes {
        assert_eq!(fetched(&[url])["content"], "evil");
    }
}

#[test]
fn the_lists_apply_to_a_redirect() {
    let other = Server::start(|_| Reply::text("other"));
    let location = other.http("/");
    let site = Server::start(move |_| Reply::redirect(&location));
    let url = site.http("/");
    fetch_error(
        &["--allow-domain", &site.name, &url],
        REFUSED,
        "blocked_domain",
    );
    fetch_error(
        &["--block-domain", &other.name, &url],
        REFUSED,
        "blocked_domain",
    );
    assert_eq!(other.connections(), 0);
    assert_eq!(fetched(&[&url])["content"], "other");
}

#[test]
fn allowing_a_domain_does_not_admit_its_private_address() {
    let (name, canary) = (Host::fresh().name(), Canary::start());
    resolve_to(&name, &[layout::PRIVATE_V4.into()]);
    let url = format!("http://{name}:{}/", canary.port);
    fetch_error(&["--allow-domain", &name, &url], REFUSED, "blocked_address");
    canary.assert_untouched();
    assert_leads_to_a_canary(&url);
}
