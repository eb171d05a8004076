//! A denied address is refused, however a URL spells it, before anything connects.

use std::net::IpAddr;

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;

use crate::*;

#[test]
fn every_denied_range_is_refused_with_and_without_the_kernel() {
    let canary = Canary::start();
    let urls: Vec<_> = denied_addresses()
        .into_iter()
        .map(|address| canary.url(address))
        .collect();
    assert_all_refused(&urls, &canary);
}

#[test]
fn no_spelling_of_a_private_address_gets_through() {
    let canary = Canary::start();
    let port = canary.port;
    let hosts = [
        "127.1",
        "10.7.1799",
        "0",
        "012.07.07.07",
        "0xa.0x7.0x7.0x7",
        "0x0a070707",
        "168232711",
        "01201603407",
        "１０.７.７.７",
        "10。7。7。7",
        "%31%30.%37.%37.%37",
        "10.7.7.7.",
        "[::ffff:10.7.7.7]",
        "[::ffff:a07:707]",
        "[0:0:0:0:0:0:0:1]",
        "[64:ff9b::10.7.7.7]",
        "localhost",
        "LOCALHOST.",
        "app.localhost",
        "docs.lab.test@10.7.7.7",
        "docs.lab.test:80@10.7.7.7",
        "10.7.\t7.7",
    ];
    let mut urls = vec![
        format!(r"http://10.7.7.7:{port}\@docs.lab.test/"),
        format!(r"http:\\10.7.7.7:{port}\"),
        format!("http:10.7.7.7:{port}"),
        format!("HTTP://10.7.7.7:{port}#@docs.lab.test/"),
    ];
    for scheme in ["http", "https"] {
        urls.extend(hosts.map(|host| format!("{scheme}://{host}:{port}/")));
    }
    // Without the kernel behind it, so that userspace alone is on trial.
    for url in &urls {
        fetch_error(&["--userspace-only", url], REFUSED, "blocked_address");
    }
    canary.assert_untouched();

    for host in [
        "127.1",
        "012.07.07.07",
        "0x0a070707",
        "168232711",
        "[::ffff:a07:707]",
        "docs.lab.test@10.7.7.7",
    ] {
        assert_leads_to_a_canary(&format!("http://{host}:{port}/"));
    }
}

#[test]
fn the_same_spellings_of_a_public_address_work() {
    for host in [
        "11.10",
        "013.0.0.012",
        "0x0b00000a",
        "１１.０.０.１０",
        "[::ffff:11.0.0.10]",
        "DOCS.lab.test.",
    ] {
        assert_eq!(
            fetched(&[&format!("http://{host}/python/index.html")])["status"],
            200
        );
    }
}

#[test]
fn only_http_and_https_are_fetched() {
    let canary = Canary::start();
    let public = canary.socket(DOCS_V4);
    let schemes = ["ftp", "gopher", "ws", "dict", "view-source:http"]
        .map(|scheme| format!("{scheme}://{public}/"));
    for url in schemes.iter().map(String::as_str).chain([
        "file:///etc/passwd",
        "data:text/plain,hi",
        "javascript:1",
    ]) {
        fetch_error(&[url], REFUSED, "blocked_scheme");
    }
    canary.assert_untouched();
    assert_eq!(
        fetched(&["--user-initiated", &canary.url(DOCS_V4)])["content"],
        canary::SECRET
    );
}

#[test]
fn deny_refuses_the_operators_range() {
    let site = Server::start(|_| Reply::text("open"));
    let range = format!("{}/32", site.host.public_v4);
    fetch_error(
        &["--deny", &range, &site.http("/")],
        REFUSED,
        "blocked_address",
    );
    assert_eq!(site.connections(), 0);
    assert_eq!(
        fetched(&["--deny", "11.3.0.0/16", &site.http("/")])["content"],
        "open"
    );
}

#[test]
fn the_nameserver_is_never_a_target_though_the_kernel_opens_it() {
    let host = Host::fresh();
    for address in [IpAddr::from(host.private_v4), host.public_v4.into()] {
        let (canary, nameserver) = (Canary::at((address, 53)), address.to_string());
        fetch_error(
            &["--dns-server", &nameserver, &canary.url(address)],
            REFUSED,
            "blocked_address",
        );
        canary.assert_untouched();
        assert_leads_to_a_canary(&canary.url(address));
    }
}

#[test]
fn proxy_variables_are_not_followed() {
    let (proxy, site) = (Canary::start(), Server::start(|_| Reply::text("direct")));
    let variables = [
        "http_proxy",
        "HTTP_PROXY",
        "https_proxy",
        "HTTPS_PROXY",
        "ALL_PROXY",
    ]
    .map(|name| (name, proxy.url(DOCS_V4)));
    for url in [site.http("/"), site.https("/")] {
        fetch_guard(["fetch", &url])
            .envs(variables.clone())
            .finish()
            .succeeds()
            .prints("direct");
    }
    proxy.assert_untouched();
    command("curl")
        .arg(site.http("/"))
        .envs(variables)
        .finish()
        .prints(canary::SECRET);
}

#[test]
fn what_only_an_outer_guard_denies_is_a_refusal_too() {
    let site = Server::start(|_| Reply::text("page"));
    let address = site.host.public_v4.to_string();
    let url = format!("http://{address}/");
    let inner = ["--", "fetch-guard", "fetch", "--json", &url];
    let outcome = fetch_guard(["run", "--deny", &address])
        .args(inner)
        .finish();
    error_of(outcome, REFUSED, "blocked_address");
    assert_eq!(site.connections(), 0);
    fetch_guard(["run"]).args(inner).finish().prints("page");
}
