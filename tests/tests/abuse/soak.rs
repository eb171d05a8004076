//! Mixed calls while parsers are killed, DNS fails and flips, connections break and clients vanish.
//! Two callers make them, beside a third that is hostile, and the policy is reloaded every second.
//!
//! `SOAK_CALLS` and `SOAK_SEED` make it longer, or different.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fastrand::Rng;
use fetch_guard_tests::service::{Connection, Service, exchange};
use fetch_guard_tests::*;
use rustix::process::Signal;
use tempfile::TempDir;

use crate::footprint::{self, Footprint};
use crate::*;

const CLIENTS: u64 = 8;
const TOKENS: [&str; 2] = ["Bearer first", "Bearer second"];
const HOSTILE: &str = "Bearer hostile";
/// Few enough that their snapshots come to little, so growth would be a leak.
const PAGES: usize = 40;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a number"))
}

fn text_of(page: usize) -> String {
    format!(
        "Page {page} begins.{} Page {page} ends.",
        " Some words of an article.".repeat(page * page)
    )
}

fn reply(path: &str) -> Reply {
    let (kind, page) = path[1..].split_once('/').unwrap();
    let html = format!("<p>{}</p>", text_of(page.parse().unwrap()));
    let (head, half) = (
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n",
        &html[..html.len() / 2],
    );
    match kind {
        "short" => Reply::raw(format!(
            "{head}Content-Length: {}\r\n\r\n{half}",
            html.len()
        )),
        "unfinished" => Reply::raw(format!(
            "{head}Transfer-Encoding: chunked\r\n\r\n{:x}\r\n{half}\r\n",
            half.len()
        )),
        "half-gzip" => {
            let whole = hostile::gzip(html.as_bytes());
            Reply::html(&whole[..whole.len() / 2]).header("Content-Encoding", "gzip")
        }
        "slow" => Reply::stream(move |out| {
            write!(out, "{head}\r\n")?;
            std::thread::sleep(Duration::from_millis(50));
            out.write_all(html.as_bytes())
        }),
        "last" => Reply::html(html).header("Connection", "close"),
        _ => Reply::html(html),
    }
}

/// Sends half of a body whose end only the connection's close would mark, and then resets.
fn start_resetter() -> SocketAddr {
    let listener = on_servers(|| TcpListener::bind((Host::fresh().public_v4, 80))).unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            if head.first().is_some_and(|line| line.contains("robots.txt")) {
                let _ = stream.write_all(b"HTTP/1.1 404 None\r\nConnection: close\r\n\r\n");
                continue;
            }
            let _ = stream
                .write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\nThe first half");
            let _ = rustix::net::sockopt::set_socket_linger(&stream, Some(Duration::ZERO));
        }
    });
    address
}

struct World {
    api: SocketAddr,
    proxy: SocketAddr,
    site: Server,
    redirector: Server,
    resetter: SocketAddr,
    /// Resolves to the site, to a canary, or not at all.
    flipping: String,
    hostile: Server,
    policy: TempDir,
}

impl World {
    /// Makes one call, checks it, and says how it went.
    fn call(&self, rng: &mut Rng) -> String {
        let (page, token) = (rng.usize(..PAGES), TOKENS[rng.usize(..2)]);
        let at = |kind: &str| self.site.http(&format!("/{kind}/{page}"));
        const CUT: &[&str] = &["incomplete_body", "connection_failed", "extraction_failed"];
        let (url, may_succeed, errors): (_, _, &[&str]) = match rng.u8(..100) {
            0..3 => return self.vanish(token, &at("slow"), rng),
            3..7 => (at("short"), false, CUT),
            7..11 => (at("unfinished"), false, CUT),
            11..14 => (at("half-gzip"), false, CUT),
            14..17 => (format!("http://{}/{page}", self.resetter), false, CUT),
            17..20 => (self.redirector.http("/"), false, &["blocked_address"]),
            20..24 => (
                format!("http://{}/page/{page}", self.flipping),
                true,
                &[
                    "blocked_address",
                    "dns_failed",
                    "unresolvable",
                    "extraction_failed",
                ],
            ),
            24..34 => (
                self.site.https(&format!("/page/{page}")),
                true,
                &["extraction_failed"],
            ),
            _ => (at("page"), true, &["extraction_failed"]),
        };
        let answer = match rng.u8(..5) {
            0 if may_succeed && url.starts_with("http:") => self.by_proxy(token, &url),
            0..3 => by_rest_with(token, self.api, &url),
            _ => by_mcp_over_http(token, self.api, &url),
        };
        match &answer {
            Ok(text) => assert!(
                may_succeed && text.trim() == text_of(page),
                "{url}: {text:.200}"
            ),
            Err(kind) => assert!(errors.contains(&kind.as_str()), "{url}: {kind}"),
        }
        answer.map_or_else(|kind| kind, |_| "right".into())
    }

    fn by_proxy(&self, token: &str, url: &str) -> Answer {
        let response = exchange(
            self.proxy,
            &format!("GET {url}"),
            &[("Proxy-Authorization", token)],
            "",
        );
        match response
            .body
            .strip_prefix("<p>")
            .and_then(|body| body.strip_suffix("</p>"))
        {
            Some(text) => Ok(text.into()),
            None => from_json(&response.json()),
        }
    }

    fn vanish(&self, token: &str, url: &str, rng: &mut Rng) -> String {
        let body = arguments(url).to_string();
        let (to, request) = match rng.bool() {
            true => (
                self.proxy,
                format!("GET {url} HTTP/1.1\r\nHost: a\r\nProxy-Authorization: {token}\r\n\r\n"),
            ),
            false => (
                self.api,
                format!(
                    "POST /v1/fetch HTTP/1.1\r\nHost: localhost\r\nAuthorization: {token}\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                ),
            ),
        };
        let mut connection = Connection::to(to);
        connection.send(&request[..request.len() - rng.usize(..2) * 5]);
        std::thread::sleep(Duration::from_millis(rng.u64(..5)));
        "vanished".into()
    }

    /// Has the site close each connection that the service keeps.
    fn close_kept_connections(&self, token: &str) {
        let _ = by_rest_with(token, self.api, &self.redirector.http("/"));
        let _ = by_rest_with(token, self.api, &self.hostile.http("/endless-headers"));
        for url in [
            self.site.http("/last/0"),
            self.site.https("/last/0"),
            format!("http://{}/last/0", self.flipping),
        ] {
            let _ = by_rest_with(token, self.api, &url);
            let _ = self.by_proxy(token, &url.replace("https:", "http:"));
        }
    }
}

/// Each version differs by a rule that bars none of the calls. Returns the file's path.
fn write_policy(folder: &TempDir, version: u16) -> String {
    let mut text = format!("[default]\nblock_domains = ['version{version}.test']\n");
    for name in ["first", "second", "hostile"] {
        text += &format!("[callers.{name}]\ntoken_file = '{name}'\n");
        std::fs::write(folder.path().join(name), name).unwrap();
    }
    let path = folder.path().join("policy.toml");
    std::fs::write(&path, text).unwrap();
    path.display().to_string()
}

fn soak(world: &World, service: &Service, calls: u64, seed: u64) -> BTreeMap<String, u64> {
    let tally = &Mutex::new(BTreeMap::new());
    std::thread::scope(|threads| {
        let client = |client| {
            threads.spawn(move || {
                let mut rng = Rng::with_seed(seed * CLIENTS + client);
                for outcome in (0..calls / CLIENTS).map(|_| world.call(&mut rng)) {
                    *tally.lock().unwrap().entry(outcome).or_default() += 1;
                }
            })
        };
        let clients: Vec<_> = (0..CLIENTS).map(client).collect();
        let (mut rng, mut reloaded) = (Rng::with_seed(seed), Instant::now());
        let mut hostile = threads.spawn(|| ());
        while !clients.iter().all(|client| client.is_finished()) {
            if hostile.is_finished() {
                let path = rng.choice(["/chunked", "/gzip-twice", "/zip-bomb", "/endless-headers"]);
                let url = world.hostile.http(path.unwrap());
                hostile = threads
                    .spawn(move || drop(by_rest_with(HOSTILE, world.api, &url).unwrap_err()));
            }
            if reloaded.elapsed() >= Duration::from_secs(1) {
                write_policy(&world.policy, rng.u16(..));
                service.process.signal(Signal::HUP);
                reloaded = Instant::now();
            }
            rng.choice(footprint::parsers(service))
                .into_iter()
                .for_each(cgroup::kill);
            std::thread::sleep(Duration::from_millis(rng.u64(..60)));
        }
    });
    std::mem::take(&mut tally.lock().unwrap())
}

#[test]
fn every_call_ends_rightly_and_nothing_leaks() {
    let (calls, seed) = (setting("SOAK_CALLS", 4000), setting("SOAK_SEED", 1));
    let site = Server::start(|request| reply(&request.path));
    let (public, private) = (site.host.public_v4, Host::fresh().private_v4);
    let canary = Canary::at((private, 80));
    let rng = Mutex::new(Rng::with_seed(seed));
    let dns = Dns::start(move |_| match rng.lock().unwrap().u8(..10) {
        0 => dns::Answer::Failure,
        1..4 => dns::Answer::Addresses(vec![private.into()]),
        _ => dns::Answer::Addresses(vec![public.into()]),
    });
    let policy = scratch();
    let service = capped_service(&["--policy", &write_policy(&policy, 0)]);
    let world = World {
        api: service.api,
        proxy: service.proxy,
        site,
        redirector: Server::start(move |_| {
            Reply::redirect(&format!("http://{private}/")).header("Connection", "close")
        }),
        resetter: start_resetter(),
        flipping: dns.name("flipping"),
        hostile: hostile::site(),
        policy,
    };
    let (worker, before) = (footprint::worker(&service), Footprint::at_rest(&service));

    // Memory counts from when the caches and the allocator are warm.
    soak(&world, &service, 800, seed + 1);
    let warm = footprint::memory(worker, "RssAnon");
    let tally = soak(&world, &service, calls, seed);
    let end = footprint::memory(worker, "RssAnon");
    println!("{calls} calls: {tally:?}; the worker held {warm} MiB warm and {end} MiB at the end");

    assert!(
        tally["right"] > calls / 2 && tally["incomplete_body"] > 0 && tally["blocked_address"] > 0,
        "{tally:?}"
    );
    assert!(end <= warm + 24, "{warm} MiB grew to {end}");
    let mut after = None;
    for _ in 0..4 {
        (0..40).for_each(|round| world.close_kept_connections(TOKENS[round % 2]));
        if *after.insert(Footprint::at_rest(&service)) == before {
            break;
        }
    }
    assert_eq!(after, Some(before));
    // The rest of the snapshots, and pages that are only partly free, stay.
    wait_until("the free heap is given back", || {
        footprint::memory(worker, "RssAnon") <= warm + 12
    });
    println!(
        "at rest it holds {} MiB",
        footprint::memory(worker, "RssAnon")
    );
    canary.assert_untouched();

    // The control: without the guard, the redirect reaches the canary.
    command("curl")
        .args(["-L", &world.redirector.http("/")])
        .finish()
        .prints(canary::SECRET);
}
