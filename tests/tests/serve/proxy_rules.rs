//! What the forward proxy refuses, and what it logs.

use super::*;

#[test]
fn every_denied_address_gets_403() {
    let (canary, service) = (Canary::start(), Service::start(&[]));
    for address in layout::denied_addresses() {
        proxied_get(&service, &canary.url(address)).fails(403, "blocked_address");
        connect(&service, &canary.socket(address).to_string())
            .1
            .is(403);
    }
    for infrastructure in [
        service.api.to_string(),
        service.proxy.to_string(),
        "10.0.0.53:53".into(),
    ] {
        connect(&service, &infrastructure).1.is(403);
    }
    canary.assert_untouched();
    for address in layout::denied_addresses() {
        assert_leads_to_a_canary(&canary.url(address));
    }
}

#[test]
fn a_private_address_gets_403_however_it_is_spelt() {
    let (canary, service) = (Canary::start(), Service::start(&[]));
    let mixed = [layout::DOCS_V4.into(), layout::PRIVATE_V6.into()];
    resolve_to("proxy-mixed.lab.test", &mixed);
    resolve_to("proxy-private.lab.test", &[layout::PRIVATE_V4.into()]);
    for host in [
        "168232711",
        "0xa.7.7.7",
        "012.7.7.7",
        "10.7.1799",
        "[::ffff:10.7.7.7]",
        "docs.lab.test@10.7.7.7",
        "localhost",
        "proxy-private.lab.test.",
        "proxy-mixed.lab.test",
    ] {
        let (target, before) = (format!("{host}:{}", canary.port), canary.hits());
        proxied_get(&service, &format!("http://{target}/")).fails(403, "blocked_address");
        connect(&service, &target).1.is(403);
        assert_eq!(canary.hits(), before);
        assert_leads_to_a_canary(&format!("http://{target}/"));
    }
}

#[test]
fn a_rebinding_name_reaches_no_canary() {
    let (site, service) = (open_site(), Service::start(&[]));
    let (host, canary) = (site.host, Canary::at((site.host.private_v4, 80)));
    let dns = Dns::start(move |query| {
        let address = if query.repeat == 0 {
            host.public_v4
        } else {
            host.private_v4
        };
        dns::Answer::Addresses(vec![address.into()])
    });
    let (url, target) = (
        format!("http://{}/", dns.name("plain")),
        dns.name("tunnel") + ":80",
    );
    assert_eq!(proxied_get(&service, &url).body, "page /");
    proxied_get(&service, &url).fails(403, "blocked_address");
    let (mut tunnel, _) = connect(&service, &target);
    tunnel.send("GET / HTTP/1.1\r\n\r\n");
    assert_eq!(tunnel.response().body, "page /");
    connect(&service, &target).1.is(403);
    canary.assert_untouched();
    assert_leads_to_a_canary(&url);
}

#[test]
fn a_redirect_goes_back_to_the_client_whose_next_request_is_refused() {
    let (canary, service) = (Canary::start(), Service::start(&[]));
    let private = canary.url(layout::PRIVATE_V4);
    let site = Server::start(move |_| Reply::redirect(&private));
    proxied_get(&service, &site.http("/")).is(302);
    let mut curl = command("curl");
    curl.args(["-L", "-x", &service.proxy.to_string(), &site.https("/")]);
    curl.finish().prints("blocked_address");
    canary.assert_untouched();
    assert_leads_to_a_canary(&site.https("/"));
}

#[test]
fn the_operators_rules_apply_and_the_host_header_cannot_dodge_them() {
    let (site, barred, denied) = (open_site(), open_site(), open_site());
    let address = denied.host.public_v4.to_string();
    let service = Service::start(&["--block-domain", &barred.name, "--deny", &address]);
    for (target, kind) in [(&barred, "blocked_domain"), (&denied, "blocked_address")] {
        proxied_get(&service, &target.http("/")).fails(403, kind);
        connect(&service, &format!("{}:443", target.name)).1.is(403);
        assert_eq!(target.connections(), 0);
        proxied_get(&Service::start(&[]), &target.http("/")).is(200);
    }
    let dodge = [("Host", &*barred.name)];
    exchange(
        service.proxy,
        &format!("GET {}", site.http("/")),
        &dodge,
        "",
    )
    .is(200);
    assert_eq!(site.requests()[0].header("host"), Some(&*site.name));
    proxied_get(&service, &format!("ftp://{}/", site.name)).fails(403, "blocked_scheme");
}

#[test]
fn a_web_page_cannot_use_it() {
    let (site, service) = (open_site(), Service::start(&[]));
    exchange(service.proxy, "GET /", &[("Host", &site.name)], "").fails(403, "foreign_origin");
    assert_eq!(site.connections(), 0);
}

#[test]
fn the_token_is_needed_and_goes_no_further() {
    let (site, service) = (
        open_site(),
        Service::start(&["--token-file", &token_file()]),
    );
    let challenge = proxied_get(&service, &site.http("/")).fails(407, "unauthorized");
    assert!(
        challenge
            .header("proxy-authenticate")
            .unwrap()
            .starts_with("Basic")
    );
    connect(&service, &format!("{}:443", site.name)).1.is(407);
    let curl = |credentials: &str, url: &str| {
        let proxy = format!("http://{credentials}@{}", service.proxy);
        command("curl")
            .args(["-w", "%{http_connect}", "-x", &proxy, url])
            .finish()
    };
    curl("app:wrong", &site.https("/")).prints("407");
    assert_eq!(site.connections(), 0);
    for url in [site.http("/"), site.https("/")] {
        curl(&format!("app:{TOKEN}"), &url).prints("page /");
    }
    assert!(
        site.requests()
            .iter()
            .all(|it| it.header("proxy-authorization").is_none())
    );
}

#[test]
fn each_request_and_tunnel_leaves_an_audit_line() {
    let (site, service) = (open_site(), Service::start(&[]));
    proxied_get(&service, &format!("http://ann:hunter2@{}/plain", site.name)).is(200);
    let line = service.process.logged("url", &site.http("/plain"));
    assert_eq!([&line["message"], &line["decision"]], ["proxy", "allowed"]);
    assert_eq!(line["address"], format!("{}:80", site.host.public_v4));
    assert_eq!(
        (&line["caller"], &line["bytes"]),
        (&json!("127.0.0.1"), &json!(11))
    );

    let (mut tunnel, _) = connect(&service, &format!("{}:80", site.name));
    tunnel.send("GET / HTTP/1.1\r\nConnection: close\r\n\r\n");
    let received = tunnel.await_close().len();
    drop(tunnel);
    assert_eq!(
        service.process.logged("url", &site.https(":80/"))["bytes"],
        received
    );

    connect(&service, "10.7.7.7:5432").1.is(403);
    let line = service.process.logged("decision", "refused");
    assert_eq!(
        [&line["reason"], &line["denied_address"]],
        ["blocked_address", "10.7.7.7"]
    );
    assert!(!service.process.stderr().contains("hunter2"));
}
