//! Splits the raw HTML in Markdown.

use std::ops::Range;

use crate::markdown::fenced;

#[derive(PartialEq)]
pub(super) enum Part {
    /// A tag, or a whole style sheet.
    Tag,
    Text,
    Comment,
    Script,
}

/// Splits raw HTML into its parts, with their places in `text`.
pub(super) fn split_markup(text: &str, range: Range<usize>) -> Vec<(Part, Range<usize>)> {
    let lower = text[range.clone()].to_ascii_lowercase();
    let is_block = lower.len() > tag_length(&lower);
    let mut parts = Vec::new();
    let mut at = 0;
    while at < lower.len() {
        let rest = &lower[at..];
        let through = |end: &str| rest.find(end).map(|found| found + end.len());
        let (part, length) = match rest.as_bytes() {
            [b'<', b'!', b'-', b'-', ..] => (Part::Comment, through("-->")),
            _ if is_block && rest.starts_with("<script") => (Part::Script, through("</script>")),
            _ if is_block && rest.starts_with("<style") => (Part::Tag, through("</style>")),
            [b'<', b'a'..=b'z' | b'/' | b'!' | b'?', ..] => (Part::Tag, Some(tag_length(rest))),
            bytes => (
                Part::Text,
                memchr::memchr(b'<', &bytes[1..]).map(|found| found + 1),
            ),
        };
        let length = length.unwrap_or(rest.len());
        if !rest[..length].trim().is_empty() {
            parts.push((part, range.start + at..range.start + at + length));
        }
        at += length;
    }
    parts
}

/// A script in a fence. Sites serve the source of their pages, whose examples may be such scripts.
pub(super) fn as_code(text: &str, script: Range<usize>) -> String {
    // A fence keeps to the quote or list item that the script's first line is in.
    let before = &text[text.floor_char_boundary(script.start.saturating_sub(64))..script.start];
    let line = before.rsplit('\n').next().unwrap_or_default();
    let starts_line = line
        .bytes()
        .all(|byte| b" \t>-*+.0123456789".contains(&byte));
    let indent = match starts_line {
        true => line.replace(|c| c != '>' && c != '\t', " "),
        false => String::new(),
    };
    let source = &text[script.clone()];
    let code = format!("{indent}{}", source.trim_end());
    let mut block = fenced(&code, "html");
    block.insert_str(block.rfind('\n').map_or(0, |at| at + 1), &indent);
    // Directly after other markup, a fence would be read as more of it.
    let follows_blank = before[..before.len() - line.len()]
        .strip_suffix('\n')
        .is_none_or(|above| {
            above
                .rsplit('\n')
                .next()
                .unwrap_or_default()
                .trim()
                .is_empty()
        });
    let lead = match (starts_line, follows_blank || indent != line) {
        (true, true) => String::new(),
        (true, false) => format!("\n{indent}"),
        (false, _) => "\n\n".into(),
    };
    let ends_line = script.end == text.len() || text[script.end..].starts_with(['\n', '\r']);
    [&*lead, &block, if ends_line { "" } else { "\n" }].concat()
}

/// The length of the tag at the start of `markup`, in whose quoted values `>` is plain text.
fn tag_length(markup: &str) -> usize {
    let (mut quote, mut previous) = (None, 0);
    let end = markup.bytes().position(|byte| {
        match (quote, byte) {
            (None, b'>') => return true,
            (None, b'"' | b'\'') if previous == b'=' => quote = Some(byte),
            (Some(open), _) if byte == open => quote = None,
            _ => {}
        }
        previous = if byte.is_ascii_whitespace() {
            previous
        } else {
            byte
        };
        false
    });
    end.map_or(markup.len(), |at| at + 1)
}
