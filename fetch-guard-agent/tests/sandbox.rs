//! A parser that misbehaves costs one job, and can open no socket and no file.
//!
//! The parser processes are copies of this program, so it has a `main` of its own.

use std::hint::black_box;
use std::time::Duration;

use fetch_guard_agent::{
    ErrorKind, ExtractError, Extracted, FetchError, Mode, ParserProgram, Parsers, Source,
};
use libtest_mimic::{Arguments, Trial};

/// What a parser that a page had taken over might do. The body is the order.
fn misbehave(source: Source<'_>, _: Mode) -> Result<Extracted, ExtractError> {
    let outcome = |result: std::io::Result<()>| {
        result.map_or_else(
            |error| format!("{:?}", error.raw_os_error()),
            |()| "done".into(),
        )
    };
    let text = match source.bytes {
        b"panic" => panic!("as ordered"),
        b"abort" => std::process::abort(),
        b"overflow" => recurse(0).to_string(),
        b"allocate" => black_box(vec![1_u8; 2 << 30]).len().to_string(),
        b"spin" => loop {
            black_box(());
        },
        b"print" => outcome(std::io::Write::write_all(
            &mut std::io::stdout(),
            b"\xff\xff\xff\xff\n",
        )),
        b"file" => outcome(std::fs::File::open("/dev/null").map(drop)),
        b"stat" => outcome(std::fs::metadata("/").map(drop)),
        b"inet socket" => outcome(tokio::net::TcpSocket::new_v4().map(drop)),
        b"unix socket" => outcome(std::os::unix::net::UnixDatagram::unbound().map(drop)),
        b"process" => outcome(std::process::Command::new("true").status().map(drop)),
        b"thread" => outcome(std::thread::Builder::new().spawn(|| ()).map(drop)),
        b"code" => outcome(map_code()),
        _ => "fine".into(),
    };
    Ok(Extracted {
        text,
        ..Extracted::default()
    })
}

#[allow(unsafe_code)]
fn map_code() -> std::io::Result<()> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: asks for a fresh page, and never touches it.
    match unsafe { libc::mmap(std::ptr::null_mut(), 1, libc::PROT_EXEC, flags, -1, 0) } {
        libc::MAP_FAILED => Err(std::io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX {
        0
    } else {
        black_box(recurse(depth + 1)) + 1
    }
}

fn source(order: &str) -> Source<'_> {
    Source {
        bytes: order.as_bytes(),
        ..Source::default()
    }
}

async fn order(parsers: &Parsers, order: &str) -> Result<String, FetchError> {
    Ok(parsers
        .extract(source(order), Mode::Main, "", usize::MAX)
        .await?
        .text)
}

async fn a_crash_costs_one_job(parsers: &Parsers) {
    for crash in ["panic", "abort", "overflow", "allocate"] {
        assert_eq!(
            order(parsers, crash).await.unwrap_err().kind,
            ErrorKind::ExtractionFailed,
            "{crash}"
        );
        assert_eq!(order(parsers, "behave").await.unwrap(), "fine");
    }
}

async fn a_spinning_parser_costs_one_job(parsers: &Parsers) {
    // More often than the pool has parsers for such jobs, so each must have been replaced.
    for _ in 0..20 {
        assert!(
            tokio::time::timeout(Duration::from_millis(50), order(parsers, "spin"))
                .await
                .is_err()
        );
    }
    assert_eq!(order(parsers, "behave").await.unwrap(), "fine");
}

async fn a_parser_opens_no_file_socket_or_process(parsers: &Parsers) {
    for attempt in [
        "file",
        "stat",
        "inet socket",
        "unix socket",
        "process",
        "thread",
        "code",
    ] {
        let outside = misbehave(source(attempt), Mode::Main).unwrap().text;
        assert_eq!(outside, "done", "the control for {attempt}");
        assert_eq!(
            order(parsers, attempt).await.unwrap(),
            format!("Some({})", libc::EPERM),
            "{attempt}"
        );
    }
}

async fn a_parser_that_prints_keeps_its_framing(parsers: &Parsers) {
    assert_eq!(order(parsers, "print").await.unwrap(), "done");
}

fn trial(
    name: &str,
    program: &ParserProgram,
    test: impl AsyncFnOnce(&Parsers) + Send + 'static,
) -> Trial {
    let program = program.clone();
    Trial::test(name, move || {
        tokio::runtime::Runtime::new()?.block_on(async { test(&Parsers::new(program)).await });
        Ok(())
    })
}

fn main() {
    let program = &ParserProgram::this_executable_with(misbehave);
    let trials = vec![
        trial("a_crash_costs_one_job", program, a_crash_costs_one_job),
        trial(
            "a_spinning_parser_costs_one_job",
            program,
            a_spinning_parser_costs_one_job,
        ),
        trial(
            "a_parser_opens_no_file_socket_or_process",
            program,
            a_parser_opens_no_file_socket_or_process,
        ),
        trial(
            "a_parser_that_prints_keeps_its_framing",
            program,
            a_parser_that_prints_keeps_its_framing,
        ),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
