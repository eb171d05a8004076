//! A page's title, author, date and language.

use fetch_guard_extract::Extracted;

use super::paragraphs;
use crate::{full_page, main_content};

fn page(head: &str, byline: &str) -> Extracted {
    let html = format!(
        "{head}<article><h1>Gates</h1>{byline}{}</article>",
        paragraphs(1, 2)
    );
    let [main, full] = [main_content(&html), full_page(&html)];
    assert_eq!(
        (&main.title, &main.author, &main.published),
        (&full.title, &full.author, &full.published)
    );
    main
}

fn json_ld(json: &str) -> String {
    format!("<script type=application/ld+json>{json}</script>")
}

fn meta(name: &str, content: &str) -> String {
    format!("<meta name={name} content='{content}'>")
}

#[test]
fn a_title_loses_the_name_of_its_site() {
    for (head, title) in [
        ("<title>Gates | Harbour News</title>".into(), "Gates"),
        ("<title>Gates and locks</title>".into(), "Gates and locks"),
        (
            meta("og:title", "Harbour News: Old gates") + &meta("og:site_name", "Harbour News"),
            "Old gates",
        ),
        (
            json_ld(r#"{"@type": "Article", "headline": "Gates &amp; locks"}"#),
            "Gates & locks",
        ),
        (
            json_ld(r#"{"@type": "Article", "headline": "device for raising boats"}"#)
                + "<title>Gates - Wiki</title>",
            "Gates",
        ),
    ] {
        assert_eq!(page(&head, "").title.as_deref(), Some(title), "{head}");
    }
}

#[test]
fn authors() {
    let graph = r##"{"@graph": [{"@type": "NewsArticle", "author": [{"@id": "#a"}, {"name": "Second Writer (sw)"}]},
        {"@type": "Person", "@id": "#a", "name": "First Writer"}]};"##;
    for (head, byline, author) in [
        (
            json_ld(graph) + &meta("author", "The Desk"),
            "",
            Some("First Writer, Second Writer"),
        ),
        (
            meta("citation_author", "Writer, First") + &meta("citation_author", "Writer, Second"),
            "",
            Some("First Writer, Second Writer"),
        ),
        (
            meta("author", "By First Writer and Second Writer"),
            "",
            Some("First Writer, Second Writer"),
        ),
        (
            String::new(),
            "<p itemprop=author><meta itemprop=name content='First Writer'>",
            Some("First Writer"),
        ),
        (
            String::new(),
            "<p>Von Erste Autorin | 4. März 2026",
            Some("Erste Autorin"),
        ),
        (
            String::new(),
            "<p>2026-03-04 作者：编辑部 来源：港口",
            Some("编辑部"),
        ),
        (
            meta("author", "Example"),
            "<p class=byline>By <a href=/a>First Writer</a>",
            Some("First Writer"),
        ),
        (
            meta("article:author", "https://example.org/a") + &meta("author", "undefined"),
            "",
            None,
        ),
        (
            String::new(),
            "<p>By Monday the gate was shut, and it stayed so.",
            None,
        ),
        (
            String::new(),
            "<div itemscope itemtype=https://schema.org/Comment><meta itemprop=author content='A Reader'></div>",
            None,
        ),
    ] {
        assert_eq!(
            page(&head, byline).author.as_deref(),
            author,
            "{head}{byline}"
        );
    }
}

#[test]
fn dates() {
    for (declared, published) in [
        (
            "2026-03-04T10:30:05.250+0100",
            Some("2026-03-04T10:30:05+01:00"),
        ),
        ("2026-03-04T10:30Z", Some("2026-03-04T10:30:00Z")),
        ("Wed, 04 Mar 2026 10:30:00 GMT", Some("2026-03-04")),
        ("2026/3/4", Some("2026-03-04")),
        ("03/04/2026", None),
        ("2026-02-30", None),
        ("0001-01-01T00:00:00Z", None),
    ] {
        let page = page(&meta("article:published_time", declared), "");
        assert_eq!(page.published.as_deref(), published, "{declared}");
    }
    for shown in [
        "<time datetime=2026-03-04>Wednesday</time>",
        "March 4th, 2026",
        "04.03.2026",
        "4 de marzo de 2026",
        "2026年3月4日",
    ] {
        let page = page("", &format!("<p>Updated 9 May 2026<p>{shown}"));
        assert_eq!(page.published.as_deref(), Some("2026-03-04"), "{shown}");
    }
    assert_eq!(
        page(
            "",
            "<p>The gate was built on 4 March 1926, and has not been shut since."
        )
        .published,
        None
    );
}

#[test]
fn languages() {
    for (head, language) in [
        ("<html lang=DE-at>".into(), Some("de-AT")),
        (meta("og:locale", "zh_hant_tw"), Some("zh-Hant-TW")),
        ("<html lang='{{ lang }}'>".into(), None),
    ] {
        assert_eq!(page(&head, "").language.as_deref(), language, "{head}");
    }
    assert_eq!(
        main_content("<html lang=en><p>船闸在冬季关闭。").language,
        None
    );
}

#[test]
fn each_field_is_one_short_line_of_visible_text() {
    let long = "Gates\u{202E}\u{E0041}\n".repeat(5000);
    let page = page(
        &(meta("og:title", &long)
            + &meta("author", "First\u{200B}\nWriter\u{E0041}")
            + &format!("<html lang={}>", "en-".repeat(99))),
        "",
    );
    let title = page.title.unwrap();
    assert!(title.starts_with("Gates Gates") && title.is_ascii() && title.len() <= 500);
    assert_eq!(
        (page.author.as_deref(), page.language),
        (Some("First Writer"), None)
    );
}
