//! On a terminal there is progress, and a page cannot take control.

use std::fs::File;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::channel;

use fetch_guard_tests::process::Capture;
use fetch_guard_tests::*;
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

/// Starts `command` with its output on a new terminal, and returns what the terminal gets.
fn on_a_terminal(mut command: Command) -> (Child, Capture) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = openpt(flags).unwrap();
    unlockpt(&screen).unwrap();
    let line = ioctl_tiocgptpeer(&screen, flags).unwrap();
    command
        .env("TERM", "xterm")
        .stdin(Stdio::null())
        .stdout(line.try_clone().unwrap())
        .stderr(line);
    (command.spawn().unwrap(), Capture::of(File::from(screen)))
}

fn final_screen((mut child, screen): (Child, Capture)) -> String {
    wait_until("the command has ended", || screen.ended());
    child.wait().unwrap();
    screen.text()
}

#[test]
fn a_slow_download_shows_progress_on_a_terminal_and_not_in_a_pipe() {
    let (release, released) = channel::<()>();
    let released = std::sync::Arc::new(Mutex::new(released));
    let site = Server::start(move |_| {
        let released = released.clone();
        Reply::stream(move |out| {
            write!(
                out,
                "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 200003\r\n\r\n"
            )?;
            out.write_all(&[b' '; 200_000])?;
            let _ = released.lock().unwrap().recv();
            out.write_all(b"end")
        })
    });
    let fetch = || fetch_guard(["fetch", "--timeout", "600", &site.http("/")]);
    let piped = fetch().start();
    wait_until("the piped fetch has begun", || {
        !site.requests_for("/").is_empty()
    });
    let watched = on_a_terminal(fetch());
    wait_until("progress shows", || {
        watched.1.text().to_lowercase().contains("downloading")
    });

    drop(release);
    assert!(final_screen(watched).contains("end"));
    assert_eq!(piped.finish().succeeds().prints("end").stderr, "");
}

#[test]
fn escape_codes_are_shown_harmlessly() {
    const HOSTILE: &str = "before \x1b]0;title\x07 \x1b[31m \u{9b}31m \x08\x08 after";
    let site = Server::start(|request| match request.path.as_str() {
        "/page" => Reply::html(format!("<title>{HOSTILE}</title><pre>{HOSTILE}</pre>")),
        "/error" => Reply::redirect("before:\u{9b}31m after"),
        _ => Reply::text(HOSTILE),
    });
    for (path, options) in [
        ("/text", &[][..]),
        ("/text", &["--json"]),
        ("/page", &[]),
        ("/page", &["--raw"]),
        ("/error", &[]),
    ] {
        let screen = final_screen(on_a_terminal(fetch_guard(
            [&["fetch", &site.http(path)], options].concat(),
        )));
        assert!(screen.contains("before"), "{path} {options:?}: {screen:?}");
        for code in ["\x1b]", "\x1b[31m", "\u{9b}", "\x07", "\x08"] {
            assert!(!screen.contains(code), "{path} {options:?}: {screen:?}");
        }
    }
    // A pipe gets plain text exactly.
    fetch_guard(["fetch", &site.http("/text")])
        .finish()
        .prints(HOSTILE);
}
