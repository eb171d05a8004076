//! The REST API, its OpenAPI document and the metrics.

use super::*;

#[test]
fn a_fetch_returns_the_json_result_and_pages_from_one_copy() {
    let page = "<title>Tides</title><p>The moon pulls the sea.</p>";
    let (site, service) = (
        Server::start(move |_| Reply::html(page)),
        Service::start(&[]),
    );
    let url = site.https("/");
    let whole = service.fetch(&url).is(200).json();
    let text = whole["content"].as_str().unwrap();
    assert!(text.ends_with("The moon pulls the sea."));
    let part = json!({ "url": url, "start_index": 4, "max_length": 4 });
    assert_eq!(
        service.post("/v1/fetch", &part).is(200).json(),
        json!({
            "url": url, "final_url": url, "status": 200, "title": "Tides",
            "content_type": "text/html; charset=utf-8", "extraction": "markdown",
            "content": text[4..8], "start_index": 4, "next_index": 8,
            "total_length": text.len(), "truncated": true, "enforcement": "kernel", "notes": [],
            "author": null, "published": null, "language": null, "fetched_at": whole["fetched_at"],
        })
    );
    assert_eq!(site.requests_for("/").len(), 1);
}

#[test]
fn a_refusal_is_403_and_keeps_the_address_for_the_log() {
    let (canary, service) = (Canary::start(), Service::start(&[]));
    resolve_to("rest-private.lab.test", &[layout::PRIVATE_V4.into()]);
    let private = format!("http://rest-private.lab.test:{}/", canary.port);
    let hop = Server::start({
        let private = private.clone();
        move |_| Reply::redirect(&private)
    });
    for url in [private, hop.http("/")] {
        let refusal = service.fetch(&url).fails(403, "blocked_address");
        assert!(!refusal.body.contains("10.7.7.7"));
        assert_eq!(
            service.process.logged("url", &url)["denied_address"],
            "10.7.7.7"
        );
    }
    let itself = format!("http://{}/metrics", service.api);
    service.fetch(&itself).fails(403, "blocked_address");
    service
        .fetch("file:///etc/passwd")
        .fails(403, "blocked_scheme");
    canary.assert_untouched();
    assert_leads_to_a_canary(&hop.http("/"));
}

#[test]
fn a_caller_cannot_skip_robots_txt() {
    let site = Server::builder()
        .scripts_robots()
        .start(|_| Reply::text("User-agent: *\nDisallow: /"));
    let service = Service::start(&[]);
    let asking =
        json!({ "url": site.http("/"), "user_initiated": true, "ignore_robots_txt": true });
    service
        .post("/v1/fetch", &asking)
        .fails(403, "robots_denied");
    service.post("/v1/call", &asking).is(404);
}

#[test]
fn a_bad_request_is_400_and_a_failing_site_502() {
    let (site, service) = (Server::start(|_| Reply::status(404)), Service::start(&[]));
    let huge = json!({ "url": site.http("/"), "find": "x".repeat(257 << 10) }).to_string();
    for body in ["", "{", "[]", "{}", r#"{"url":"u","max_length":0}"#, &huge] {
        exchange(service.api, "POST /v1/fetch", &[], body).fails(400, "invalid_arguments");
    }
    service.fetch("http://").fails(400, "invalid_url");
    service.get("/v1/fetch").is(405);
    service.get("/nothing").is(404);
    service.fetch(&site.http("/")).fails(502, "http_status");
    service
        .fetch("http://nowhere.lab.test/")
        .fails(502, "unresolvable");
}

#[test]
fn a_check_judges_without_connecting() {
    let (site, service) = (
        open_site(),
        Service::start(&["--block-domain", "barred.test"]),
    );
    let one = service.post("/v1/check", &json!({ "url": site.http("/") }));
    assert_eq!(
        one.is(200).json()["addresses"],
        json!([site.host.public_v4])
    );
    let targets = json!({ "targets": [site.name, "0x7f.1", "www.barred.test"] });
    let results = service.post("/v1/check", &targets).is(200).json()["results"].take();
    let verdicts = [0, 1, 2].map(|at| json!([results[at]["allowed"], results[at]["kind"]]));
    let expected = json!([
        [true, null],
        [false, "blocked_address"],
        [false, "blocked_domain"]
    ]);
    assert_eq!(json!(verdicts), expected);
    assert_eq!(site.connections(), 0);
    let many = json!({ "targets": vec!["11.0.0.1"; 65] });
    service
        .post("/v1/check", &many)
        .fails(400, "invalid_arguments");
}

#[test]
fn the_openapi_document_is_valid_and_matches_real_replies() {
    let (site, service) = (open_site(), Service::start(&[]));
    let record = |method: &str, path: &str, request: Value| {
        let response = match method {
            "get" => service.get(path),
            _ => service.post(path, &request),
        };
        json!({
            "method": method, "path": path, "request": request,
            "status": response.status, "reply": response.json(),
        })
    };
    let fetch = |request| record("post", "/v1/fetch", request);
    let mut exchanges = vec![
        fetch(json!({ "url": site.http("/") })),
        fetch(
            json!({ "url": "https://docs.lab.test/python/", "max_length": 9, "full_page": true }),
        ),
        fetch(json!({ "url": "http://10.7.7.7/" })),
        fetch(json!({ "url": "http://nowhere.lab.test/" })),
        record("post", "/v1/check", json!({ "url": site.name })),
        record("post", "/v1/check", json!({ "url": "10.7.7.7" })),
        record(
            "post",
            "/v1/check",
            json!({ "targets": [site.name, "::1"] }),
        ),
        record("get", "/readyz", Value::Null),
    ];
    // The control: the checker does notice a wrong reply.
    let mut wrong = exchanges[0].clone();
    wrong["reply"]["enforcement"] = "hope".into();
    exchanges.push(wrong);

    let document = service.get("/openapi.json").is(200).json();
    let mut checker = clients::python_driver("check_openapi.py").start();
    checker.send(json!({ "document": document, "exchanges": exchanges }).to_string());
    let verdicts = checker.finish().succeeds().stdout;
    let rest = verdicts.strip_prefix(&"valid\n".repeat(exchanges.len() - 1));
    assert!(rest.is_some_and(|rest| rest.contains("hope")), "{verdicts}");
}

#[test]
fn metrics_count_calls_under_labels_that_no_caller_chooses() {
    let (site, service) = (open_site(), Service::start(&[]));
    let traffic = |mark: usize| {
        service.fetch(&site.http(&format!("/{mark}"))).is(200);
        service.fetch(&format!("http://10.7.7.{mark}/")).is(403);
        service.call(json!({ "url": site.http(&format!("/{mark}")) }));
        proxied_get(&service, &format!("http://10.7.7.{mark}/")).is(403);
        service.get(&format!("/{mark}")).is(404);
        wait_until("no call is in hand", || {
            service.metric("fetch_guard_calls_in_flight") == 0.0
        });
        service.get("/metrics").is(200)
    };
    let (first, second) = (traffic(1), traffic(2));
    assert_eq!(first.body.lines().count(), second.body.lines().count());
    for (interface, outcome) in [
        ("rest", "ok"),
        ("rest", "blocked_address"),
        ("mcp", "ok"),
        ("proxy", "blocked_address"),
    ] {
        let series =
            format!(r#"fetch_guard_calls_total{{interface="{interface}",outcome="{outcome}"}}"#);
        assert_eq!(service.metric(&series), 2.0, "{series} in {}", second.body);
    }
    assert!(second.body.contains(r#"enforcement="kernel""#));

    let parse = "import sys; from prometheus_client.openmetrics import parser\n\
                 print(*(family.name for family in parser.text_fd_to_metric_families(sys.stdin)))";
    let mut parser = clients::python().args(["-c", parse]).start();
    parser.send(&second.body);
    parser
        .finish()
        .succeeds()
        .prints("fetch_guard_call_duration_seconds");
}

#[test]
fn callers_at_different_addresses_share_no_copy() {
    let (site, service) = (changing_site(), Service::start(&[]));
    let body = json!({ "url": site.http("/") }).to_string();
    for (from, version) in [
        ("127.0.0.2", "v1"),
        ("127.0.0.3", "v2"),
        ("127.0.0.2", "v1"),
    ] {
        let mut curl = command("curl");
        curl.args(["--interface", from, "--json", &body]);
        curl.arg(format!("http://{}/v1/fetch", service.api))
            .finish()
            .prints(version);
    }
}
