//! The loads.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::net::UnixStream;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use serde_json::{Value, json};

use super::arena::Arena;
use crate::{Reply, Server, wait_until};

/// Its name, and what the hostile caller does.
pub type Load = (&'static str, fn(&Arena));

pub const LOADS: [Load; 13] = [
    ("nested PDFs, huge tables", expanding_files),
    ("2 million headings", headings),
    ("abandoned searches", abandoned_searches),
    ("reopened tags, a far cell", quadratic_shapes),
    ("stalled downloads", stalled_downloads),
    ("16,000 robots.txt rules", long_robots_txt),
    ("a title of 20 MB", long_title),
    ("long domain lists", domain_lists),
    ("2,048 calls to a slow site", queued_calls),
    ("huge texts", huge_texts),
    ("8,192 idle connections", idle_connections),
    ("31 sites, 32 calls each", many_sites),
    ("SIGHUP", hangups),
];

fn calls(arena: &Arena, path: &str, count: usize) -> Vec<Value> {
    let call = |number| json!({ "url": arena.site.http(&format!("{path}?{number}")) });
    (0..count).map(call).collect()
}

fn search(arena: &Arena, path: &str) -> Value {
    json!({ "url": arena.site.http(path), "find": "a words" })
}

fn expanding_files(arena: &Arena) {
    arena.all([calls(arena, "/nested-pdf", 5), calls(arena, "/table", 6)].concat());
}

fn headings(arena: &Arena) {
    arena.all(vec![search(arena, "/headings"); 4]);
}

fn abandoned_searches(arena: &Arena) {
    for round in 0..8 {
        let _calls: Vec<_> = (0..8)
            .map(|_| arena.begin(&search(arena, "/huge-text")))
            .collect();
        std::thread::sleep(Duration::from_millis(60 * round));
    }
}

fn quadratic_shapes(arena: &Arena) {
    for response in arena.all(
        ["/class", "/style", "/far-cell"]
            .map(|path| calls(arena, path, 2))
            .concat(),
    ) {
        assert!(
            response.json()["total_length"].as_u64() < Some(100_000),
            "{response:.300?}"
        );
    }
}

fn stalled_downloads(arena: &Arena) {
    let before = arena.stalled.load(SeqCst);
    let _calls: Vec<_> = calls(arena, "/stall-after-40", 2)
        .iter()
        .map(|call| arena.begin(call))
        .collect();
    // Beside other loads, the calls may be turned away or still be waiting.
    for _ in 0..10 {
        if arena.stalled.load(SeqCst) < before + 2 {
            std::thread::sleep(Duration::from_millis(200));
        }
    }
    arena.hold();
}

fn long_robots_txt(arena: &Arena) {
    let rules: String = (0..16_000)
        .map(|rule| format!("Disallow: /*a*a*b{rule}\n"))
        .collect();
    let site = Server::builder()
        .scripts_robots()
        .start(move |request| match &*request.path {
            "/robots.txt" => Reply::text(format!("User-agent: *\n{rules}")),
            _ => Reply::text("A small page"),
        });
    arena.all(
        (0..16)
            .map(|number| json!({ "url": site.http(&format!("/{}{number}", "a".repeat(8000))) })),
    );
}

fn long_title(arena: &Arena) {
    for response in arena.all(calls(arena, "/title", 2)) {
        assert!(
            response.body.len() < 20_000,
            "{} bytes",
            response.body.len()
        );
    }
}

fn domain_lists(arena: &Arena) {
    let list: Vec<_> = (0..15_000)
        .map(|number| format!("d{number}.test"))
        .collect();
    let list = json!(list).to_string();
    let args = json!({
        "url": arena.site.http("/small"), "max_length": 9, "start_index": 0,
        "raw": false, "find": null, "outline": false, "full_page": false,
    });
    for number in 0..200 {
        let restrictions = format!(
            r#"{{"block_domains": ["own{number}.test", {}}}"#,
            &list[1..]
        );
        let body = format!(
            r#"{{"args": {args}, "user_initiated": false, "restrictions": {restrictions}}}"#
        );
        let (mut socket, mut reply) = (
            UnixStream::connect(arena.socket()).expect("the socket"),
            String::new(),
        );
        // A call that is turned away may be cut off before it is all sent.
        let sent = write!(
            socket,
            "POST /v1/call HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        if sent
            .and_then(|()| socket.read_to_string(&mut reply))
            .is_ok()
        {
            assert!(
                ["A small", "overloaded", "timeout"]
                    .iter()
                    .any(|words| reply.contains(words)),
                "{reply}"
            );
        }
    }
}

fn queued_calls(arena: &Arena) {
    let before = arena.stalled.load(SeqCst);
    let _calls: Vec<_> = calls(arena, "/stall", 2048)
        .iter()
        .map(|call| arena.begin(call))
        .collect();
    wait_until("the site is busy", || {
        arena.stalled.load(SeqCst) >= before + 16
    });
    arena.hold();
}

fn huge_texts(arena: &Arena) {
    arena.all(calls(arena, "/huge-text", 6));
}

fn idle_connections(arena: &Arena) {
    let _idle: Vec<_> = (0..8192)
        .map(|_| TcpStream::connect(arena.api()).expect("connecting"))
        .collect();
    arena.hold();
}

fn many_sites(arena: &Arena) {
    let slow = |_: &_| {
        std::thread::sleep(Duration::from_millis(50));
        Reply::text("A small page")
    };
    let sites: Vec<_> = (0..31).map(|_| Server::start(slow)).collect();
    for site in &sites {
        arena.all((0..32).map(|number| json!({ "url": site.http(&format!("/{number}")) })));
    }
    arena.hold();
}

fn hangups(arena: &Arena) {
    for _ in 0..50 {
        arena.hang_up();
        std::thread::sleep(Duration::from_millis(20));
    }
}
