//! `fetch-guard mcp`, alone and beside mcp-server-fetch.

mod caching;
mod calls;
mod contract;
mod controls;
mod dead_ends;
mod differences;
mod long_pages;
mod protocol;
mod reads;
mod robots;
mod upstream_proxy;
mod views;

use fetch_guard_tests::*;
use serde_json::{Value, json};

const AUTONOMOUS: &str =
    "ModelContextProtocol/1.0 (Autonomous; +https://github.com/modelcontextprotocol/servers)";
const USER_SPECIFIED: &str =
    "ModelContextProtocol/1.0 (User-Specified; +https://github.com/modelcontextprotocol/servers)";

fn html(body: &str) -> Reply {
    Reply::html(format!("<html><body>{body}</body></html>"))
}

/// A site that answers `page PATH`, apart from its robots.txt.
fn site_with_robots(robots: impl Fn() -> Reply + Send + Sync + 'static) -> Server {
    let builder = Server::builder().scripts_robots();
    builder.start(move |request| match request.path.as_str() {
        "/robots.txt" => robots(),
        path => Reply::text(format!("page {path}")),
    })
}

fn open_site() -> Server {
    site_with_robots(|| Reply::status(404))
}

fn redirecting_to(target: String) -> Server {
    Server::start(move |_| Reply::redirect(&target))
}

/// A site whose body starts with the number of the request, under these headers.
fn changing_site(headers: &'static [(&str, &str)]) -> Server {
    let count = std::sync::atomic::AtomicUsize::new(1);
    Server::start(move |_| {
        let version = count.fetch_add(1, std::sync::atomic::Ordering::SeqCst);
        let reply = Reply::text(format!("v{version} ").repeat(10));
        (headers.iter()).fold(reply, |reply, (name, value)| reply.header(name, value))
    })
}

/// The number that follows the first `label` in `text`.
#[track_caller]
fn number_after(label: &str, text: &str) -> usize {
    let digits = text.split(label).nth(1).unwrap_or_default();
    let number = digits.split(|it: char| !it.is_ascii_digit()).next();
    (number.and_then(|number| number.parse().ok()))
        .unwrap_or_else(|| panic!("no number after {label:?} in {text:?}"))
}
