//! Text that is passed through as it is.

use std::borrow::Cow;

use url::Url;

use crate::markdown::{outline, strip_smuggled};
use crate::media_type::MediaType;
use crate::{Extracted, Note};

/// How much of a text is searched for signs of Markdown.
const SAMPLE_BYTES: usize = 16 << 10;

pub(crate) fn convert(text: Cow<'_, str>, declared: &MediaType, url: Option<&str>) -> Extracted {
    let mut characters = 0;
    let text = match strip_smuggled(&text, &mut characters) {
        Cow::Owned(stripped) => stripped,
        Cow::Borrowed(_) => text.into_owned(),
    };
    let may_be_markdown = declared.essence == "text/plain" || declared.is_generic();
    let mut extracted = match may_be_markdown && is_markdown(&text, url) {
        true => outline(text, |_| Vec::new()),
        false => Extracted {
            text,
            ..Extracted::default()
        },
    };
    let note = Note::HiddenText {
        pieces: None,
        characters,
    };
    extracted.notes.extend((characters > 0).then_some(note));
    extracted
}

/// Code hosts send every file as plain text. In many of them `#` starts a comment, so where the
/// name doesn't tell, it takes a heading that stands apart and one more sign.
fn is_markdown(text: &str, url: Option<&str>) -> bool {
    let url = url.and_then(|url| Url::parse(url).ok());
    let name = url
        .as_ref()
        .and_then(|url| url.path_segments()?.next_back());
    let name = name.unwrap_or_default().to_ascii_lowercase();
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("md" | "markdown" | "mdx" | "mdown" | "mkd" | "rmd" | "qmd") => return true,
        Some("txt") | None if !text.starts_with("#!") && !name.ends_with("file") => {}
        _ => return false,
    }
    let lines: Vec<_> = text[..text.floor_char_boundary(SAMPLE_BYTES)]
        .lines()
        .collect();
    let has_heading = |marks: &str| {
        let is_blank = |at: usize| lines.get(at).is_none_or(|line| line.trim().is_empty());
        (0..lines.len()).any(|at| {
            lines[at].starts_with(marks) && is_blank(at.wrapping_sub(1)) && is_blank(at + 1)
        })
    };
    let has_syntax = lines.iter().any(|line| {
        line.starts_with("```")
            || (!line.starts_with('#') && line.contains("](") && line.contains('['))
    });
    let signs = [
        has_heading("# "),
        has_heading("## ") || has_heading("### "),
        has_syntax,
    ];
    signs.iter().filter(|&&sign| sign).count() >= 2
}
