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
