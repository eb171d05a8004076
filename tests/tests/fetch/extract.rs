//! `extract` converts local files, and needs no privilege.

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;

use crate::*;

fn extract(arguments: &[&str], input: &[u8]) -> Outcome {
    let mut running = as_user(fetch_guard(["extract"]).args(arguments)).start();
    running.send(input);
    running.finish()
}

#[test]
fn a_saved_page_gives_the_same_text_as_a_fetched_one() {
    let path = "/python/library/json.html";
    let url = format!("https://{DOCS}{path}");
    let saved = extract(&["--json", "--url", &url, &format!("{WWW}{path}")], b"")
        .succeeds()
        .json();
    assert_mentions(
        saved["content"].as_str().unwrap(),
        &["JSON encoder and decoder", "```"],
    );
    assert!(saved["content"] == fetched(&[&url])["content"]);
}

#[test]
fn a_pdf_on_standard_input_is_known_by_its_bytes() {
    let mut unpack = command("gzip");
    let pdf = unpack
        .args(["-dc", &format!("{WWW}/debian-policy/fhs/fhs-3.0.pdf.gz")])
        .output()
        .unwrap()
        .stdout;
    extract(&["-"], &pdf)
        .succeeds()
        .prints("Filesystem Hierarchy Standard");
}

#[test]
fn content_type_gives_the_type_and_the_charset() {
    let page = b"<h1>Caf\xe9</h1><p>Open all day.</p>";
    extract(
        &["--content-type", "text/html; charset=iso-8859-1", "-"],
        page,
    )
    .succeeds()
    .prints("# Café");
    extract(
        &["--content-type", "text/plain; charset=iso-8859-1", "-"],
        page,
    )
    .succeeds()
    .prints("<h1>Café</h1>");
}

#[test]
fn nothing_that_a_page_refers_to_is_fetched() {
    let canary = Canary::start();
    let url = canary.url(DOCS_V4);
    let page = format!(
        "<link rel=stylesheet href={url}><p>Text <img src={url}></p><iframe src={url}></iframe>"
    );
    extract(
        &["--content-type", "text/html", "--url", &url, "-"],
        page.as_bytes(),
    )
    .succeeds()
    .prints("Text");
    canary.assert_untouched();
    assert_leads_to_a_canary(&url);
}

#[test]
fn a_missing_or_textless_file_is_a_typed_error() {
    let message = error_of(extract(&["--json", "/no/such/file"], b""), FAILED, "local");
    assert_mentions(&message, &["/no/such/file"]);
    error_of(
        extract(&["--json", "/usr/bin/env"], b""),
        FAILED,
        "unsupported_type",
    );
}

#[test]
fn an_endless_file_stops_at_the_size_limit() {
    error_of(extract(&["--json", "/dev/zero"], b""), FAILED, "too_large");
}
