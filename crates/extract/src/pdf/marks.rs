//! Carries links and struck-out text through layout, as private-use characters in the text. A mark
//! sets the style of what follows it. A file's own private-use characters never get this far.

use std::borrow::Cow;

const FIRST_MARK: u32 = 0xf_0000;
/// Ends a styled stretch. A span's text always ends plain.
pub(super) const PLAIN: char = '\u{f0000}';
/// As many as the two private-use planes can count.
pub(super) const MAX_LINKS: usize = 0xffff;
/// A styled stretch is searched this far back for its mark.
const MAX_LOOK_BACK: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Style {
    /// Counts the document's links from 1. It is 0 outside a link.
    pub link: u16,
    pub struck: bool,
}

impl Style {
    pub fn mark(self) -> char {
        let code = FIRST_MARK + 2 * u32::from(self.link) + u32::from(self.struck);
        char::from_u32(code).unwrap_or(PLAIN)
    }

    fn of(mark: char) -> Self {
        let code = u32::from(mark) - FIRST_MARK;
        Self {
            link: (code / 2) as u16,
            struck: code % 2 == 1,
        }
    }
}

pub(super) fn is_mark(ch: char) -> bool {
    ch >= PLAIN
}

pub(super) fn has_marks(text: &str) -> bool {
    memchr::memchr2(0xf3, 0xf4, text.as_bytes()).is_some() && text.contains(is_mark)
}

pub(super) fn plain(text: &str) -> Cow<'_, str> {
    if has_marks(text) {
        Cow::Owned(text.replace(is_mark, ""))
    } else {
        Cow::Borrowed(text)
    }
}

/// Without the marks at its ends.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_mark)
}

/// The stretches between the marks, some of them empty.
pub(super) fn stretches(text: &str) -> impl Iterator<Item = (Style, &str)> {
    let styles = text.chars().filter(|&ch| is_mark(ch)).map(Style::of);
    let styles = std::iter::once(Style::default()).chain(styles);
    styles.zip(text.split(is_mark))
}

/// If `line` opens in the style that `text` ends in, drops the two marks between them.
pub(super) fn bridge<'l>(text: &mut String, line: &'l str) -> &'l str {
    let mark = text.strip_suffix(PLAIN).and_then(|open| {
        let mut recent = open.chars().rev().take(MAX_LOOK_BACK);
        recent.find(|&ch| is_mark(ch))
    });
    match mark.and_then(|mark| line.strip_prefix(mark)) {
        Some(rest) => {
            text.pop();
            rest
        }
        None => line,
    }
}
