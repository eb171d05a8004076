//! Which copy of a page a call reads.

use super::*;

fn page_at(mcp: &mut Mcp, url: &str, start_index: usize) -> ToolResult {
    mcp.call(json!({ "url": url, "start_index": start_index, "max_length": 7 }))
}

#[test]
fn a_read_takes_one_request_while_the_body_changes() {
    let site = changing_site(&[("Cache-Control", "no-store")]);
    let (mut mcp, mut text, mut next) = (Mcp::start(&[]), String::new(), Some(0));
    for _ in 0..5 {
        let page = page_at(&mut mcp, &site.http("/"), next.expect("more"));
        assert!(!page.remarks.contains("afresh"), "{page:?}");
        text += page.slice();
        next = page.next_index();
    }
    assert_eq!((text, next), ("v1 ".repeat(10), None));
    assert_eq!(site.requests_for("/").len(), 1);
}

#[test]
fn a_later_page_continues_the_newest_copy() {
    let (site, mut mcp) = (changing_site(&[]), Mcp::start(&[]));
    page_at(&mut mcp, &site.http("/"), 0).shows("v1");
    page_at(&mut mcp, &site.http("/"), 0).shows("v2");
    page_at(&mut mcp, &site.http("/#part"), 3).shows("v2");
}

#[test]
fn a_later_page_with_no_copy_says_that_it_fetched_afresh() {
    let (site, mut mcp) = (changing_site(&[]), Mcp::start(&[]));
    // Another user agent's copy, and another mode's, are not this read's.
    mcp.prompt(&site.http("/"));
    mcp.call(json!({ "url": site.http("/"), "raw": true }));
    let page = page_at(&mut mcp, &site.http("/"), 3).shows("v3");
    assert!(page.remarks.contains("fetched afresh"), "{page:?}");
    let page = page_at(&mut mcp, &site.http("/"), 6).shows("v3");
    assert_eq!(page.remarks, "");
}

#[test]
fn a_first_page_follows_the_caching_rules() {
    const RULE: &str = "Cache-Control";
    let cases: [(&[_], _); 12] = [
        (&[(RULE, "max-age=600")], "v1"),
        (&[(RULE, "private, max-age=600")], "v1"),
        (&[("Expires", "Fri, 01 Jan 2100 00:00:00 GMT")], "v1"),
        (&[(RULE, "max-age=600"), ("Age", "700")], "v2"),
        (&[(RULE, "max-age=600"), ("Vary", "*")], "v2"),
        (&[(RULE, "max-age=600, no-store")], "v2"),
        (&[(RULE, "max-age=600, no-cache")], "v2"),
        (&[(RULE, "max-age=0")], "v2"),
        (&[(RULE, "max-age=600"), (RULE, "No-Cache")], "v2"),
        (&[(RULE, "MAX-AGE=600")], "v1"),
        (
            &[
                (RULE, "max-age=600"),
                ("Date", "Mon, 01 Jan 2001 00:00:00 GMT"),
            ],
            "v2",
        ),
        (&[("Last-Modified", "Mon, 01 Jan 2001 00:00:00 GMT")], "v2"),
    ];
    let mut mcp = Mcp::start(&[]);
    for (headers, second) in cases {
        let site = changing_site(headers);
        mcp.fetch(&site.http("/")).shows("v1");
        let again = mcp.fetch(&site.http("/"));
        assert!(again.slice().starts_with(second), "{headers:?}: {again:?}");
    }
}

#[test]
fn a_copy_goes_stale() {
    let site = changing_site(&[("Cache-Control", "max-age=1")]);
    let mut mcp = Mcp::start(&[]);
    wait_until("it asks again", || {
        mcp.fetch(&site.http("/")).slice().starts_with("v2")
    });
}

#[test]
fn a_huge_age_is_merely_stale() {
    let site = changing_site(&[
        ("Cache-Control", "max-age=600"),
        ("Age", "18446744073709551615"),
    ]);
    let mut mcp = Mcp::start(&[]);
    mcp.fetch(&site.http("/")).shows("v1");
    // One more second would overflow it.
    std::thread::sleep(std::time::Duration::from_millis(1100));
    mcp.fetch(&site.http("/")).shows("v2");
}

#[test]
fn an_etag_is_revalidated() {
    let changed = Gate::default();
    let site = Server::start({
        let changed = changed.clone();
        move |request| {
            let tag = if changed.is_open() {
                "\"new\""
            } else {
                "\"old\""
            };
            match request.header("if-none-match") == Some(tag) {
                true => Reply::status(304).header("ETag", tag),
                false => Reply::text(tag).header("ETag", tag),
            }
        }
    });
    let mut mcp = Mcp::start(&[]);
    mcp.fetch(&site.http("/")).shows("old");
    mcp.fetch(&site.http("/")).shows("old");
    changed.open();
    mcp.fetch(&site.http("/")).shows("new");
    let requests = site.requests_for("/");
    let tags: Vec<_> = requests
        .iter()
        .map(|it| it.header("if-none-match"))
        .collect();
    assert_eq!(tags, [None, Some("\"old\""), Some("\"old\"")]);
}

#[test]
fn nginx_confirms_a_compressed_copy() {
    let path = "/python/library/json.html?revalidated";
    let mut mcp = Mcp::start(&[]);
    let [first, second] = [(); 2].map(|()| mcp.fetch(&format!("https://{}{path}", layout::DOCS)));
    assert_eq!(first.shows("JSON"), second);
    wait_until("nginx logs a 304", || {
        let log = std::fs::read_to_string(format!("{}/access.log", layout::DIR));
        log.unwrap().contains(&format!("304 {path}"))
    });
}

#[test]
fn a_failure_is_not_kept() {
    let mended = Gate::default();
    let site = Server::start({
        let mended = mended.clone();
        move |_| match mended.is_open() {
            true => Reply::text("mended"),
            false => Reply::status(503).header("Cache-Control", "max-age=600"),
        }
    });
    let mut mcp = Mcp::start(&[]);
    mcp.fetch(&site.http("/")).fails_with("503");
    mended.open();
    mcp.fetch(&site.http("/")).shows("mended");
}
