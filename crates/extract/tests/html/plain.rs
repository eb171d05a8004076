//! Plain text stays exact.

use fetch_guard_extract::{Extracted, Mode, Source, extract};

use crate::{convert, has_note};

fn file(name: &str, text: &str) -> Extracted {
    let url = format!("https://example.org/{name}");
    let source = Source {
        bytes: text.as_bytes(),
        content_type: Some("text/plain; charset=utf-8"),
        url: Some(&url),
    };
    let page = extract(source, Mode::Main).unwrap();
    assert_eq!(page.text, text);
    page
}

#[test]
fn markdown_gets_an_outline_and_comments_in_code_get_none() {
    let markdown = "# Tides\n\n<!-- kept -->\n\n## Use\n\n```sh\n# no heading\n```\n";
    for name in ["README.md", "README", "llms.txt"] {
        let titles: Vec<_> = file(name, markdown)
            .headings
            .into_iter()
            .map(|heading| heading.title)
            .collect();
        assert_eq!(titles, ["Tides", "Use"]);
    }
    assert_eq!(file("a.py", markdown).headings, []);
    assert_eq!(
        file("hosts.txt", "# Hosts\n\na.example\n# more\n").headings,
        []
    );
}

#[test]
fn tag_characters_are_removed_except_from_raw_text() {
    let text = "a\u{E0048}\u{E0069}\u{200B}\u{1b}b ❤️";
    for content_type in ["text/plain; charset=utf-8", "application/json"] {
        let page = convert(text, content_type, Mode::Main);
        assert_eq!(page.text, "a\u{200B}\u{1b}b ❤️");
        assert!(has_note(&page, "2 characters of hidden text"));
        assert_eq!(convert(text, content_type, Mode::Raw).text, text);
    }
}
