//! Debian's documentation, fetched under the guard and read to its end.

use fetch_guard_tests::layout::{DOCS, WWW};
use fetch_guard_tests::*;
use serde_json::Value;

fn fetch(path: &str, options: &[&str]) -> Value {
    // The default deadline is for real processors, and this one may be emulated.
    let mut fetch = fetch_guard(["fetch", "--json", "--timeout", "600"]);
    let result = fetch
        .args(options)
        .arg(format!("https://{DOCS}{path}"))
        .finish()
        .succeeds()
        .json();
    assert_eq!(result["enforcement"], "kernel");
    result
}

/// Reads `path` in three pages, checks that they join to the whole, and returns the whole.
fn read_in_pages(path: &str) -> Value {
    let whole = fetch(path, &[]);
    let length = whole["content"].as_str().unwrap().chars().count();
    assert_eq!(whole["total_length"], length);

    let page_length = length / 3 + 1;
    let mut joined = String::new();
    for number in 0..3 {
        let start = number * page_length;
        let page = fetch(
            path,
            &[
                "--max-length",
                &page_length.to_string(),
                "--start-index",
                &start.to_string(),
            ],
        );
        let next = (number < 2).then_some(start + page_length);
        assert_eq!(page["next_index"], Value::from(next));
        assert_eq!(page["truncated"], next.is_some());
        joined += page["content"].as_str().unwrap();
    }
    assert!(
        whole["content"] == joined,
        "the pages differ from the whole"
    );
    whole
}

#[track_caller]
fn assert_has_in_order(document: &Value, phrases: &[&str]) {
    let mut rest = document["content"].as_str().unwrap();
    for phrase in phrases {
        rest = rest
            .split_once(phrase)
            .unwrap_or_else(|| panic!("{phrase:?} is missing or early"))
            .1;
    }
}

#[test]
fn a_real_page_is_read_to_its_end() {
    let page = read_in_pages("/python/library/socket.html");
    assert_eq!(page["extraction"], "markdown");
    assert!(
        page["title"]
            .as_str()
            .unwrap()
            .contains("Low-level networking interface")
    );
    assert_has_in_order(
        &page,
        &[
            "## Socket families",
            "## Socket Objects",
            "```",
            "s.listen(1)",
            "Socket Interface Extensions for IPv6",
        ],
    );
    assert!(!page["content"].as_str().unwrap().contains("<div"));
}

#[test]
fn a_real_pdf_is_read_to_its_end() {
    let unpack = format!("gzip -dc {WWW}/debian-policy/fhs/fhs-3.0.pdf.gz > {WWW}/fhs.pdf");
    command("sh").args(["-c", &unpack]).finish().succeeds();
    let pdf = read_in_pages("/fhs.pdf");
    assert_eq!(pdf["extraction"], "document");
    assert_has_in_order(
        &pdf,
        &[
            "Filesystem Hierarchy Standard",
            "The Root Filesystem",
            "The /var Hierarchy",
            "Contributors",
        ],
    );
}
