//! Each kind of unbounded work, through each interface, while ordinary calls go on.

use std::io::{Read, sink};
use std::sync::Mutex;
use std::thread::scope;
use std::time::Duration;

use fetch_guard_tests::mcp::Mcp;
use fetch_guard_tests::service::{Connection, exchange};
use fetch_guard_tests::*;

use crate::hostile::{self, HUGE, ORDINARY};
use crate::*;

/// Long enough for the other cases on a busy machine.
const TIMEOUT: [&str; 2] = ["--timeout", "15"];

/// A path, the text that it may give, and the errors that it may give.
const CASES: [(&str, Option<&str>, &[&str]); 13] = [
    ("/declared", None, &["too_large"]),
    ("/chunked", None, &["too_large"]),
    ("/gzip", None, &["too_large"]),
    ("/gzip-twice", None, &["too_large"]),
    ("/brotli", None, &["too_large"]),
    ("/zstd", None, &["too_large"]),
    ("/endless-headers", None, &["bad_response"]),
    ("/deep-html", Some("The bottom"), &[]),
    ("/wide-cell", Some("The cell"), &[]),
    (
        "/deep-pdf",
        Some("The bottom"),
        &["extraction_failed", "PDF"],
    ),
    ("/zip-bomb", None, &["extraction_failed", "DOCX"]),
    ("/drip", None, &["timeout"]),
    ("/slow-headers", None, &["timeout"]),
];

/// Runs `abuse`, and `ordinary` again and again beside it and once after.
fn beside(ordinary: impl Fn(), abuse: impl FnOnce() + Send) {
    scope(|threads| {
        let abuse = threads.spawn(abuse);
        while !abuse.is_finished() {
            ordinary();
            std::thread::sleep(Duration::from_millis(100));
        }
    });
    ordinary();
}

fn withstands(fetch: impl Fn(&str) -> Answer + Sync) {
    let (site, barred) = (hostile::site(), hostile::site_with_long_robots_txt());
    let check =
        |&(path, text, errors): &(&str, Option<&str>, &[&str])| match fetch(&site.http(path)) {
            Ok(got) => assert!(
                text.is_some_and(|text| got.contains(text)),
                "{path}: {got:.200}"
            ),
            Err(got) => assert!(
                errors.iter().any(|error| got.contains(error)),
                "{path}: {got}"
            ),
        };
    let ordinary = || {
        assert_eq!(
            fetch(&site.http("/")).as_deref().map(str::trim),
            Ok(ORDINARY)
        )
    };
    beside(ordinary, || {
        scope(|threads| {
            let (slow, quick): (Vec<_>, Vec<_>) = CASES
                .iter()
                .partition(|(.., errors)| *errors == ["timeout"]);
            for case in slow {
                threads.spawn(move || check(case));
            }
            quick.into_iter().for_each(check);
            assert_eq!(fetch(&barred.http("/barred")), Err("robots_denied".into()));
        });
    });
}

#[test]
fn through_the_command_line() {
    withstands(|url| {
        let outcome = capped(&["fetch", "--json", url]).args(TIMEOUT).finish();
        assert!(outcome.stderr.len() < 1000, "{outcome}");
        from_json(&outcome.json())
    });
}

#[test]
fn through_mcp() {
    let mcp = Mutex::new(Mcp::connect(capped(&["mcp"]).args(TIMEOUT)));
    withstands(|url| {
        let id = mcp.lock().unwrap().begin(arguments(url));
        // Pings bring in what has arrived, so that no thread waits while it holds the client.
        wait_until("the call ends", || {
            let mut mcp = mcp.lock().unwrap();
            mcp.request("ping", json!({}));
            mcp.passed_over.iter().any(|message| message["id"] == id)
        });
        let result = mcp.lock().unwrap().result(id);
        assert!(!result.is_error || result.text.len() < 1000, "{result:?}");
        from_tool(&result)
    });
}

#[test]
fn through_rest() {
    let service = capped_service(&TIMEOUT);
    let api = service.api;
    withstands(|url| by_rest(api, url));
}

/// The proxy parses no body and sets no limit on one. It must only not hold them.
#[test]
fn through_the_proxy() {
    let (site, service) = (
        hostile::site(),
        capped_service(&["--proxy-idle-timeout", "3"]),
    );
    let proxy = service.proxy;
    let get = |path| {
        let mut connection = Connection::to(proxy);
        connection.send(format!(
            "GET {} HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n",
            site.http(path)
        ));
        let status = connection.head().status;
        (
            status,
            std::io::copy(&mut connection.0.by_ref(), &mut sink()).unwrap_or_default() as usize,
        )
    };
    let ordinary = || {
        assert!(
            exchange(proxy, &format!("GET {}", site.http("/")), &[], "")
                .is(200)
                .body
                .contains(ORDINARY)
        )
    };
    beside(ordinary, || {
        assert_eq!(get("/declared"), (200, HUGE));
        let chunked = get("/chunked");
        assert!(matches!(chunked, (200, HUGE..)), "{chunked:?}");
        for path in [
            "/gzip",
            "/gzip-twice",
            "/brotli",
            "/zstd",
            "/deep-html",
            "/wide-cell",
            "/deep-pdf",
            "/zip-bomb",
        ] {
            assert!(matches!(get(path), (200, 1..4_000_000)), "{path}");
        }
        assert_eq!(
            [get("/endless-headers").0, get("/slow-headers").0],
            [502, 504]
        );
        assert!(matches!(get("/drip"), (200, ..10)));
    });
    assert!(footprint::memory(footprint::worker(&service), "VmHWM") < 64);
}

#[test]
fn many_large_bodies_stay_within_the_budget() {
    /// As the docs state: 128 MiB of bodies, and two that may go on to the limit.
    const BUDGET: u64 = 256;
    /// The program itself, and its connections' buffers.
    const REST: u64 = 64;
    let (site, service) = (hostile::site(), capped_service(&["--timeout", "80"]));
    let api = service.api;
    let ordinary = || {
        assert_eq!(
            by_rest(api, &site.http("/")).as_deref().map(str::trim),
            Ok(ORDINARY)
        )
    };
    beside(ordinary, || {
        scope(|threads| {
            for number in 0..24 {
                let url = site.http(&format!("/chunked?{number}"));
                threads.spawn(move || assert_eq!(by_rest(api, &url), Err("too_large".into())));
            }
        });
    });
    let peak = footprint::memory(footprint::worker(&service), "VmHWM");
    assert!(peak <= BUDGET + REST, "{peak} MiB");
}

#[test]
fn downloads_that_wait_for_memory_do_not_block_their_http2_connection() {
    let name = format!("large{}.bin", hosts::next_number("file"));
    let file = std::fs::File::create(format!("{}/{name}", layout::WWW)).unwrap();
    file.set_len(30 << 20).unwrap();
    let service = capped_service(&["--timeout", "40"]);
    let api = service.api;
    let fetch = |path: &str| by_rest(api, &format!("https://{}/{path}", layout::DOCS));
    // It opens the one connection that the others share.
    fetch("python/").unwrap();
    scope(|threads| {
        for number in 0..16 {
            let path = format!("{name}?{number}");
            threads.spawn(move || assert_eq!(fetch(&path), Err("unsupported_type".into())));
        }
    });
}
