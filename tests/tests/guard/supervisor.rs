//! The supervisor keeps little privilege, and goes on with its work whatever becomes of its log.

use std::io::{BufRead, BufReader, Write};
use std::net::Ipv4Addr;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::process::{Pid, Signal, kill_process};

#[test]
fn with_a_full_log_it_still_follows_the_host_and_passes_signals() {
    let (_unread, mut log) = std::io::pipe().unwrap();
    fcntl_setfl(&log, OFlags::NONBLOCK).unwrap();
    while log.write(b"x").is_ok() {}
    fcntl_setfl(&log, OFlags::empty()).unwrap();

    let (home, run) = (Cgroup::create().unwrap(), probe::under_guard(&[]));
    let mut run = home
        .around(&run)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(log)
        .spawn()
        .unwrap();
    let (mut orders, mut answers) = (
        run.stdin.take().unwrap(),
        BufReader::new(run.stdout.take().unwrap()).lines(),
    );
    let mut ask = |order: String| {
        writeln!(orders, "{order}").unwrap();
        answers.next().unwrap().unwrap()
    };
    assert_eq!(ask(format!("route {PRIVATE_V4}:9")), "EPERM");

    let [high, low] = Host::fresh().number.to_be_bytes();
    let gained = Ipv4Addr::new(11, 251, high, low);
    assert_eq!(ask(format!("route {gained}:9")), "ok");
    command("ip")
        .args(["address", "add", &gained.to_string(), "dev", CLIENT_LINK])
        .finish()
        .succeeds();
    wait_until("the guard knows", || {
        ask(format!("route {gained}:9")) == "EPERM"
    });

    kill_process(Pid::from_child(&run), Signal::TERM).unwrap();
    wait_until("it has ended", || run.try_wait().unwrap().is_some());
    assert_eq!(run.wait().unwrap().signal(), Some(libc::SIGTERM));
}

#[test]
fn a_program_that_retries_gets_one_line_and_a_count() {
    let mut probe = Probe::guarded(&[]);
    let started = std::time::Instant::now();
    probe
        .process
        .send(format!("route {PRIVATE_V4}:9\n").repeat(2000));
    let log = probe.process.finish().succeeds().stderr;
    let windows = 1 + started.elapsed().as_secs() as usize / 10;
    assert!(log.lines().count() <= 2 * windows, "{log:.2000}");
    let dropped = log.lines().filter_map(|line| {
        line.split("dropped")
            .nth(1)?
            .rsplit(['=', 'm'])
            .next()?
            .parse::<usize>()
            .ok()
    });
    assert_eq!(
        dropped.sum::<usize>() + log.matches("destination").count(),
        2000,
        "{log}"
    );
}

#[test]
fn it_keeps_two_capabilities_under_a_filter() {
    let probe = Probe::guarded(&[]);
    let threads = std::fs::read_dir(format!("/proc/{}/task", probe.process.id())).unwrap();
    let (kill, bpf) = (1_u64 << 5, 1_u64 << 39);
    for thread in threads {
        let status = std::fs::read_to_string(thread.unwrap().path().join("status")).unwrap();
        for line in [
            format!("CapPrm:\t{:016x}", kill | bpf),
            format!("CapBnd:\t{:016x}", 0),
            "Seccomp:\t2".into(),
        ] {
            assert!(status.contains(&line), "no {line} in {status}");
        }
    }
}
