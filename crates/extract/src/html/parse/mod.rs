//! Parses HTML as a browser does: html5gum's tokens feed html5ever's tree construction.
//!
//! Attributes and scripts, which are most of a page's bytes, go straight to our own arena and
//! never pass through html5ever.

mod builder;
mod deep;
mod phrase;
mod reader;
mod sink;
mod streamed;
mod tokens;
mod tree;

use std::borrow::Cow;

use super::dom::Dom;

/// Offsets are 32 bits wide, and decoding can make text three times as long.
const MAX_BYTES: usize = 1 << 30;

pub(super) struct Parsed {
    pub dom: Dom,
    /// The markup made more elements than its size can account for, and the rest was not read.
    pub cut_short: bool,
}

pub(super) fn parse(html: &str) -> Parsed {
    let too_long = html.len() > MAX_BYTES;
    let html = &html[..html.floor_char_boundary(MAX_BYTES)];
    let html = normalise(html.trim_start_matches('\u{FEFF}'));
    let mut builder = builder::Builder::new(&html);
    let emitter = tokens::Tokens::new(&mut builder);
    // The emitter yields a token only to stop the parse.
    let cut_short = html5gum::Tokenizer::new_with_emitter(reader::Reader::new(&html), emitter)
        .next()
        .is_some();
    let mut tree = builder.finish();
    streamed::move_into_place(&mut tree);
    Parsed {
        dom: tree.flatten(),
        cut_short: cut_short || too_long,
    }
}

/// Settles line ends and NULs first, so that the reader need not look for them.
fn normalise(html: &str) -> Cow<'_, str> {
    let bytes = html.as_bytes();
    let mut out = String::new();
    let mut copied = 0;
    for at in memchr::memchr2_iter(b'\r', 0, bytes) {
        if copied == 0 {
            out.reserve(html.len());
        }
        out.push_str(&html[copied..at]);
        copied = at + 1;
        if bytes[at] == b'\r' && bytes.get(copied) != Some(&b'\n') {
            out.push('\n');
        }
    }
    if copied == 0 {
        return Cow::Borrowed(html);
    }
    out.push_str(&html[copied..]);
    Cow::Owned(out)
}
