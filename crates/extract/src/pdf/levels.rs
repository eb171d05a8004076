//! Raised and lowered text. Without a mark, ten cubed would read as 103.

use super::marks;
use super::page::Glyph;
use crate::exponent::is_one_term;

/// Endings that read the same on the line.
const ENDINGS: [&str; 12] = [
    "st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "o", "TM", "SM",
];
/// A longer stretch is small print beside a large initial or price.
const MAX_CHARS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    Lowered,
    Base,
    Raised,
}

/// The glyph that a run's first ones are measured against, since they may be a note's number.
pub(super) fn first_base<'g>(glyphs: &'g [Glyph], typical: &'g Glyph) -> &'g Glyph {
    let first = glyphs.iter().find(|glyph| glyph.ch.is_alphanumeric());
    first
        .filter(|first| first.size > typical.size)
        .unwrap_or(typical)
}

/// Whether `rest` begins with a fraction's slash and denominator. After a power, as in `10^6/5`,
/// the slash is a plain one and the digit has the line's own size.
pub(super) fn starts_denominator(rest: &[Glyph], base: &Glyph) -> bool {
    matches!(rest, [slash, digit, ..] if digit.ch.is_ascii_digit()
        && (slash.ch == '⁄' || (slash.ch == '/' && digit.size < 0.9 * base.size)))
}

/// Parts the numerator at `start` from a whole number before it.
pub(super) fn mark_numerator(text: &mut String, start: usize) {
    if marks::trim(&text[..start]).ends_with(|ch: char| ch.is_ascii_digit()) {
        text.insert(start, ' ');
    }
}

impl Level {
    /// `base` is the last letter or digit on the line.
    pub fn of(glyph: &Glyph, base: &Glyph) -> Self {
        if glyph.y == base.y {
            return Self::Base;
        }
        let (rise, scale) = ((base.y - glyph.y) / base.size, glyph.size / base.size);
        // The words of a scan's recognised text have no font, and sit unevenly.
        let is_moved_digit = scale < 1.02 && glyph.ch.is_ascii_digit() && glyph.font.is_some();
        match (rise, scale) {
            (_, ..0.3) => Self::Base,
            (0.18.., ..0.9) => Self::Raised,
            (..-0.07, ..0.9) => Self::Lowered,
            (0.25.., _) if is_moved_digit => Self::Raised,
            (..-0.18, _) if is_moved_digit => Self::Lowered,
            _ => Self::Base,
        }
    }

    /// Marks `text` from `start`, which was set at this level, as the HTML converter would.
    /// `is_followed` says that a letter or digit comes directly after it.
    #[inline]
    pub fn apply(self, text: &mut String, start: usize, is_followed: bool) {
        if self != Self::Base {
            self.mark(text, start, is_followed);
        }
    }

    fn mark(self, text: &mut String, start: usize, is_followed: bool) {
        let (before, part) = text.split_at(start);
        let before = marks::trim(before);
        let is_number = part.bytes().all(|byte| byte.is_ascii_digit());
        let follows_digit = before.ends_with(|ch: char| ch.is_ascii_digit());
        let is_attached = before.ends_with(|ch: char| !ch.is_whitespace());
        let is_enclosed = part.starts_with('[') || (part.starts_with('(') && part.ends_with(')'));
        if !part.contains(char::is_alphanumeric) || is_enclosed || part.chars().count() > MAX_CHARS
        {
            return;
        }
        let sign = match self {
            Self::Lowered if !is_attached || before.ends_with(['/', '⁄']) => return,
            // After a digit, whatever normalises Unicode would make one number of the two.
            Self::Lowered if is_number && !follows_digit => {
                let lower = |ch: char| char::from_u32(u32::from('₀') + ch.to_digit(10)?);
                let lowered: String = part.chars().filter_map(lower).collect();
                return text.replace_range(start.., &lowered);
            }
            Self::Lowered => '_',
            // The A of LaTeX's logo, and the c of a Scottish name, belong to their words.
            Self::Raised if part == "A" && is_followed || part == "c" && before.ends_with('M') => {
                return;
            }
            // No ending has a letter after it: this is the ring of a degree, or the like.
            Self::Raised if follows_digit && is_followed => '^',
            Self::Raised if (is_attached || is_number) && !ENDINGS.contains(&part) => '^',
            _ => return,
        };
        if !is_one_term(part) || (is_followed && is_attached) {
            text.insert(start, '(');
            text.push(')');
        } else if is_followed {
            // A footnote's number, before its first word.
            text.push(' ');
        }
        text.insert(start, sign);
    }
}
