//! HTML and served Markdown, through the crate's public interface.

mod bounds;
mod elsewhere;
mod embedded;
mod generators;
mod hidden;
mod markdown;
mod plain;
mod properties;
mod selection;
mod served_markdown;
mod tables;
mod values;

use fetch_guard_extract::{Extracted, Mode, Source, extract};

const URL: &str = "https://example.org/v2/a/";

fn convert(body: &str, content_type: &str, mode: Mode) -> Extracted {
    let source = Source {
        bytes: body.as_bytes(),
        content_type: Some(content_type),
        url: Some(URL),
    };
    extract(source, mode).unwrap()
}

fn main_content(html: &str) -> Extracted {
    convert(html, "text/html; charset=utf-8", Mode::Main)
}

fn full_page(html: &str) -> Extracted {
    convert(html, "text/html; charset=utf-8", Mode::FullPage)
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (html, markdown) in cases {
        assert_eq!(full_page(html).text, *markdown, "from {html}");
    }
}

#[track_caller]
fn assert_text(page: &Extracted, present: &[&str], absent: &[&str]) {
    for text in present {
        assert!(
            page.text.contains(text),
            "{text:?} is missing from:\n{}",
            page.text
        );
    }
    for text in absent {
        assert!(!page.text.contains(text), "{text:?} is in:\n{}", page.text);
    }
}

fn has_note(page: &Extracted, words: &str) -> bool {
    page.notes
        .iter()
        .any(|note| note.to_string().contains(words))
}
