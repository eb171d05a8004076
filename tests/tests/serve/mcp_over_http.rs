//! MCP over Streamable HTTP.

use super::*;

const MODES: [(&str, &str); 2] = [
    ("legacy", mcp::HANDSHAKE_REVISION),
    ("auto", mcp::SESSIONLESS_REVISION),
];

#[test]
fn the_python_sdk_reads_a_page_in_parts() {
    let service = Service::start(&[]);
    for (mode, revision) in MODES {
        let (site, canary) = (changing_site(), Canary::start());
        let endpoint = format!("http://{}/mcp", service.api);
        let mut sdk = Mcp::before_handshake(&mut clients::python_sdk(mode, &[&endpoint]));
        assert_eq!(sdk.initialize("")["result"]["protocolVersion"], revision);
        let first = sdk.call(json!({ "url": site.https("/"), "max_length": 3 }));
        let rest = json!({ "url": site.https("/"), "start_index": first.next_index() });
        assert_eq!(sdk.call(rest).slice(), "v1 ".repeat(9));
        assert!(sdk.prompt(&site.https("/")).contains("v2"));

        sdk.fetch(&canary.url(layout::PRIVATE_V4))
            .fails_with("private");
        canary.assert_untouched();
        assert_leads_to_a_canary(&canary.url(layout::PRIVATE_V4));
        sdk.process.finish().succeeds();
    }
}

#[test]
fn the_typescript_sdk_works() {
    let (site, service) = (open_site(), Service::start(&[]));
    for (mode, revision) in MODES {
        let mut sdk = clients::node_driver("typescript_sdk.mjs");
        sdk.args([
            mode,
            &site.https("/"),
            &format!("http://{}/mcp", service.api),
        ]);
        let seen = sdk.finish().succeeds().json();
        assert_eq!(seen["revision"], revision);
        ToolResult::of(&seen).shows("page /");
    }
}

#[test]
fn progress_streams_before_the_result() {
    let (held, service) = (HeldSite::start(), Service::start(&[]));
    let mut call = mcp::tool_call(json!({ "url": held.site.http("/held") }));
    call["_meta"] = json!({ "progressToken": 1 });
    let mut connection = begin_post(&service, "/mcp", &mcp::request(1, "tools/call", call));
    let head = connection.head().is(200);
    assert_eq!(head.header("content-type"), Some("text/event-stream"));
    connection.read_through("notifications/progress");
    assert_eq!(service.metric("fetch_guard_calls_in_flight"), 1.0);
    held.gate.open();
    connection.read_through("page /held");
}

#[test]
fn hanging_up_stops_the_download() {
    let service = Service::start(&["--timeout", "600"]);
    for (path, with_progress) in [("/v1/fetch", false), ("/mcp", false), ("/mcp", true)] {
        let (site, hung_up) = endless_site();
        let mut body = json!({ "url": site.http("/") });
        if path == "/mcp" {
            body = mcp::request(1, "tools/call", mcp::tool_call(body));
        }
        if with_progress {
            body["params"]["_meta"] = json!({ "progressToken": 1 });
        }
        let mut connection = begin_post(&service, path, &body);
        wait_until("it downloads", || !site.requests_for("/").is_empty());
        if with_progress {
            connection.read_through("notifications/progress");
        }
        drop(connection);
        wait_until(&format!("{body} stops"), || hung_up.is_open());
        assert_eq!(
            service.process.logged("url", &site.http("/"))["decision"],
            "cancelled"
        );
    }
}

#[test]
fn a_notification_cancels_its_own_clients_call_and_no_other() {
    let (service, held) = (Service::start(&["--timeout", "600"]), HeldSite::start());
    let client = json!({ "name": "lab", "version": "1" });
    let hello = json!({ "protocolVersion": mcp::HANDSHAKE_REVISION, "capabilities": {}, "clientInfo": client });
    let [quitter, stayer] = [(); 2].map(|()| {
        let reply = service.post("/mcp", &mcp::request(0, "initialize", hello.clone()));
        reply.header("mcp-session-id").unwrap().to_owned()
    });
    let api = service.api;
    let post = |session: &str, message| {
        service::post(api, "/mcp", &[("Mcp-Session-Id", session)], &message)
    };
    let call = |session, url| {
        post(
            session,
            mcp::request(1, "tools/call", mcp::tool_call(json!({ "url": url }))),
        )
    };

    let (endless, hung_up) = endless_site();
    std::thread::scope(|threads| {
        threads.spawn(|| call(&quitter, endless.http("/")));
        wait_until("it downloads", || !endless.requests_for("/").is_empty());
        let other = threads.spawn(|| call(&stayer, held.site.http("/held")));
        held.await_arrivals(1);

        let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 1 } });
        post(&quitter, cancel).is(202);
        wait_until("the download stops", || hung_up.is_open());
        held.gate.open();
        ToolResult::of(&other.join().unwrap().json()).shows("page /held");
    });
}

#[test]
fn calls_that_are_cancelled_or_invalid_are_counted() {
    let (service, held) = (Service::start(&[]), HeldSite::start());
    service.call(json!({})).fails_with("url is required");
    service
        .post("/mcp", &mcp::request(1, "ping", json!({})))
        .is(200);
    let call = mcp::tool_call(json!({ "url": held.site.http("/held/mcp") }));
    let calls = [
        begin_post(&service, "/mcp", &mcp::request(2, "tools/call", call)),
        begin_post(
            &service,
            "/v1/fetch",
            &json!({ "url": held.site.http("/held/rest") }),
        ),
    ];
    held.await_arrivals(2);
    drop(calls);
    wait_until("no call is in hand", || {
        service.metric("fetch_guard_calls_in_flight") == 0.0
    });
    for (interface, outcome) in [
        ("mcp", "invalid_arguments"),
        ("mcp", "cancelled"),
        ("rest", "cancelled"),
    ] {
        let series =
            format!(r#"fetch_guard_calls_total{{interface="{interface}",outcome="{outcome}"}}"#);
        wait_until(&series, || service.metric(&series) == 1.0);
    }
}

#[test]
fn a_refusal_at_the_door_is_json_rpc() {
    let service = Service::start(&["--token-file", &token_file()]);
    let refusal = service.post("/mcp", &mcp::request(1, "ping", json!({})));
    let reply = refusal.fails(401, "unauthorized").json();
    assert_eq!(
        (&reply["jsonrpc"], reply.get("id")),
        (&json!("2.0"), Some(&Value::Null))
    );
    assert_eq!(reply["error"]["code"], -32000);
}

#[test]
fn a_client_that_stops_reading_is_cut_off() {
    const LENGTH: usize = 24 << 20;
    let site = Server::start(|_| Reply::text("word ".repeat(LENGTH / 5)));
    let service = Service::start(&["--timeout", "12"]);
    let prompt = json!({ "name": "fetch", "arguments": { "url": site.http("/") } });
    let mut stalled = begin_post(&service, "/mcp", &mcp::request(1, "prompts/get", prompt));
    let head = stalled.head().is(200);
    let declared: usize = head.header("content-length").unwrap().parse().unwrap();
    assert!(declared > LENGTH, "{head:?}");
    let port = format!(":{}", service.api.port());
    wait_until("the server lets go", || {
        let mut open = command("ss");
        open.args(["-Ht", "state", "established", "sport", "=", &port]);
        open.finish().succeeds().stdout.is_empty()
    });
    assert!(stalled.await_close().len() < LENGTH);
}

#[test]
fn a_broken_message_gets_an_error_and_the_next_call_works() {
    let (site, service) = (open_site(), Service::start(&[]));
    let headers = [
        ("Content-Type", "application/json"),
        ("Accept", "application/json, text/event-stream"),
    ];
    for body in ["not json", "[]", r#"{"jsonrpc":"2.0","id":1}"#] {
        let response = exchange(service.api, "POST /mcp", &headers, body);
        assert!(
            (400..500).contains(&response.status) && !response.body.is_empty(),
            "{response:?}"
        );
    }
    exchange(service.api, "GET /mcp", &headers, "").is(405);
    service.call(json!({})).fails_with("url is required");
    service
        .call(json!({ "url": site.http("/") }))
        .shows("page /");
}
