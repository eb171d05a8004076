//! Every http(s) URL of web-platform-tests is dialled where it was checked, or not at all.

use std::collections::BTreeMap;
use std::net::{IpAddr, TcpListener};
use std::path::Path;

use anyhow::{Context, Result};
use fetch_guard_tests::dns::Answer;
use fetch_guard_tests::process::tool;
use fetch_guard_tests::*;
use serde_json::Value;

/// Returns the number of failures.
pub fn run(file: &Path) -> Result<usize> {
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(file)?)?;
    // Each URL, and the host and port that the standard finds in it.
    let mut urls = BTreeMap::new();
    for case in &cases {
        let text = |field: &str| case[field].as_str().unwrap_or_default();
        let default_port = match text("protocol") {
            "http:" => Some(80),
            "https:" => Some(443),
            _ => None,
        };
        let endpoint =
            default_port.map(|default| (text("hostname"), text("port").parse().unwrap_or(default)));
        let is_invalid_http = case["failure"] == true && text("input").starts_with("http");
        if case["base"].is_null() && (endpoint.is_some() || is_invalid_http)
            || is_invalid_http && text("input").contains("://")
        {
            urls.insert(text("input"), endpoint);
        }
        if endpoint.is_some() {
            urls.insert(text("href"), endpoint);
        }
    }
    // No argument can hold one.
    urls.retain(|url, _| !url.contains('\0'));

    let site = IpAddr::from(Host::fresh().public_v4);
    let dns = Dns::start(move |_| Answer::Addresses(vec![site]));
    let mut tally = BTreeMap::<_, usize>::new();
    for (url, endpoint) in &urls {
        let verdict = try_url(url, *endpoint, site, &dns).unwrap_or_else(|error| {
            println!("FAILED {url:?}: {error}");
            "failed"
        });
        *tally.entry(verdict).or_default() += 1;
    }
    println!("{} URLs: {tally:?}", urls.len());
    Ok(tally.get("failed").copied().unwrap_or_default())
}

fn try_url(
    url: &str,
    endpoint: Option<(&str, u16)>,
    site: IpAddr,
    dns: &Dns,
) -> Result<&'static str> {
    let nameserver = dns.address.ip().to_string();
    let earlier_queries = dns.queries().len();
    let fetch = || {
        fetch_guard([
            "fetch",
            "--json",
            "--user-initiated",
            "--timeout",
            "0.3",
            "--dns-server",
            &nameserver,
            "--",
            url,
        ])
        .finish()
    };
    let checked = fetch_guard(["check", "--json", "--dns-server", &nameserver, "--", url])
        .finish()
        .json();
    let Some(address) = checked["addresses"][0].as_str() else {
        let outcome = fetch();
        let kind = &outcome.json()["error"]["kind"];
        let stopped_early = ["invalid_url", "blocked_address", "unresolvable"]
            .iter()
            .any(|early| kind == early);
        anyhow::ensure!(
            stopped_early && !outcome.stderr.contains("kernel"),
            "{outcome}"
        );
        return Ok("refused");
    };

    let address: IpAddr = address.parse()?;
    let (host, port) = endpoint.context("the standard rejects it, and the check passed it")?;
    let literal = host.trim_matches(['[', ']']).parse::<IpAddr>().ok();
    anyhow::ensure!(
        address == literal.unwrap_or(site).to_canonical(),
        "checked as {address}, and its host is {host}"
    );
    if literal.is_some() {
        tool(command("ip").args([
            "-n",
            layout::SERVERS,
            "route",
            "replace",
            "local",
            &address.to_string(),
            "dev",
            "lo",
        ]))?;
    }
    let listener = on_servers(|| {
        let _ = std::fs::write("/proc/sys/net/ipv6/ip_nonlocal_bind", "1");
        TcpListener::bind((address, port))
    })?;
    listener.set_nonblocking(true)?;

    let outcome = fetch();
    let asked = dns.queries().split_off(earlier_queries);
    anyhow::ensure!(
        asked
            .iter()
            .all(|query| query.name == host.trim_end_matches('.')),
        "DNS was asked {asked:?}"
    );
    match outcome.json()["error"]["kind"].as_str() {
        _ if listener.accept().is_ok() => Ok("dialled where checked"),
        Some("invalid_url") => Ok("refused"),
        Some("connection_failed") if port == 0 => Ok("port 0"),
        _ => anyhow::bail!("nothing arrived at {address}: {outcome}"),
    }
}
