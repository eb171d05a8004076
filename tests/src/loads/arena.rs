//! A service in 1 GiB and 2 CPUs, its two callers, and the site that they share.

use std::fs;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::files::{far_cell_ods, gzip, gzip_of_repeats, nested_pdf};
use super::kinds::Load;
use crate::hosts::next_number;
use crate::process::wrapped;
use crate::service::{Connection, Response, exchange, post};
use crate::wait::PATIENCE;
use crate::{Limits, Reply, Server, Service, fetch_guard, layout, scratch, wait_until};

const POLICY: &str = "[callers.quiet]\ntoken_file = 'quiet'\n[callers.hostile]\ntoken_file = 'hostile'\nusers = [0]\n";
/// A real page, which nginx serves.
const PAGE: &str = "python/library/bisect.html";

pub struct Arena {
    service: Service,
    pub limits: Limits,
    files: TempDir,
    pub(super) site: Server,
    /// How many requests the site is holding, or has held.
    pub(super) stalled: Arc<AtomicUsize>,
    quiet_calls: AtomicUsize,
}

impl Arena {
    /// The service may open up to `descriptors` files, or as many as we may.
    pub fn start(descriptors: u64) -> Self {
        let maximum = getrlimit(Resource::Nofile).maximum;
        setrlimit(
            Resource::Nofile,
            Rlimit {
                current: maximum,
                maximum,
            },
        )
        .expect("more descriptors");
        let (files, limits) = (scratch(), Limits::new(1 << 30, 2).expect("limits"));
        for (name, text) in [
            ("policy", POLICY),
            ("quiet", "quiet"),
            ("hostile", "hostile"),
        ] {
            fs::write(files.path().join(name), text).expect("writing the policy");
        }
        let mut serve = fetch_guard([
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--proxy-listen",
            "127.0.0.1:0",
            "--timeout",
            "120",
        ]);
        serve
            .arg("--policy")
            .arg(files.path().join("policy"))
            .arg("--socket")
            .arg(files.path().join("socket"));
        let serve = wrapped(
            &[
                "prlimit",
                &format!("--nofile={}", descriptors.min(maximum.unwrap_or(u64::MAX))),
            ],
            &serve,
        );
        let stalled = Arc::<AtomicUsize>::default();
        Self {
            site: site(stalled.clone()),
            service: Service::of(&limits.around(&serve)),
            limits,
            files,
            stalled,
            quiet_calls: 0.into(),
        }
    }

    /// Runs `loads` at once. Meanwhile the quiet caller reads, and each of its pages must arrive.
    /// Returns the seconds that each small page took.
    pub fn run(&self, loads: &[Load]) -> Vec<f64> {
        let read = self.site.http(&format!("/small?{}", next_number("page")));
        self.quietly(json!({ "url": read, "max_length": 2 }));
        std::thread::scope(|threads| {
            let running: Vec<_> = loads
                .iter()
                .map(|(_, load)| threads.spawn(|| load(self)))
                .collect();
            let mut times = Vec::new();
            while times.len() < 200 || running.iter().any(|load| !load.is_finished()) {
                let number = self.quiet_calls.fetch_add(1, SeqCst);
                let started = Instant::now();
                let page = self
                    .quietly(json!({ "url": format!("https://{}/{PAGE}?{number}", layout::DOCS) }));
                times.push(started.elapsed().as_secs_f64());
                assert!(page["content"].to_string().contains("bisection"), "{page}");
                if number.is_multiple_of(50) {
                    let large = self.quietly(json!({ "url": self.site.http("/two-megabytes") }));
                    assert_eq!(large["total_length"], 2_000_000);
                    let next = self.quietly(json!({ "url": read, "start_index": 2 }));
                    assert_eq!(next["notes"], json!([]), "its snapshot is gone");
                    exchange(self.api(), "GET /readyz", &[], "").is(200);
                }
                std::thread::sleep(Duration::from_millis(2));
            }
            times
        })
    }

    #[track_caller]
    fn quietly(&self, arguments: Value) -> Value {
        post(
            self.api(),
            "/v1/fetch",
            &[("Authorization", "Bearer quiet")],
            &arguments,
        )
        .is(200)
        .json()
    }

    /// Keeps a load in place while the quiet caller makes its calls of every kind.
    pub(super) fn hold(&self) {
        let start = self.quiet_calls.load(SeqCst);
        wait_until("the quiet caller has gone on", || {
            self.quiet_calls.load(SeqCst) > start + 101
        });
    }

    pub(super) fn api(&self) -> SocketAddr {
        self.service.api
    }

    pub(super) fn socket(&self) -> std::path::PathBuf {
        self.files.path().join("socket")
    }

    pub(super) fn hang_up(&self) {
        self.service.process.signal(Signal::HUP);
    }

    /// Starts a call of the hostile caller's. Dropping the connection ends it.
    pub(super) fn begin(&self, arguments: &Value) -> Connection {
        let (mut connection, body) = (Connection::to(self.api()), arguments.to_string());
        let head = "POST /v1/fetch HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer hostile";
        connection.send(format!(
            "{head}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ));
        connection
    }

    /// Makes the hostile caller's calls at once. Each must end in its text or in an error that names a limit.
    pub(super) fn all(&self, calls: impl IntoIterator<Item = Value>) -> Vec<Response> {
        let calls: Vec<_> = calls
            .into_iter()
            .map(|arguments| self.begin(&arguments))
            .collect();
        let responses: Vec<_> = calls.into_iter().map(|mut call| call.response()).collect();
        for response in responses.iter().filter(|response| response.status != 200) {
            let kind = response.json()["error"]["kind"].clone();
            if kind == "timeout" {
                eprintln!("{:.300}", response.body);
            }
            let limits = [
                "overloaded",
                "too_large",
                "timeout",
                "extraction_failed",
                "no_text",
            ];
            assert!(
                limits.iter().any(|limit| kind == *limit) && !response.body.contains("killed"),
                "{response:?}"
            );
        }
        responses
    }
}

fn site(stalled: Arc<AtomicUsize>) -> Server {
    type Gzipped = (&'static str, &'static str, Vec<u8>);
    static GZIPPED: LazyLock<Vec<Gzipped>> = LazyLock::new(|| {
        let reopened = |attribute| {
            format!(
                "<p><b {attribute}='{}'>x{}",
                "c ".repeat(12_000),
                "<p>y".repeat(6000)
            )
        };
        vec![
            ("/nested-pdf", "text/html", gzip(&nested_pdf())),
            (
                "/table",
                "text/html",
                gzip_of_repeats("<table>", "<tr><td>a<td>b<td>c<td>d", 40),
            ),
            (
                "/headings",
                "text/markdown",
                gzip_of_repeats("", "# a\n", 8),
            ),
            (
                "/title",
                "text/markdown",
                gzip_of_repeats("# ", "word ", 20),
            ),
            (
                "/huge-text",
                "text/plain",
                gzip_of_repeats("", "some words\n", 40),
            ),
            ("/class", "text/html", gzip(reopened("class").as_bytes())),
            ("/style", "text/html", gzip(reopened("style").as_bytes())),
            (
                "/far-cell",
                "application/octet-stream",
                gzip(&far_cell_ods()),
            ),
        ]
    });
    let gzipped = &*GZIPPED;
    Server::start(move |request| {
        let stall = |mebibytes: usize| {
            let stalled = stalled.clone();
            Reply::stream(move |out| {
                out.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n")?;
                let sent = (0..mebibytes).try_for_each(|_| out.write_all(&[b'x'; 1 << 20]));
                stalled.fetch_add(1, SeqCst);
                sent?;
                // A byte now and then shows when the client has gone.
                (0..PATIENCE.as_secs() * 4).try_for_each(|_| {
                    std::thread::sleep(Duration::from_millis(250));
                    out.write_all(b"x")
                })
            })
        };
        let path = request.path.split('?').next().unwrap_or_default();
        match (path, gzipped.iter().find(|(name, ..)| *name == path)) {
            (_, Some((_, kind, body))) => {
                Reply::ok(kind, body.clone()).header("Content-Encoding", "gzip")
            }
            ("/two-megabytes", _) => Reply::text("x".repeat(2_000_000)),
            ("/stall", _) => stall(0),
            ("/stall-after-40", _) => stall(40),
            _ => Reply::text("A small page"),
        }
    })
}
