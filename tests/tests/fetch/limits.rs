//! Input past a limit gets a quick, typed refusal, and input at the limit is served.

use std::time::Duration;

use fetch_guard_tests::dns::Answer;
use fetch_guard_tests::*;

use crate::*;

/// What the shell command `source` prints, compressed by `program`.
pub fn compressed(program: &str, source: &str) -> Vec<u8> {
    let output = command("sh")
        .args(["-c", &format!("{source} | {program} -1 -c")])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

/// Sends `head`, then `piece` again and again until the client hangs up, or `times` are sent.
fn repeating(head: &'static str, piece: String, times: usize, pause: Duration) -> Reply {
    Reply::stream(move |out| {
        out.write_all(head.as_bytes())?;
        (0..times).try_for_each(|_| {
            std::thread::sleep(pause);
            out.write_all(piece.as_bytes())
        })
    })
}

#[test]
fn a_url_may_have_8_kib() {
    let site = Server::start(|_| Reply::text("page"));
    let url = |length: usize| format!("{:a<length$}", site.http("/"));
    let message = fetch_error(&[&url(8193)], REFUSED, "url_too_long");
    assert!(message.len() < 1000 && site.connections() == 0, "{message}");
    fetched(&[&url(8192)]);
}

#[test]
fn twenty_redirects_are_followed_and_no_more() {
    let site = Server::start(|request| match request.path[1..].parse::<u32>().unwrap() {
        0 => Reply::text("the end"),
        left => Reply::redirect(&format!("/{}", left - 1)),
    });
    assert_eq!(fetched(&[&site.http("/20")])["content"], "the end");
    fetch_error(&[&site.http("/21")], FAILED, "too_many_redirects");
}

#[test]
fn max_bytes_is_exact() {
    let site = Server::start(|_| Reply::text("x".repeat(1000)));
    assert_eq!(
        fetched(&["--max-bytes", "1000", &site.http("/")])["total_length"],
        1000
    );
    assert_mentions(
        &fetch_error(
            &["--max-bytes", "999", &site.http("/")],
            FAILED,
            "too_large",
        ),
        &["--max-bytes"],
    );
}

#[test]
fn a_body_over_64_mib_is_too_large_however_it_comes() {
    let bomb = compressed("gzip", "head -c 67108865 /dev/zero");
    let site = Server::start(move |request| match request.path.as_str() {
        // Only the length is sent, so a client that waited for the body would find it cut short.
        "/declared" => Reply::raw(
            "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 67108865\r\n\r\n",
        ),
        "/chunked" => {
            let head =
                "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nTransfer-Encoding: chunked\r\n\r\n";
            repeating(
                head,
                format!("10000\r\n{}\r\n", "x".repeat(0x10000)),
                4096,
                Duration::ZERO,
            )
        }
        _ => Reply::text(bomb.clone()).header("Content-Encoding", "gzip"),
    });
    for path in ["/declared", "/chunked", "/compressed"] {
        fetch_error(&[&site.http(path)], FAILED, "too_large");
    }
}

#[test]
fn a_timeout_names_the_phase_that_it_struck_in() {
    let pause = Duration::from_millis(100);
    let site = Server::start(move |request| match request.path.as_str() {
        "/headers" => repeating("HTTP/1.1 200 OK\r\nSlow: ", "x".into(), 1000, pause),
        _ => repeating(
            "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\n",
            "x".into(),
            1000,
            pause,
        ),
    });
    let silent = Dns::start(|_| Answer::Silence);
    let cases = [
        (format!("http://{}/", silent.name("slow")), "DNS"),
        (format!("http://{}/", layout::BLACK_HOLE_V4), "connecting"),
        (site.http("/headers"), "headers"),
        (site.http("/body"), "body"),
    ];
    let running = cases.map(|(url, phase)| {
        (
            fetch_guard(["fetch", "--json", "--timeout", "8", &url]).start(),
            phase,
        )
    });
    for (fetch, phase) in running {
        assert_mentions(&error_of(fetch.finish(), FAILED, "timeout"), &[phase]);
    }
}
