//! Each cause of failure has its own kind and a message that names it.

use fetch_guard_tests::*;

use crate::*;

#[test]
fn an_http_error_gives_its_status_and_retry_after() {
    let site = Server::start(|request| match request.path.as_str() {
        "/busy" => Reply::status(429).header("Retry-After", "120"),
        _ => Reply::status(404).body("<h1>Not here</h1>"),
    });
    let url = site.https("/gone");
    assert_eq!(
        fetch_error(&[&url], FAILED, "http_status"),
        format!("Failed to fetch {url} - status code 404\nThe site says:\n# Not here")
    );
    assert_mentions(
        &fetch_error(&[&site.https("/busy")], FAILED, "http_status"),
        &["429", "Retry-After", "120"],
    );
}

#[test]
fn a_closed_port_is_a_connection_failure_and_not_a_robots_problem() {
    let message = fetch_error(
        &[&format!("http://{}/", Host::fresh().public_v4)],
        FAILED,
        "connection_failed",
    );
    assert!(
        message.contains("refused") && !message.contains("robots"),
        "{message}"
    );
}

#[test]
fn a_broken_response_is_never_passed_off_as_whole() {
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n";
    for (bytes, kind) in [
        ("SSH-2.0-Server\r\n".to_owned(), "bad_response"),
        (
            format!("{head}Content-Encoding: gzip\r\nContent-Length: 16\r\n\r\nnot really gzip!"),
            "bad_response",
        ),
        (
            format!("{head}Content-Length: 100\r\n\r\nthe first part"),
            "incomplete_body",
        ),
        (
            format!("{head}Transfer-Encoding: chunked\r\n\r\n5\r\nfirst\r\n"),
            "incomplete_body",
        ),
    ] {
        let site = Server::start(move |_| Reply::raw(bytes.clone()));
        fetch_error(&[&site.http("/")], FAILED, kind);
    }
}

#[test]
fn a_body_without_text_is_named_and_never_printed() {
    let site = Server::start(|request| match request.path.as_str() {
        "/image" => Reply::ok(
            "image/png",
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01",
        ),
        _ => Reply::ok("application/pdf", "%PDF-1.7\nand nothing that a PDF needs"),
    });
    assert_mentions(
        &fetch_error(&[&site.http("/image")], FAILED, "unsupported_type"),
        &["image"],
    );
    fetch_error(&[&site.http("/damaged")], FAILED, "extraction_failed");
}

#[test]
fn a_url_that_does_not_parse_is_wrong_usage() {
    for url in [
        "http://",
        "http://[::1",
        "http://a b/",
        "http://docs.lab.test:99999/",
    ] {
        fetch_error(&[url], WRONG_USAGE, "invalid_url");
    }
}

#[test]
fn without_json_an_error_goes_to_stderr_alone() {
    let outcome = fetch_guard(["fetch", &format!("http://{}:9/", layout::PRIVATE_V4)]).finish();
    assert_eq!(outcome.exits(REFUSED).logs("private").stdout, "");
}
