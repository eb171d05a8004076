//! `fetch-guard serve`: MCP and REST over HTTP, the host socket, and the forward proxy.

mod access;
mod conformance;
mod lifecycle;
mod mcp_over_http;
mod policy;
mod proxy;
mod proxy_clients;
mod proxy_page;
mod proxy_rules;
mod rest;
mod server_names;
mod socket;

use fetch_guard_tests::service::{Connection, Response, exchange};
use fetch_guard_tests::*;
use serde_json::{Value, json};

const TOKEN: &str = "lab-token-1";

/// The path of a file that holds [`TOKEN`], and that only root can read.
fn token_file() -> String {
    let path = format!("{}/token{}", layout::DIR, hosts::next_number("token"));
    std::fs::write(&path, format!("{TOKEN}\n")).unwrap();
    rustix::fs::chmod(&path, 0o600.into()).unwrap();
    path
}

/// A site that answers `page PATH`.
fn open_site() -> Server {
    Server::start(|request| Reply::text(format!("page {}", request.path)))
}

/// A site whose body starts with the number of the request, and may be kept for long.
fn changing_site() -> Server {
    let count = std::sync::atomic::AtomicUsize::new(1);
    Server::start(move |_| {
        let version = count.fetch_add(1, std::sync::atomic::Ordering::SeqCst);
        Reply::text(format!("v{version} ").repeat(10)).header("Cache-Control", "max-age=600")
    })
}

/// Sends a POST, and leaves the answer unread.
fn begin_post(service: &Service, path: &str, body: &Value) -> Connection {
    let (mut connection, body) = (Connection::to(service.api), body.to_string());
    connection.send(format!(
        "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    ));
    connection
}

/// Asks the proxy for a tunnel, and returns it with the head of the answer.
fn connect(service: &Service, target: &str) -> (Connection, Response) {
    let mut connection = Connection::to(service.proxy);
    connection.send(format!(
        "CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n\r\n"
    ));
    let head = connection.head();
    (connection, head)
}

fn proxied_get(service: &Service, url: &str) -> Response {
    exchange(service.proxy, &format!("GET {url}"), &[], "")
}

#[track_caller]
fn assert_leads_to_a_canary(url: &str) {
    let mut curl = command("curl");
    curl.args(["-sSL", url]).finish().prints(canary::SECRET);
}
