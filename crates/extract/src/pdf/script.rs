//! What differs between writing systems.

use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_normalization::UnicodeNormalization;

use super::marks::{self, Style};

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

pub(super) fn is_currency(ch: char) -> bool {
    matches!(ch, '$' | '£' | '¥' | '\u{20a0}'..='\u{20c0}')
}

pub(super) fn is_bullet(ch: char) -> bool {
    !ch.is_ascii() && "•◦▪▫●○■‣∙⁃◆❖➢➤►▶⮚⧫⬥⬧".contains(ch)
}

/// Turns characters as drawn, from left to right, into the text that a person would type.
pub(super) fn as_typed(drawn: String) -> String {
    if drawn.is_ascii() {
        return drawn;
    }
    let ordered = match (drawn.contains(is_rtl), marks::has_marks(&drawn)) {
        (true, true) => styled_logical_order(&drawn),
        (true, false) => logical_order(&drawn),
        (false, _) => drawn,
    };
    let mut typed = String::with_capacity(ordered.len());
    for ch in ordered.chars() {
        match ch {
            // Radicals that stand in for ideographs, ligatures, and Arabic's joined forms.
            '\u{2f00}'..='\u{2fdf}' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => {
                typed.extend(ch.nfkc());
            }
            _ => typed.push(ch),
        }
    }
    if typed.contains(|ch| ('\u{300}'..='\u{36f}').contains(&ch)) {
        return typed.nfc().collect();
    }
    typed
}

/// Marks have no direction, so the stretches between them are ordered one by one.
fn styled_logical_order(drawn: &str) -> String {
    let mut stretches: Vec<_> = marks::stretches(drawn).collect();
    if mostly_rtl(drawn) {
        stretches.reverse();
    }
    let marked =
        |(style, words): (Style, &str)| format!("{}{}", style.mark(), logical_order(words));
    let ordered: String = stretches.into_iter().map(marked).collect();
    format!(
        "{}{}",
        ordered.trim_start_matches(marks::PLAIN),
        marks::PLAIN
    )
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

/// Whether it is an amount, a date or a code rather than words.
pub(super) fn is_figure(text: &str) -> bool {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let letters = text.matches(char::is_alphabetic);
    text == ":" || digits > letters.take(digits).count()
}
