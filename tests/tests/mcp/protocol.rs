//! JSON-RPC and the MCP revisions, over standard input and output.

use super::*;

fn before_handshake() -> Mcp {
    Mcp::before_handshake(&mut fetch_guard(["mcp"]))
}

#[test]
fn each_revision_with_a_handshake_is_served() {
    let site = open_site();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut mcp = before_handshake();
        let result = mcp.initialize(revision)["result"].take();
        assert_eq!(result["protocolVersion"], revision);
        assert!(result["capabilities"]["tools"].is_object(), "{result}");
        assert_eq!(mcp.request("ping", json!({}))["result"], json!({}));
        mcp.fetch(&site.http("/")).shows("page /");
    }
}

#[test]
fn an_unknown_revision_is_offered_the_newest_with_a_handshake() {
    let reply = before_handshake().initialize("2023-01-01");
    assert_eq!(reply["result"]["protocolVersion"], mcp::HANDSHAKE_REVISION);
}

#[test]
fn the_sessionless_revision_needs_no_handshake() {
    let site = open_site();
    let call = mcp::sessionless(mcp::tool_call(json!({ "url": site.http("/") })));
    let mut mcp = before_handshake();
    let reply = mcp.request("tools/call", call);
    ToolResult::of(&reply).shows("page /");
    assert_eq!(reply["result"]["resultType"], "complete");
    let server = &reply["result"]["_meta"]["io.modelcontextprotocol/serverInfo"];
    assert_eq!(server["name"], "fetch-guard");
    let found = mcp.request("server/discover", mcp::sessionless(json!({})));
    let revisions = found["result"]["supportedVersions"].as_array().unwrap();
    assert!(revisions.contains(&mcp::SESSIONLESS_REVISION.into()));
}

#[test]
fn a_client_can_probe_and_then_fall_back_to_the_handshake() {
    let (site, mut mcp) = (open_site(), before_handshake());
    mcp.request("server/discover", mcp::sessionless(json!({})));
    let reply = mcp.initialize("2025-06-18");
    assert_eq!(reply["result"]["protocolVersion"], "2025-06-18", "{reply}");
    mcp.fetch(&site.http("/")).shows("page /");
}

#[test]
fn the_typescript_sdk_works_on_both_kinds_of_revision() {
    let site = open_site();
    for (mode, revision) in [
        ("legacy", mcp::HANDSHAKE_REVISION),
        ("auto", mcp::SESSIONLESS_REVISION),
    ] {
        let mut sdk = clients::node_driver("typescript_sdk.mjs");
        sdk.args([mode, &site.https("/"), "fetch-guard", "mcp"]);
        let seen = sdk.finish().succeeds().json();
        assert_eq!(seen["revision"], revision);
        assert_eq!(seen["tools"][0]["name"], "fetch");
        ToolResult::of(&seen).shows("page /");
        assert!(seen["prompt"]["messages"].to_string().contains("page /"));
    }
}

#[test]
fn each_broken_message_gets_an_error_and_the_next_call_works() {
    let (site, mut mcp) = (open_site(), Mcp::start(&[]));
    let call = |params: &str| {
        format!(r#"{{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{params}}}"#)
    };
    let (nested, huge) = ("[".repeat(100_000), "x".repeat(5 << 20));
    let (number, list) = (call("7"), call(r#"{"name":"fetch","arguments":[]}"#));
    let nameless = call("{}");
    let cases: [(&[u8], _, _); 12] = [
        (b"not json", -32700, None),
        (br#"{"jsonrpc":"2.0","id":"x","meth"#, -32700, None),
        (b"\xff\xfe", -32700, None),
        (nested.as_bytes(), -32700, None),
        (huge.as_bytes(), -32600, None),
        (b"[]", -32600, None),
        (br#"{"jsonrpc":"2.0","id":"x"}"#, -32600, Some("x")),
        (br#"{"id":"x","method":"ping"}"#, -32600, Some("x")),
        (number.as_bytes(), -32600, Some("x")),
        (
            br#"{"jsonrpc":"2.0","id":"x","method":"no"}"#,
            -32601,
            Some("x"),
        ),
        (nameless.as_bytes(), -32602, Some("x")),
        (list.as_bytes(), -32602, Some("x")),
    ];
    for (line, code, id) in cases {
        mcp.process.send([line, b"\n"].concat());
        let reply = mcp.receive(|_| true);
        let seen = (reply["error"]["code"].as_i64(), reply["id"].as_str());
        let line = String::from_utf8_lossy(line);
        assert_eq!(seen, (Some(code), id), "{line:.80} got {reply}");
        mcp.fetch(&site.http("/")).shows("page /");
    }
}

#[test]
fn params_that_do_not_fit_a_known_method_are_invalid() {
    let mut mcp = Mcp::start(&[]);
    for (method, params) in [
        ("resources/read", json!({})),
        ("completion/complete", json!({})),
        ("tools/list", json!({ "cursor": "made-up" })),
        ("prompts/list", json!({ "cursor": "made-up" })),
    ] {
        let reply = mcp.request(method, params);
        assert_eq!(reply["error"]["code"], -32602, "{method}: {reply}");
    }
}

#[test]
fn what_calls_for_no_answer_gets_none() {
    let mut mcp = Mcp::start(&[]);
    mcp.process.send("\r\n  \n");
    mcp.notify("notifications/unknown", json!({}));
    mcp.notify("notifications/cancelled", json!({ "requestId": 99 }));
    (mcp.process).send("{\"jsonrpc\":\"2.0\",\"id\":99,\"result\":{}}\r\n");
    assert_eq!(mcp.request("ping", json!({}))["result"], json!({}));
    assert_eq!(mcp.process.finish().succeeds().json_lines().len(), 2);
}

#[test]
fn a_mistake_before_the_handshake_does_not_end_the_server() {
    let site = open_site();
    for (method, is_request) in [
        ("tools/list", true),
        ("initialize", true),
        ("server/discover", true),
        ("notifications/initialized", false),
    ] {
        let mut mcp = before_handshake();
        if is_request {
            let reply = mcp.request(method, json!({}));
            assert!(reply["error"]["message"].is_string(), "{reply}");
        } else {
            mcp.notify(method, json!({}));
        }
        mcp.initialize(mcp::HANDSHAKE_REVISION);
        mcp.fetch(&site.http("/")).shows("page /");
    }
}

#[test]
fn it_exits_at_the_end_of_input() {
    assert_eq!(fetch_guard(["mcp"]).finish().succeeds().stdout, "");

    let (site, hung_up) = endless_site();
    let mut mcp = Mcp::start(&["--timeout", "600"]);
    mcp.begin(json!({ "url": site.http("/") }));
    wait_until("it downloads", || !site.requests_for("/").is_empty());
    mcp.process.finish().succeeds();
    wait_until("the download stops", || hung_up.is_open());
}

#[test]
fn a_call_that_is_piped_in_is_answered_before_the_exit() {
    let (site, mut mcp) = (open_site(), Mcp::start(&[]));
    mcp.begin(json!({ "url": site.http("/") }));
    mcp.process.finish().succeeds().prints("page /");
}

#[test]
fn sigterm_ends_it_cleanly_and_a_call_in_hand_is_audited() {
    let (held, mut mcp) = (HeldSite::start(), Mcp::start(&["--timeout", "600"]));
    mcp.begin(json!({ "url": held.site.http("/held") }));
    held.await_arrivals(1);
    mcp.process.signal(rustix::process::Signal::TERM);
    wait_until("it ends", || mcp.process.has_ended());
    mcp.process
        .finish()
        .succeeds()
        .logs(&held.site.http("/held"));
}
