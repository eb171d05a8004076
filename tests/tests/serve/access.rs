//! Who may call: the token, and the Host and Origin checks.

use std::net::SocketAddr;

use super::*;

/// The status of each guarded route, for a request with these headers.
fn statuses(api: SocketAddr, headers: &[(&str, &str)], site: &Server) -> [u16; 5] {
    let arguments = json!({ "url": site.http("/") });
    let call = mcp::request(1, "tools/call", mcp::tool_call(arguments.clone()));
    [
        service::post(api, "/mcp", headers, &call),
        service::post(api, "/v1/fetch", headers, &arguments),
        service::post(api, "/v1/check", headers, &arguments),
        exchange(api, "GET /metrics", headers, ""),
        exchange(api, "GET /openapi.json", headers, ""),
    ]
    .map(|response| response.status)
}

#[test]
fn a_foreign_host_or_origin_gets_403() {
    let (site, service) = (open_site(), Service::start(&[]));
    for header in [
        ("Host", "evil.test"),
        ("Host", "localhost.evil.test"),
        ("Host", "127.0.0.1.evil.test:8080"),
        ("Origin", "https://evil.test"),
        ("Origin", "http://localhost.evil.test"),
        ("Origin", "http://localhost@evil.test"),
        ("Origin", "null"),
    ] {
        assert_eq!(
            statuses(service.api, &[header], &site),
            [403; 5],
            "{header:?}"
        );
    }
    assert_eq!(site.connections(), 0);
    for header in [
        ("Host", "localhost:8080"),
        ("Host", "[::1]"),
        ("Origin", "http://localhost:6274"),
    ] {
        assert_eq!(
            statuses(service.api, &[header], &site),
            [200; 5],
            "{header:?}"
        );
    }
}

#[test]
fn the_operator_can_name_hosts_and_origins() {
    let options = [
        "--allow-host",
        "fetch.test",
        "--allow-origin",
        "https://app.test",
    ];
    let (site, service) = (open_site(), Service::start(&options));
    let known = [("Host", "FETCH.test:80"), ("Origin", "https://app.test")];
    assert_eq!(statuses(service.api, &known, &site), [200; 5]);
    for header in [("Host", "a.fetch.test"), ("Origin", "http://app.test")] {
        assert_eq!(
            statuses(service.api, &[header], &site),
            [403; 5],
            "{header:?}"
        );
    }
}

#[test]
fn a_host_with_its_port_and_an_extensions_origin_can_be_named() {
    let (host, origin) = ("fetch.test:8080", "chrome-extension://abc");
    let options = ["--allow-host", host, "--allow-origin", origin];
    let (site, service) = (open_site(), Service::start(&options));
    let known = [("Host", host), ("Origin", origin)];
    assert_eq!(statuses(service.api, &known, &site), [200; 5]);
    let other = [("Origin", "chrome-extension://abd")];
    assert_eq!(statuses(service.api, &other, &site), [403; 5]);

    let schemeless = fetch_guard(["serve", "--allow-origin", "app.test:3000"]).finish();
    schemeless.exits(2).logs("SCHEME://HOST");
}

#[test]
fn it_does_not_listen_beyond_loopback_without_a_token() {
    for flag in ["--listen", "--proxy-listen"] {
        for address in ["0.0.0.0:0", "[::]:0", "10.0.0.2:0"] {
            let refused = fetch_guard(["serve", flag, address]).finish();
            refused.exits(2).logs("--token-file");
        }
    }
    for file in ["/dev/null", "/nowhere"] {
        let mut serve = fetch_guard(["serve", "--listen", "0.0.0.0:0", "--token-file", file]);
        serve.finish().exits(2).logs(file);
    }
}

#[test]
fn another_host_is_served_with_the_token_and_probes_without_it() {
    let mut serve = fetch_guard(["serve"]);
    serve.envs([
        ("FETCH_GUARD_LISTEN", "10.0.0.2:0"),
        ("FETCH_GUARD_PROXY_LISTEN", "10.0.0.2:0"),
        ("FETCH_GUARD_TOKEN_FILE", &token_file()),
    ]);
    let (site, service) = (open_site(), Service::of(&serve));
    let (api, proxy, bearer) = (service.api, service.proxy, format!("Bearer {TOKEN}"));
    // From a private address, to which the guard lets only replies pass.
    on_servers(|| {
        assert_eq!(statuses(api, &[], &site), [401; 5]);
        for wrong in ["Bearer", "Bearer lab-token-", "Bearer lab-token-12", TOKEN] {
            assert_eq!(statuses(api, &[("Authorization", wrong)], &site), [401; 5]);
        }
        assert_eq!(site.connections(), 0);
        let challenge = exchange(api, "GET /metrics", &[], "").fails(401, "unauthorized");
        assert_eq!(challenge.header("www-authenticate"), Some("Bearer"));
        exchange(api, "GET /healthz", &[], "").is(200);
        exchange(api, "GET /readyz", &[], "").is(200);

        let token = ("Authorization", &*bearer);
        assert_eq!(
            statuses(api, &[token, ("Host", "fetch.svc")], &site),
            [200; 5]
        );
        assert_eq!(
            statuses(api, &[token, ("Origin", "https://evil.test")], &site),
            [403; 5]
        );
        let get = format!("GET {}", site.http("/"));
        exchange(proxy, &get, &[("Proxy-Authorization", &bearer)], "").is(200);
    });
    assert!(!service.process.stderr().contains(TOKEN));
}

#[test]
fn a_browser_lets_only_a_named_origin_read_the_answers() {
    let options = [
        "--allow-origin",
        "https://app.test",
        "--token-file",
        &token_file(),
    ];
    let service = Service::start(&options);
    // A preflight carries no token.
    let preflight = |origin| {
        let headers = [
            ("Origin", origin),
            ("Access-Control-Request-Method", "POST"),
            (
                "Access-Control-Request-Headers",
                "authorization,content-type",
            ),
        ];
        exchange(service.api, "OPTIONS /mcp", &headers, "")
    };
    let (named, foreign) = (
        preflight("https://app.test"),
        preflight("https://evil.test"),
    );
    const ALLOWED: &str = "access-control-allow-origin";
    assert_eq!(
        (named.status / 100, named.header(ALLOWED)),
        (2, Some("https://app.test"))
    );
    let headers = named.header("access-control-allow-headers");
    assert!(
        headers.is_some_and(|headers| headers.contains("authorization")),
        "{named:?}"
    );
    assert_eq!(foreign.header(ALLOWED), None);

    let bearer = format!("Bearer {TOKEN}");
    let headers = [("Origin", "https://app.test"), ("Authorization", &bearer)];
    let answer = service.post_with("/mcp", &headers, &mcp::request(1, "ping", json!({})));
    assert_eq!(answer.is(200).header(ALLOWED), Some("https://app.test"));
}
