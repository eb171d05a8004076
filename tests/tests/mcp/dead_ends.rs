//! What a site says beside a page, or in place of one, reaches the model.

use super::*;

#[test]
fn a_refresh_is_followed_through_the_gate() {
    let (canary, end) = (Canary::start(), open_site());
    let (onward, inward) = (end.http("/end"), canary.url(layout::PRIVATE_V4));
    let private = inward.clone();
    let site = Server::start(move |request| {
        let meta = |target: &str| {
            html(&format!(
                r#"<meta http-equiv="refresh" content="0; url={target}">Moving"#
            ))
        };
        match &*request.path {
            "/header" => html("Moving").header("Refresh", "0;url=/meta"),
            "/meta" => meta(&onward),
            "/itself" => meta("/itself"),
            "/slow" => html("The news").header("Refresh", "600;url=/meta"),
            _ => meta(&inward),
        }
    });
    let mut mcp = Mcp::start(&[]);
    let followed = mcp.fetch(&site.http("/header")).shows("page /end");
    assert!(followed.remarks.contains(&end.http("/end")), "{followed:?}");
    mcp.fetch(&site.http("/itself")).shows("Moving");
    mcp.fetch(&site.http("/slow")).shows("The news");
    mcp.call(json!({ "url": site.http("/meta"), "raw": true }))
        .shows("http-equiv");
    mcp.fetch(&site.http("/inward")).fails_with("private");
    canary.assert_untouched();
    command("curl").arg(private).finish().prints(canary::SECRET);
}

#[test]
fn a_failure_brings_its_explanation_and_a_list_its_next_page() {
    let site = Server::start(|request| match &*request.path {
        "/api" => Reply::status(403)
            .header("Content-Type", "application/json")
            .header("X-RateLimit-Reset", "1800000000")
            .body(r#"{"message": "The key is for another project"}"#),
        "/page" => Reply::status(503)
            .header("Content-Type", "text/html")
            .header("Content-Encoding", "gzip")
            .body(loads::gzip(b"<script>x</script><p>Back at <b>noon</b>")),
        _ => Reply::ok("application/json", "[]").header("Link", r#"</list?page=2>; rel="next""#),
    });
    let mut mcp = Mcp::start(&[]);
    let refused = mcp
        .fetch(&site.http("/api"))
        .fails_with("another project")
        .fails_with("1800000000");
    assert!(
        refused
            .text
            .lines()
            .next()
            .unwrap()
            .ends_with("/api - status code 403"),
        "{refused:?}"
    );
    mcp.fetch(&site.http("/page"))
        .fails_with("Back at **noon**");
    assert!(
        mcp.fetch(&site.http("/list"))
            .remarks
            .contains(&site.http("/list?page=2"))
    );
}

#[test]
fn a_gzipped_file_is_read_as_what_it_holds() {
    let site = Server::start(|_| {
        Reply::ok(
            "application/gzip",
            loads::gzip(b"Version 2 fixes the weir."),
        )
    });
    Mcp::start(&[])
        .fetch(&site.http("/changelog.gz"))
        .shows("Version 2 fixes the weir.");
}

#[test]
fn the_first_page_names_its_title_author_and_date() {
    let head = r#"<html lang="de"><title>Gezeiten</title><meta name="author" content="Hafenamt Nord">
        <meta property="article:published_time" content="2024-03-05"><h1>Gezeiten</h1>"#;
    let site =
        Server::start(move |_| Reply::html(format!("{head}<p>Um zwölf Uhr ist Hochwasser.")));
    let (url, mut mcp) = (site.http("/"), Mcp::start(&[]));
    let first = mcp.call(json!({ "url": url, "max_length": 9 }));
    assert!(
        first
            .remarks
            .starts_with("Title: Gezeiten\nAuthor: Hafenamt Nord\nPublished: 2024-03-05"),
        "{first:?}"
    );
    assert_eq!(
        mcp.call(json!({ "url": url, "start_index": 9 })).remarks,
        ""
    );
    let result = fetch_guard(["fetch", "--json", &url]).finish().json();
    assert_eq!(result["language"], "de");
    assert!(
        result["fetched_at"].as_str().unwrap().ends_with('Z'),
        "{result}"
    );
}
