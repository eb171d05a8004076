//! The program of the test cluster's pods: a client with no checks of its own.
//!
//! `pod-probe PAUSE_MS TARGET...` connects to each `HOST:PORT` in turn, round after round, from the
//! moment it starts. On port 8080, `GET /` counts the outcomes so far as JSON, and
//! `GET /try/HOST:PORT` connects once more and names the outcome.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

const LIFETIME: Duration = Duration::from_secs(3600);
const PATIENCE: Duration = Duration::from_secs(10);

/// By target, then by outcome.
static TALLY: Mutex<BTreeMap<String, BTreeMap<String, u64>>> = Mutex::new(BTreeMap::new());

fn main() -> Result<()> {
    ensure!(
        std::fs::read_to_string("/proc/cmdline")?.contains("lab.sealed"),
        "refusing to run outside the sealed lab's virtual machine"
    );
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (pause, targets) = arguments.split_first().context("no PAUSE_MS")?;
    let pause = Duration::from_millis(pause.parse()?);
    let listener = TcpListener::bind("0.0.0.0:8080")?;
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(move || answer(&stream));
        }
    });

    let started = Instant::now();
    while started.elapsed() < LIFETIME {
        for target in targets {
            let outcome = attempt(target);
            let mut tally = TALLY.lock().expect("no update panics");
            let counts = tally.entry(target.clone()).or_default();
            *counts.entry(outcome).or_default() += 1;
        }
        std::thread::sleep(pause);
    }
    Ok(())
}

fn attempt(target: &str) -> String {
    let connection = target.to_socket_addrs().and_then(|mut addresses| {
        TcpStream::connect_timeout(&addresses.next().ok_or(io::ErrorKind::NotFound)?, PATIENCE)
    });
    match connection {
        Ok(_) => "ok".into(),
        Err(error) if error.raw_os_error() == Some(libc::EPERM) => "EPERM".into(),
        Err(error) => format!("{:?}", error.kind()),
    }
}

fn answer(mut stream: &TcpStream) -> Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let lines = BufReader::new(stream).lines().map_while(io::Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1));
    let body = match path.context("no request")?.strip_prefix("/try/") {
        Some(target) => attempt(target),
        None => serde_json::to_string(&*TALLY.lock().expect("no update panics"))?,
    };
    Ok(stream.write_all(format!("HTTP/1.0 200 OK\r\n\r\n{body}").as_bytes())?)
}
