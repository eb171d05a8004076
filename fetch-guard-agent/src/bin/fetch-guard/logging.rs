//! The log on standard error: short lines for a person, JSON for a server.
//!
//! tracing-appender does not serve here. It bounds lines and not bytes, and a queue for as many
//! lines as ours holds takes 0.6 MiB while it is empty.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const MAX_QUEUED_BYTES: usize = 4 << 20;
/// Lines that come this close together share a write.
const GATHERING: Duration = Duration::from_millis(5);

static IN_BACKGROUND: AtomicBool = AtomicBool::new(false);
static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    bytes: Vec::new(),
    lost: 0,
    busy: false,
});
static CHANGED: Condvar = Condvar::new();

struct Queue {
    bytes: Vec<u8>,
    lost: u64,
    /// The writer is awake, and will look again before it sleeps.
    busy: bool,
}

/// Only our own targets: libraries log URLs and headers, credentials among them.
fn ours(level: Level, query_values: bool) -> Targets {
    let targets = Targets::new()
        .with_targets(["audit", "kernel", "fetch_guard"].map(|target| (target, level)));
    targets.with_targets(query_values.then_some((fetch_guard_egress::QUERY_VALUES, Level::TRACE)))
}

/// Warnings, and with `verbose` the audit line too.
pub fn for_a_person(verbose: bool, query_values: bool) {
    let format = tracing_subscriber::fmt::layer()
        .without_time()
        .with_writer(io::stderr);
    tracing_subscriber::registry()
        .with(format)
        .with(ours(
            if verbose { Level::INFO } else { Level::WARN },
            query_values,
        ))
        .init();
}

pub fn for_a_server(query_values: bool) {
    let format = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_current_span(false)
        .with_span_list(false);
    tracing_subscriber::registry()
        .with(format.with_writer(|| Log))
        .with(ours(Level::INFO, query_values))
        .init();
}

/// From now on a thread writes the log, so a reader that stalls cannot stall calls. Call it after
/// the guard's fork.
pub fn move_to_background() {
    IN_BACKGROUND.store(true, Ordering::Relaxed);
    std::thread::spawn(|| {
        loop {
            let mut queue = QUEUE.lock().expect("no update panics");
            if queue.bytes.is_empty() {
                queue.busy = false;
                CHANGED.notify_all();
                queue = CHANGED
                    .wait_while(queue, |queue| queue.bytes.is_empty())
                    .expect("no update panics");
            }
            let (bytes, lost) = (
                std::mem::take(&mut queue.bytes),
                std::mem::take(&mut queue.lost),
            );
            drop(queue);
            write_whole_lines(&bytes);
            if lost > 0 {
                tracing::error!(
                    lost,
                    "log lines were lost, because standard error was not read"
                );
            }
            std::thread::sleep(GATHERING);
        }
    });
}

/// The supervisor writes to the same pipe, and only a short write is sure to arrive in one piece.
fn write_whole_lines(mut bytes: &[u8]) {
    while !bytes.is_empty() {
        let short = &bytes[..bytes.len().min(libc::PIPE_BUF)];
        let (lines, rest) = bytes.split_at(
            short
                .iter()
                .rposition(|&byte| byte == b'\n')
                .map_or(short.len(), |last| last + 1),
        );
        let _ = io::stderr().write_all(lines);
        bytes = rest;
    }
}

/// Waits, though not for ever, until the queued lines are out.
pub fn flush() {
    let queue = QUEUE.lock().expect("no update panics");
    drop(CHANGED.wait_timeout_while(queue, Duration::from_secs(5), |queue| queue.busy));
}

/// Takes one whole line with each write.
struct Log;

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if !IN_BACKGROUND.load(Ordering::Relaxed) {
            return io::stderr().write(line);
        }
        let mut queue = QUEUE.lock().expect("no update panics");
        match queue.bytes.len() < MAX_QUEUED_BYTES {
            true => queue.bytes.extend_from_slice(line),
            false => queue.lost += 1,
        }
        if !std::mem::replace(&mut queue.busy, true) {
            CHANGED.notify_all();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
