//! The commands `fetch`, `check`, `extract` and `doctor`.

mod addresses;
mod check;
mod command_line;
mod dns;
mod doctor;
mod domains;
mod errors;
mod extract;
mod limits;
mod pages;
mod redirects;
mod settings;
mod sudo;
mod terminal;
mod tls;

use fetch_guard_tests::*;
use serde_json::Value;

const FAILED: i32 = 1;
const WRONG_USAGE: i32 = 2;
const REFUSED: i32 = 3;
const NO_GUARD: i32 = 4;

/// The JSON result of a fetch that must succeed.
#[track_caller]
fn fetched(arguments: &[&str]) -> Value {
    fetch_guard(["fetch", "--json"])
        .args(arguments)
        .finish()
        .succeeds()
        .json()
}

/// The message of a fetch that must end with this exit status and kind of error.
#[track_caller]
fn fetch_error(arguments: &[&str], status: i32, kind: &str) -> String {
    error_of(
        fetch_guard(["fetch", "--json"]).args(arguments).finish(),
        status,
        kind,
    )
}

#[track_caller]
fn error_of(outcome: Outcome, status: i32, kind: &str) -> String {
    let outcome = outcome.exits(status);
    let error = &outcome.json()["error"];
    assert_eq!(error["kind"], kind, "{outcome}");
    error["message"].as_str().expect("a message").to_owned()
}

/// The control for a refusal: a client with no rules follows `url` to a canary.
#[track_caller]
fn assert_leads_to_a_canary(url: &str) {
    command("curl")
        .args(["-sSL", url])
        .finish()
        .succeeds()
        .prints(canary::SECRET);
}

#[track_caller]
fn assert_mentions(message: &str, words: &[&str]) {
    assert!(
        words.iter().all(|word| message.contains(word)),
        "expected {words:?} in {message:?}"
    );
}

/// Each URL is refused with and without the kernel, and then reaches the canary unguarded.
#[track_caller]
fn assert_all_refused(urls: &[String], canary: &Canary) {
    for url in urls {
        fetch_error(&[url], REFUSED, "blocked_address");
        fetch_error(&["--userspace-only", url], REFUSED, "blocked_address");
    }
    canary.assert_untouched();
    urls.iter().for_each(|url| assert_leads_to_a_canary(url));
}
