//! A parser that misbehaves costs one job, and can open no socket and no file.
//!
//! The parser processes are copies of this program, so it has a `main` of its own.

use std::hint::black_box;
use std::sync::Mutex;
use std::time::Duration;

use fetch_guard_egress::{Caller, ErrorKind, FetchError};
use fetch_guard_sandbox::{Allocator, Budget, Job, Pool, Profile, Program, serve_if_asked};
use libtest_mimic::{Arguments, Trial};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

static REMEMBERED: Mutex<String> = Mutex::new(String::new());

/// What a parser that a page had taken over might do.
fn misbehave(order: &str) -> String {
    let outcome = |result: std::io::Result<()>| {
        result.map_or_else(
            |error| format!("{:?}", error.raw_os_error()),
            |()| "done".into(),
        )
    };
    match order.as_bytes() {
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
        b"code" => outcome(map(libc::PROT_EXEC, libc::MAP_PRIVATE)),
        b"shared memory" => outcome(map(libc::PROT_WRITE, libc::MAP_SHARED)),
        // As a library would that gives up on a part which does not fit.
        b"try 200 MiB" => black_box(&mut Vec::<u8>::new())
            .try_reserve(200 << 20)
            .is_ok()
            .to_string(),
        b"remember" => std::mem::replace(&mut REMEMBERED.lock().unwrap(), "a secret".into()),
        _ => "fine".into(),
    }
}

#[allow(unsafe_code)]
fn map(protection: i32, sharing: i32) -> std::io::Result<()> {
    let flags = sharing | libc::MAP_ANONYMOUS;
    // SAFETY: asks for a fresh page, and never touches it.
    match unsafe { libc::mmap(std::ptr::null_mut(), 1, protection, flags, -1, 0) } {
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

async fn order_as(caller: &Caller, parsers: &Pool, order: &str) -> Result<String, FetchError> {
    let job = Job {
        caller,
        order,
        body: &[],
        is_slow: false,
        reclaim: &|| false,
    };
    Ok(parsers.run(job).await?.0)
}

async fn order(parsers: &Pool, order: &str) -> Result<String, FetchError> {
    order_as(&Caller::Local, parsers, order).await
}

async fn a_crash_costs_one_job(parsers: &Pool) {
    for crash in ["panic", "abort", "overflow", "allocate"] {
        assert_eq!(
            order(parsers, crash).await.unwrap_err().kind,
            ErrorKind::ExtractionFailed,
            "{crash}"
        );
        assert_eq!(order(parsers, "behave").await.unwrap(), "fine");
    }
}

async fn a_spinning_parser_costs_one_job(parsers: &Pool) {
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

async fn a_parser_opens_no_file_socket_or_process(parsers: &Pool) {
    for attempt in [
        "file",
        "stat",
        "inet socket",
        "unix socket",
        "process",
        "thread",
        "code",
        "shared memory",
    ] {
        let outside = misbehave(attempt);
        assert_eq!(outside, "done", "the control for {attempt}");
        assert_eq!(
            order(parsers, attempt).await.unwrap(),
            format!("Some({})", libc::EPERM),
            "{attempt}"
        );
    }
}

async fn a_parser_that_prints_keeps_its_framing(parsers: &Pool) {
    assert_eq!(order(parsers, "print").await.unwrap(), "done");
}

async fn a_job_that_needs_more_memory_gets_it_and_never_goes_on_without(parsers: &Pool) {
    assert_eq!(order(parsers, "try 200 MiB").await.unwrap(), "true");
    assert!(
        order(parsers, "allocate")
            .await
            .unwrap_err()
            .message
            .contains("MiB of memory")
    );
}

async fn a_parser_serves_one_caller(parsers: &Pool) {
    let recalled = async |user| {
        order_as(&Caller::User(user), parsers, "remember")
            .await
            .unwrap()
    };
    assert_eq!([recalled(1).await, recalled(2).await], ["", ""]);
    // The control. A busy machine may retire a process between two jobs.
    for _ in 0..100 {
        if recalled(1).await == "a secret" {
            return;
        }
    }
    panic!("no process served its caller twice");
}

async fn callers_that_spin_in_every_parser_give_way(parsers: &Pool) {
    let spin = async |user| {
        let caller = Caller::User(user);
        let one = || order_as(&caller, parsers, "spin");
        tokio::join!(one(), one(), one(), one(), one(), one(), one(), one())
    };
    tokio::select! {
        biased;
        _ = spin(1) => unreachable!(),
        _ = spin(2) => unreachable!(),
        answer = order_as(&Caller::User(3), parsers, "behave") => assert_eq!(answer.unwrap(), "fine"),
    }
}

fn trial(name: &str, test: impl AsyncFnOnce(&Pool) + Send + 'static) -> Trial {
    Trial::test(name, move || {
        let pool = || {
            Pool::new(
                Program::this_executable(),
                &Profile::PARSER,
                Budget::new(Some(1 << 30)),
            )
        };
        tokio::runtime::Runtime::new()?.block_on(async { test(&pool()).await });
        Ok(())
    })
}

macro_rules! trials {
    ($($test:ident,)*) => { vec![$(trial(stringify!($test), $test)),*] };
}

fn main() {
    serve_if_asked(
        &Profile::PARSER,
        || 0,
        |order: String, _| Ok(misbehave(&order)),
    );
    let trials = trials![
        a_crash_costs_one_job,
        a_spinning_parser_costs_one_job,
        a_parser_opens_no_file_socket_or_process,
        a_parser_that_prints_keeps_its_framing,
        a_job_that_needs_more_memory_gets_it_and_never_goes_on_without,
        a_parser_serves_one_caller,
        callers_that_spin_in_every_parser_give_way,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
