//! Escapes only the characters that a Markdown reader would take for syntax.

use std::ops::Range;

/// By byte: punctuation, and the line break. One look-up passes over all the rest.
const MAY_MATTER: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128_u8 {
        table[byte as usize] = byte.is_ascii_punctuation() || byte == b'\n';
        byte += 1;
    }
    table
};

/// Escapes parts of one paragraph, with the whole of it as context.
pub(crate) struct Escaper<'a> {
    text: &'a str,
    /// Off for text that stands inside a heading or a table's cell.
    pub(crate) can_start_blocks: bool,
    // A delimiter without a partner is plain text, and needs no escape.
    stars_pair: bool,
    backticks_pair: bool,
    tildes_pair: bool,
    last_closing_underscore: Option<usize>,
}

impl<'a> Escaper<'a> {
    /// `has_markup` says that the caller puts delimiters of its own between the parts.
    pub(crate) fn new(text: &'a str, has_markup: bool) -> Self {
        let bytes = text.as_bytes();
        let pairs = |byte| has_markup || memchr::memchr_iter(byte, bytes).nth(1).is_some();
        let can_close = |&at: &usize| {
            at > 0 && !bytes[at - 1].is_ascii_whitespace() && !starts_word(&text[at + 1..])
        };
        Self {
            text,
            can_start_blocks: true,
            stars_pair: pairs(b'*'),
            backticks_pair: pairs(b'`'),
            tildes_pair: memchr::memchr_iter(b'~', bytes).any(|at| at > 0 && bytes[at - 1] != b' '),
            last_closing_underscore: memchr::memrchr_iter(b'_', bytes).find(can_close),
        }
    }

    pub(crate) fn write(&self, out: &mut String, range: Range<usize>, in_link: bool) {
        let bytes = self.text.as_bytes();
        let loose_brackets = in_link && !super::is_balanced(&self.text[range.clone()], b'[', b']');
        let mut copied = range.start;
        let marker_of_line = |at: usize| {
            let offset = self
                .can_start_blocks
                .then(|| block_marker(&self.text[at..]));
            Some(at + offset??)
        };
        // After a delimiter of the caller's, the text no longer starts its line.
        let starts_line = out.is_empty() || out.ends_with('\n');
        let mut marker = starts_line.then(|| marker_of_line(range.start)).flatten();
        for (at, &byte) in range.clone().zip(&bytes[range.clone()]) {
            if !MAY_MATTER[usize::from(byte)] {
                continue;
            }
            if byte == b'\n' {
                marker = marker_of_line(at + 1);
                continue;
            }
            let rest = &self.text[at + 1..];
            let next = rest.bytes().next();
            let before_markup = at + 1 == range.end && next.is_some();
            let spaced = at > range.start && bytes[at - 1] == b' ' && next == Some(b' ');
            let is_syntax = match byte {
                b'*' => self.stars_pair && !spaced,
                b'`' => self.backticks_pair,
                b'~' => self.tildes_pair && !spaced,
                b'_' => {
                    let inside_word =
                        at > range.start && self.text[..at].ends_with(char::is_alphanumeric);
                    !inside_word && !spaced && self.last_closing_underscore > Some(at)
                }
                b'\\' => {
                    next.is_none_or(|b| b.is_ascii_punctuation() || b == b'\n') || before_markup
                }
                b'[' => loose_brackets,
                b']' => loose_brackets || next == Some(b'('),
                b'<' => next.is_some_and(|b| b.is_ascii_alphabetic() || b"/!?".contains(&b)),
                b'&' => starts_entity(rest),
                _ => false,
            };
            if is_syntax || marker == Some(at) {
                out.push_str(&self.text[copied..at]);
                // A backslash would leave the tag itself standing in the text.
                if imitates_notice(&self.text[at..]) {
                    out.push_str("&lt;");
                    copied = at + 1;
                } else {
                    out.push('\\');
                    copied = at;
                }
            }
        }
        out.push_str(&self.text[copied..range.end]);
    }
}

/// Whether the text starts with one of the tags that surround our own notices.
pub(crate) fn imitates_notice(text: &str) -> bool {
    let Some(name) = text.strip_prefix("</").or_else(|| text.strip_prefix('<')) else {
        return false;
    };
    name.split_at_checked(5)
        .is_some_and(|(name, rest)| name.eq_ignore_ascii_case("error") && !starts_word(rest))
}

fn starts_word(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
}

fn starts_entity(text: &str) -> bool {
    let name = text.strip_prefix('#').unwrap_or(text);
    let length = name
        .bytes()
        .take(32)
        .take_while(u8::is_ascii_alphanumeric)
        .count();
    length > 1 && name.as_bytes().get(length) == Some(&b';')
}

/// The place of the character that would make this line a heading, list, quote, rule or fence.
fn block_marker(text: &str) -> Option<usize> {
    let indent = text.bytes().take(4).take_while(|&b| b == b' ').count();
    let bytes = &text.as_bytes()[indent..];
    let line = || bytes.iter().take_while(|&&b| b != b'\n');
    let run = |test: fn(&u8) -> bool| bytes.iter().take_while(|b| test(b)).count();
    let ends_at = |at: usize| bytes.get(at).is_none_or(u8::is_ascii_whitespace);
    let is_marker = match *bytes.first()? {
        b'>' => true,
        b'#' => ends_at(run(|&b| b == b'#')),
        b'-' | b'+' | b'*' if ends_at(1) => true,
        b'-' | b'=' | b'_' | b'*' | b'|' | b':' => line().all(|b| b"-=_*|: ".contains(b)),
        b'~' => bytes.starts_with(b"~~~"),
        b'[' => line()
            .position(|&b| b == b']')
            .is_some_and(|at| bytes.get(at + 1) == Some(&b':')),
        b'0'..=b'9' => {
            let digits = run(u8::is_ascii_digit);
            let numbered = matches!(bytes.get(digits), Some(b'.' | b')')) && ends_at(digits + 1);
            return (numbered && digits < 10).then_some(indent + digits);
        }
        _ => false,
    };
    is_marker.then_some(indent)
}
