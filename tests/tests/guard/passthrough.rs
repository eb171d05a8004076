//! To its caller, a command under `run` behaves as it would alone.

use std::os::unix::process::ExitStatusExt;

use fetch_guard_tests::*;
use rustix::process::Signal;

fn shell(script: &str) -> std::process::Command {
    fetch_guard(["run", "--", "sh", "-c", script])
}

#[test]
fn streams_arguments_environment_and_exit_status_pass_through() {
    let mut run = shell(r#"cat; echo "$0|$GREETING|$PWD"; echo complaint >&2; exit 42"#);
    let mut running = run
        .arg("two words")
        .env("GREETING", "hello")
        .current_dir("/etc")
        .start();
    running.send("input\n");
    let outcome = running.finish().exits(42);
    assert_eq!(outcome.stdout, "input\ntwo words|hello|/etc\n");
    assert_eq!(outcome.stderr, "complaint\n");
}

#[test]
fn signals_reach_the_command() {
    let traps = "for name in HUP INT USR1; do trap \"echo $name\" $name; done; trap 'exit 7' TERM";
    let mut running = shell(&format!(
        "{traps}; echo ready; for _ in $(seq 9000); do sleep 0.1; done"
    ))
    .start();
    assert_eq!(running.read_line(), "ready");
    for (signal, name) in [
        (Signal::HUP, "HUP"),
        (Signal::INT, "INT"),
        (Signal::USR1, "USR1"),
    ] {
        running.signal(signal);
        assert_eq!(running.read_line(), name);
    }
    running.signal(Signal::TERM);
    running.finish().exits(7);
}

#[test]
fn death_by_a_signal_passes_through() {
    assert_eq!(
        shell("kill -KILL $$").finish().status.signal(),
        Some(libc::SIGKILL)
    );
    // Rust programs ignore SIGPIPE, and a command must not inherit that.
    assert_eq!(
        shell("kill -PIPE $$").finish().status.signal(),
        Some(libc::SIGPIPE)
    );
}

#[test]
fn a_missing_command_is_named() {
    fetch_guard(["run", "--", "no-such-program"])
        .finish()
        .exits(127)
        .logs("no-such-program");
}

#[test]
fn the_standard_streams_can_be_opened_by_name() {
    let mut running = shell("cat /dev/stdin >/dev/stdout && echo complaint >/dev/stderr").start();
    running.send("input\n");
    running
        .finish()
        .succeeds()
        .prints("input")
        .logs("complaint");
}
