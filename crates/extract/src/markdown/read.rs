//! Parses Markdown a window at a time. The parser's tree takes up to fifty times its input.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

pub(crate) const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

const WINDOW_BYTES: usize = 256 << 10;

/// With their places in the text. A reference link whose definition is far away reads as text.
pub(crate) fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    windows(text).flat_map(|Range { start, end }| {
        let events = Parser::new_ext(&text[start..end], OPTIONS).into_offset_iter();
        events.map(move |(event, range)| (event, start + range.start..start + range.end))
    })
}

/// Parts of the text that end between two blocks, unless one block is longer than a window.
pub(crate) fn windows(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let window = start..start + window_length(&text[start..]);
        start = window.end;
        (!window.is_empty()).then_some(window)
    })
}

fn window_length(text: &str) -> usize {
    let mut length = WINDOW_BYTES;
    while length < text.len() {
        let window = &text[..text.floor_char_boundary(length)];
        let line_start = |at: usize| window[..at].rfind('\n').map_or(0, |at| at + 1);
        let (mut last, mut is_literal) = (0..0, false);
        for (event, range) in Parser::new_ext(window, OPTIONS).into_offset_iter() {
            if range.start >= last.end {
                is_literal = match event {
                    Event::Start(Tag::CodeBlock(kind)) => kind.is_fenced(),
                    // Each of its lines takes a node.
                    Event::Start(Tag::HtmlBlock) => length < 8 * WINDOW_BYTES,
                    _ => false,
                };
                last = range;
            }
            // The window may have grown only to find this block's end.
            if length > WINDOW_BYTES && last.start > WINDOW_BYTES {
                break;
            }
        }
        match (line_start(last.start), line_start(window.len())) {
            // The rest of a listing or a comment must not be read as Markdown.
            (0, _) if is_literal && last.end == window.len() => length += length / 4,
            (0, 0) => return window.len(),
            (0, end) | (end, _) => return end,
        }
    }
    text.len()
}
