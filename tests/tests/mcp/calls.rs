//! Calls in flight: side by side, cancelled, reporting progress, and failing.

use super::*;

#[test]
fn calls_run_side_by_side() {
    let (held, mut mcp) = (HeldSite::start(), Mcp::start(&[]));
    let ids: Vec<_> = (0..20)
        .map(|number| mcp.begin(json!({ "url": held.site.http(&format!("/held/{number}/")) })))
        .collect();
    held.await_arrivals(20);
    mcp.fetch(&held.site.http("/quick")).shows("page /quick");
    held.gate.open();
    for (number, id) in ids.into_iter().enumerate() {
        mcp.result(id).shows(&format!("page /held/{number}/"));
    }
}

#[test]
fn cancelling_stops_the_download() {
    let (site, hung_up) = endless_site();
    let mut mcp = Mcp::start(&["--timeout", "600"]);
    let id = mcp.begin(json!({ "url": site.http("/") }));
    wait_until("it downloads", || !site.requests_for("/").is_empty());
    mcp.notify("notifications/cancelled", json!({ "requestId": id }));
    wait_until("the download stops", || hung_up.is_open());
    let line = mcp.process.logged("decision", "cancelled");
    assert_eq!(line["reason"], "cancelled");
    mcp.fetch(&open_site().http("/")).shows("page /");
    assert_eq!(mcp.passed_over, [Value::Null; 0], "it gets no answer");
}

/// Starts a call, and waits for its first progress report, by when it has joined any shared request.
fn join(mcp: &mut Mcp, token: usize, arguments: Value) -> u64 {
    let mut call = mcp::tool_call(arguments);
    call["_meta"] = json!({ "progressToken": token });
    let id = mcp.send("tools/call", call);
    mcp.receive(|message| message["params"]["progressToken"] == token);
    id
}

#[test]
fn identical_calls_share_one_request_and_outlive_the_first() {
    let (held, mut mcp) = (HeldSite::start(), Mcp::start(&[]));
    let call = json!({ "url": held.site.http("/held") });
    let [first, others @ ..] = [1, 2, 3].map(|token| join(&mut mcp, token, call.clone()));
    held.await_arrivals(1);
    mcp.notify("notifications/cancelled", json!({ "requestId": first }));
    mcp.process.logged("decision", "cancelled");
    held.gate.open();
    for id in others {
        mcp.result(id).shows("page /held");
    }
    assert_eq!(held.arrivals(), 1);
}

#[test]
fn progress_rises_and_goes_only_to_those_who_ask() {
    let (site, _) = endless_site();
    let mut mcp = Mcp::start(&[]);
    mcp.begin(json!({ "url": site.http("/silent") }));
    join(&mut mcp, 7, json!({ "url": site.http("/") }));
    let reports = [(); 3].map(|()| mcp.receive(|_| true)["params"].take());
    let rising = |a: &Value, b: &Value| a["progress"].as_f64() < b["progress"].as_f64();
    assert!(reports.is_sorted_by(rising), "{reports:?}");
    for report in reports {
        assert_eq!(report["progressToken"], 7);
        assert!(report["message"].is_string(), "{report}");
    }
}

#[test]
fn a_site_gets_no_more_requests_at_once_than_the_bound() {
    let (held, mut mcp) = (HeldSite::start(), Mcp::start(&["--max-per-site", "2"]));
    let ids = [1, 2, 3, 4].map(|number| {
        let url = held.site.http(&format!("/held/{number}"));
        join(&mut mcp, number, json!({ "url": url }))
    });
    held.await_arrivals(2);
    mcp.fetch(&open_site().http("/other")).shows("page /other");
    assert_eq!(held.arrivals(), 2);
    held.gate.open();
    for id in ids {
        mcp.result(id).shows("page /held");
    }
}

#[test]
fn each_failing_site_gets_its_cause_named_and_the_next_call_works() {
    let site = Server::start(|request| match request.path.as_str() {
        "/garbage" => Reply::raw("220 mail ready\r\n\r\n"),
        "/silent" => Reply::raw(""),
        "/cut" => Reply::raw("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort"),
        "/loop" => Reply::redirect("/loop"),
        "/gzip" => Reply::text("not gzip").header("Content-Encoding", "gzip"),
        "/pdf" => Reply::ok("application/pdf", "%PDF-1.7 and no more"),
        _ => Reply::text("fine"),
    });
    let mut mcp = Mcp::start(&[]);
    for (url, cause) in [
        (site.http("/garbage"), "not valid HTTP"),
        (site.http("/silent"), "ended before its response"),
        (site.http("/cut"), "body"),
        (site.http("/loop"), "redirects"),
        (site.http("/gzip"), "gzip"),
        (site.http("/pdf"), "PDF"),
        ("file:///etc/passwd".into(), "scheme"),
        ("http://".into(), "URL"),
        (site.name.clone(), "http"),
    ] {
        mcp.fetch(&url).fails_with(cause);
        mcp.fetch(&site.http("/")).shows("fine");
    }
}

#[test]
fn each_bad_argument_is_named_and_the_next_call_works() {
    let (site, mut mcp) = (open_site(), Mcp::start(&[]));
    for (name, value) in [
        ("url", json!(["a"])),
        ("max_length", json!(1e30)),
        ("start_index", json!("soon")),
        ("raw", json!(2)),
        ("find", json!({})),
        ("outline", json!("maybe")),
        ("full_page", json!([])),
    ] {
        let mut arguments = json!({ "url": site.http("/") });
        arguments[name] = value;
        mcp.call(arguments).fails_with(name);
    }
    assert_eq!(site.connections(), 0);
    mcp.process.logged("reason", "invalid_arguments");
    mcp.call(json!({ "url": site.http("/"), "start_index": u64::MAX }))
        .shows("No more content");
}
