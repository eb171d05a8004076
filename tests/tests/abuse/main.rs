//! Hostile sites and bad luck: every call ends in its right result or a typed error, and the
//! server goes on.

mod bounded;
mod footprint;
mod hostile;
mod soak;

use std::net::SocketAddr;

use fetch_guard_tests::mcp::{self, ToolResult};
use fetch_guard_tests::*;
use serde_json::{Value, json};

/// The text, or the error's kind.
type Answer = Result<String, String>;

/// `fetch-guard ARGUMENTS`, with a cap on the memory of each of its processes.
fn capped(arguments: &[&str]) -> std::process::Command {
    process::wrapped(&["prlimit", "--data=1073741824"], &fetch_guard(arguments))
}

fn capped_service(options: &[&str]) -> service::Service {
    let listeners = [
        "serve",
        "--listen",
        "127.0.0.1:0",
        "--proxy-listen",
        "127.0.0.1:0",
    ];
    service::Service::of(capped(&listeners).args(options))
}

fn arguments(url: &str) -> Value {
    json!({ "url": url, "max_length": 999_999 })
}

fn from_json(reply: &Value) -> Answer {
    let text = |value: &Value| value.as_str().map(String::from);
    text(&reply["content"])
        .ok_or_else(|| text(&reply["error"]["kind"]).unwrap_or_else(|| panic!("untyped: {reply}")))
}

fn by_rest(api: SocketAddr, url: &str) -> Answer {
    by_rest_with("Bearer none", api, url)
}

fn by_rest_with(token: &str, api: SocketAddr, url: &str) -> Answer {
    from_json(
        &service::post(
            api,
            "/v1/fetch",
            &[("Authorization", token)],
            &arguments(url),
        )
        .json(),
    )
}

fn by_mcp_over_http(token: &str, api: SocketAddr, url: &str) -> Answer {
    let request = mcp::request(1, "tools/call", mcp::tool_call(arguments(url)));
    let reply = service::post(
        api,
        "/mcp",
        &[
            ("MCP-Protocol-Version", mcp::HANDSHAKE_REVISION),
            ("Authorization", token),
        ],
        &request,
    );
    from_tool(&ToolResult::of(&reply.is(200).json()))
}

/// A tool's error has no kind, so it is told by its words.
fn from_tool(result: &ToolResult) -> Answer {
    if !result.is_error {
        return Ok(result.slice().into());
    }
    let kinds = [
        ("over the limit", "too_large"),
        ("timed out", "timeout"),
        ("not valid HTTP", "bad_response"),
        ("cut off", "incomplete_body"),
        ("ended before its response", "connection_failed"),
        ("DNS lookup", "dns_failed"),
        ("unresolvable", "unresolvable"),
        ("only public addresses", "blocked_address"),
        ("robots.txt has the rule", "robots_denied"),
        ("parser failed", "extraction_failed"),
    ];
    let kind = kinds.iter().find(|(words, _)| result.text.contains(words));
    Err(kind.map_or(&*result.text, |(_, kind)| kind).into())
}
