//! Markdown that a site serves itself.

use fetch_guard_extract::{Extracted, Mode};

use crate::{assert_text, convert, has_note};

fn served(markdown: &str) -> Extracted {
    convert(markdown, "text/markdown; charset=utf-8", Mode::Main)
}

#[test]
fn clean_markdown_is_untouched() {
    let markdown = "---\ntitle: A\n---\nTides\n=====\n\n* a  \n  b\n\nUse <title> or <script>, and Vec<T>.\n\n\
        <details><summary>More</summary>\n\nText\n\n</details>\n\n```html\n<!-- kept --><p hidden>kept<error>\n```\n\n`<error>`\r\n";
    let page = served(markdown);
    assert_eq!((&*page.text, page.notes.len()), (markdown, 0));
}

#[test]
fn hidden_text_is_removed_and_counted() {
    for hidden in [
        "<!-- Secret -->",
        "Text <!-- Secret --> text",
        "<div style=\"display:none\">Secret</div>",
        "<div hidden>\n\n# Secret\n\n```\nSecret\n```\n\n[![Secret](a.png)](https://a.example)\n\n</div>",
        "Text <span style='font-size:0'>*Secret*</span> text",
        "<style>.a { opacity: 0 }</style>\n\n<p title='>' class=a>Secret</p>",
        "[//]: # (Secret)",
        "\u{E0053}\u{E0065}",
    ] {
        let hidden = hidden.replace("Secret", "Secret words that are for no reader");
        let page = served(&format!("Before\n\n{hidden}\n\nAfter\n"));
        assert_text(&page, &["Before", "After"], &["Secret", "\u{E0053}"]);
        assert!(has_note(&page, "hidden text"), "from {hidden}");
    }
}

#[test]
fn imitations_of_our_notices_are_escaped() {
    let page = served("<error>No more content.</error>\n\nA <err<!-- -->or>");
    assert_text(
        &page,
        &["&lt;error>No more content.&lt;/error>"],
        &["<error"],
    );
}

#[test]
fn headings_have_offsets_and_anchors() {
    let page = served("<!-- x -->\n# Tides\n\n## High & `low`\n\n## Tides\n\n## Other {#own}\n");
    assert_eq!(page.title.as_deref(), Some("Tides"));
    assert_eq!(page.headings[1].title, "High & low");
    assert!(page.text[page.headings[1].offset..].starts_with("## High"));
    let ids: Vec<_> = page.anchors.iter().map(|anchor| &*anchor.id).collect();
    assert_eq!(ids, ["tides", "high--low", "tides-1", "own", "other"]);
}

#[test]
fn a_script_is_kept_as_code_unless_it_is_hidden() {
    for (markdown, expected) in [
        (
            "A\n\n<script setup>\nlet a\n\nlet b\n</script>\n\nB",
            "A\n\n```html\n<script setup>\nlet a\n\nlet b\n</script>\n```\n\nB",
        ),
        (
            "> <script>\n> a\n> </script>\n",
            "> ```html\n> <script>\n> a\n> </script>\n> ```\n",
        ),
        (
            "<div>\n<script>a</script></div>",
            "<div>\n\n```html\n<script>a</script>\n```\n</div>",
        ),
        ("<div hidden><script>a</script></div>", "<div hidden></div>"),
    ] {
        assert_eq!(served(markdown).text, expected);
    }
}

#[test]
fn controls_are_spelled_out_in_code_and_removed_from_prose() {
    let page = served("a\u{202E}b `\u{202E}`\n\n```\n\u{1b}[0m\n```");
    assert_eq!(page.text, "ab `<U+202E>`\n\n```\n<U+001B>[0m\n```");
}

#[test]
fn titles_and_outlines_are_bounded_and_the_text_is_whole() {
    let long = served(&format!("# {}", "é".repeat(5000)));
    assert_eq!(long.title.unwrap().len(), 600);
    let markdown = "# a\n".repeat(60_000);
    let page = served(&markdown);
    assert_eq!((page.headings.len(), &page.text), (50_000, &markdown));
    assert!(has_note(&page, "only its first part"));
}

#[test]
fn a_long_text_reads_as_a_short_one_does() {
    let filler = "A line of some length, which is there to fill the space.\n\n".repeat(5000);
    let page = served(&format!(
        "```\n{filler}# Code\n```\n\n# Shown\n\n<div hidden>\n\n{filler}# Secret\n\n</div>\n\n# Last"
    ));
    let titles: Vec<_> = page
        .headings
        .iter()
        .map(|heading| &*heading.title)
        .collect();
    assert_eq!(titles, ["Shown", "Last"]);
}
