//! A read stays on one copy, and nothing else is answered from an old one.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

#[test]
fn a_search_between_two_pages_does_not_change_their_copy() {
    let (site, mut mcp) = (changing_site(&[]), Mcp::start(&[]));
    let first = mcp
        .call(json!({ "url": site.http("/"), "max_length": 6 }))
        .shows("v1 v1");
    mcp.call(json!({ "url": site.http("/"), "find": "v1 v2" }))
        .shows("v2");
    let second = mcp.call(json!({ "url": site.http("/"), "start_index": first.next_index() }));
    assert_eq!((second.slice(), &*second.remarks), (&*"v1 ".repeat(8), ""));
}

#[test]
fn the_tail_of_a_growing_log_is_fetched() {
    let lines = AtomicUsize::new(1);
    let site = Server::start(move |_| {
        Reply::text(
            (0..lines.fetch_add(1, Ordering::SeqCst))
                .map(|line| format!("line {line}\n"))
                .collect::<String>(),
        )
    });
    let mut mcp = Mcp::start(&[]);
    let length = mcp.fetch(&site.http("/")).slice().len();
    assert_eq!(
        mcp.call(json!({ "url": site.http("/"), "start_index": length }))
            .slice(),
        "line 1\n"
    );
}

#[test]
fn a_retry_for_the_whole_page_downloads_nothing() {
    let article =
        "<p>The lock keeper opens the upper gate once the chamber has filled.</p>".repeat(30);
    let site = Server::start(move |_| {
        html(&format!(
            "<nav><a href=/a>Moorings</a></nav><main>{article}</main>"
        ))
    });
    let mut mcp = Mcp::start(&[]);
    assert!(!mcp.fetch(&site.http("/")).text.contains("Moorings"));
    let whole = json!({ "url": site.http("/"), "full_page": true });
    mcp.call(whole.clone()).shows("Moorings");
    assert_eq!(site.requests_for("/").len(), 1);
    // Asking again is no retry.
    mcp.call(whole).shows("Moorings");
    assert_eq!(site.requests_for("/").len(), 2);
}
