//! What a fetch returns.

use fetch_guard_tests::layout::*;
use fetch_guard_tests::*;
use serde_json::json;

use crate::*;

#[test]
fn a_real_page_comes_compressed_over_http2_by_either_family() {
    for (host, address) in [
        ("docs4", DOCS_V4.to_string()),
        ("docs6", DOCS_V6.to_string()),
    ] {
        let path = format!("/postgresql/sql-createindex.html?by={host}");
        let outcome = fetch_guard(["fetch", &format!("https://{host}.lab.test{path}")]).finish();
        let outcome = outcome
            .succeeds()
            .prints("## Synopsis")
            .prints("CREATE UNIQUE INDEX title_idx ON films (title);");
        assert_eq!(outcome.never_says("<div").stderr, "");

        let line = format!("{address} HTTP/2.0 200 {path} gzip");
        wait_until(&line, || {
            std::fs::read_to_string(format!("{DIR}/access.log"))
                .unwrap()
                .contains(&line)
        });
    }
}

#[test]
fn a_long_real_pdf_is_whole_under_any_type() {
    let path = "/debian-reference/debian-reference.en.pdf";
    let pdf = fetched(&[&format!("https://{DOCS}{path}")]);
    assert_eq!(pdf["extraction"], "document");
    assert_mentions(
        pdf["content"].as_str().unwrap(),
        &["GNU/Linux tutorials", "Copyright history"],
    );

    let bytes = std::fs::read(format!("{WWW}{path}")).unwrap();
    let site = Server::start(move |request| match request.path.as_str() {
        "/untyped" => Reply::status(200).body(bytes.clone()),
        _ => Reply::ok("application/octet-stream", bytes.clone()),
    });
    for path in ["/untyped", "/download"] {
        assert!(
            fetched(&[&site.http(path)])["content"] == pdf["content"],
            "{path}"
        );
    }
}

#[test]
fn the_json_result_has_every_field_and_counts_code_points() {
    let site = Server::start(|_| Reply::text("aé漢🦀e\u{301}z"));
    let url = site.https("/");
    let mut page = fetched(&["--start-index", "2", "--max-length", "3", &url]);
    assert!(
        page.as_object_mut()
            .unwrap()
            .remove("notes")
            .unwrap()
            .is_array()
    );
    let expected = json!({
        "url": url, "final_url": url, "status": 200, "content_type": "text/plain; charset=utf-8",
        "extraction": "plain_text", "title": null, "content": "漢🦀e", "start_index": 2, "next_index": 5,
        "total_length": 7, "truncated": true, "enforcement": "kernel",
        "author": null, "published": null, "language": null, "fetched_at": page["fetched_at"].as_str().unwrap(),
    });
    assert_eq!(page, expected);

    let past_the_end = fetched(&["--start-index", "7", &url]);
    assert_eq!(
        (&past_the_end["content"], &past_the_end["truncated"]),
        (&json!(""), &json!(false))
    );
}

#[test]
fn a_cut_page_says_where_to_go_on_but_not_among_the_content() {
    let site = Server::start(|_| Reply::text("0123456789"));
    let outcome = fetch_guard(["fetch", "--max-length", "4", &site.http("/")]).finish();
    assert_eq!(
        outcome.succeeds().logs("--start-index 4").stdout.trim_end(),
        "0123"
    );
}

#[test]
fn raw_gives_the_source() {
    const SOURCE: &str = "<h1>Title</h1>\n<!-- kept --><p>Some text.</p>\n";
    let site = Server::start(|_| Reply::html(SOURCE));
    let page = fetched(&["--raw", &site.http("/")]);
    assert_eq!(
        (&page["extraction"], &page["content"]),
        (&json!("raw"), &json!(SOURCE))
    );
}

#[test]
fn each_compression_is_asked_for_and_undone() {
    let text = "Some text that is worth compressing. ".repeat(50);
    for (encoding, program) in [("gzip", "gzip"), ("br", "brotli"), ("zstd", "zstd")] {
        let body = limits::compressed(program, &format!("printf %s '{text}'"));
        let site =
            Server::start(move |_| Reply::text(body.clone()).header("Content-Encoding", encoding));
        assert_eq!(fetched(&[&site.https("/")])["content"], text);
        assert_mentions(
            site.requests_for("/")[0].header("accept-encoding").unwrap(),
            &[encoding],
        );
    }
}

#[test]
fn robots_txt_binds_an_autonomous_fetch_and_not_a_persons() {
    let site = Server::builder()
        .scripts_robots()
        .start(|request| match request.path.as_str() {
            "/robots.txt" => Reply::text("User-agent: *\nDisallow: /private\n"),
            _ => Reply::text(request.header("user-agent").unwrap()),
        });
    let user_agent =
        |arguments: &[&str]| fetched(arguments)["content"].as_str().unwrap().to_owned();
    let private = site.http("/private");
    assert_mentions(
        &fetch_error(&[&private], REFUSED, "robots_denied"),
        &["Disallow: /private"],
    );
    assert!(site.requests_for("/private").is_empty());

    assert_mentions(
        &user_agent(&[&site.http("/public")]),
        &["ModelContextProtocol/1.0 (Autonomous;"],
    );
    assert_mentions(
        &user_agent(&["--user-initiated", &private]),
        &["(User-Specified;"],
    );
    assert_eq!(
        user_agent(&["--ignore-robots-txt", "--user-agent", "Mine/1", &private]),
        "Mine/1"
    );
}
