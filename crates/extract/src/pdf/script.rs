//! What differs between writing systems.

use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_normalization::UnicodeNormalization;

pub(super) fn is_rtl(ch: char) -> bool {
    matches!(ch, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

/// Whether most letters run from right to left.
pub(super) fn mostly_rtl(text: &str) -> bool {
    !text.is_ascii() && text.matches(is_rtl).count() * 2 > text.matches(char::is_alphabetic).count()
}

/// Chinese and Japanese put no space between words, nor where a line wraps.
pub(super) fn is_unspaced(ch: char) -> bool {
    matches!(ch, '\u{2e80}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// The combining form of an accent that TeX draws as a glyph of its own.
pub(super) fn combining_accent(ch: char) -> Option<char> {
    Some(match ch {
        '`' => '\u{300}',
        '´' => '\u{301}',
        'ˆ' => '\u{302}',
        '˜' => '\u{303}',
        '¯' => '\u{304}',
        '˘' => '\u{306}',
        '˙' => '\u{307}',
        '¨' => '\u{308}',
        '˚' => '\u{30a}',
        '˝' => '\u{30b}',
        'ˇ' => '\u{30c}',
        '¸' => '\u{327}',
        '˛' => '\u{328}',
        _ => return None,
    })
}

/// Turns characters as drawn, from left to right, into the text that a person would type.
pub(super) fn as_typed(drawn: String) -> String {
    if drawn.is_ascii() {
        return drawn;
    }
    let ordered = if drawn.contains(is_rtl) {
        logical_order(&drawn)
    } else {
        drawn
    };
    let mut typed = String::with_capacity(ordered.len());
    for ch in ordered.chars() {
        match ch {
            // Radicals that stand in for ideographs, ligatures, and Arabic's joined forms.
            '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                typed.extend(ch.nfkc());
            }
            // Symbol fonts put their bullets and arrows here.
            '\u{f020}'..='\u{f0ff}' if typed.is_empty() => typed.push('•'),
            '\u{e000}'..='\u{f8ff}' => {}
            _ => typed.push(ch),
        }
    }
    if typed.contains(|ch| ('\u{300}'..='\u{36f}').contains(&ch)) {
        return typed.nfc().collect();
    }
    typed
}

/// The bidirectional algorithm undoes itself when it is run on its own output.
fn logical_order(drawn: &str) -> String {
    let base = if mostly_rtl(drawn) {
        Level::rtl()
    } else {
        Level::ltr()
    };
    let text = ParagraphBidiInfo::new(drawn, Some(base)).reorder_line(0..drawn.len());
    // Some producers name a mirrored bracket by its shape, and others by its meaning.
    let faces_wrong_way = |(at, bracket): (usize, &str)| {
        let free_before = at == 0 || text[..at].ends_with(' ');
        let free_after = text[at + 1..].chars().next().is_none_or(|c| c == ' ');
        (free_before != free_after).then_some(free_before == (bracket == ")"))
    };
    let opens_backward = text.match_indices(['(', ')']).find_map(faces_wrong_way) == Some(true);
    if !opens_backward {
        return text.into_owned();
    }
    let mirror = |ch| match ch {
        '(' => ')',
        ')' => '(',
        _ => ch,
    };
    text.chars().map(mirror).collect()
}
