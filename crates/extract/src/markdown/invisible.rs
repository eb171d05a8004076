//! Characters that show a reader nothing, but can carry a message to a model.

use std::borrow::Cow;

const BLACK_FLAG: char = '\u{1F3F4}';
const CANCEL_TAG: char = '\u{E007F}';

/// By byte: the controls, and the first bytes of the other characters that matter.
const MAY_START_ONE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte, 0..=8 | 0x0B..=0x1F | 0x7F | 0xC2 | 0xE2 | 0xEF | 0xF0 | 0xF3);
        byte += 1;
    }
    table
};

/// Removes invisible characters, and adds to `smuggled` the number that could spell out text.
///
/// Joiners, direction marks and single variation selectors stay: scripts and emoji need them.
pub(crate) fn strip_invisible<'a>(text: &'a str, smuggled: &mut usize) -> Cow<'a, str> {
    strip(text, smuggled, true)
}

/// Removes only tag characters and runs of variation selectors, from text that must stay exact.
pub(crate) fn strip_smuggled<'a>(text: &'a str, smuggled: &mut usize) -> Cow<'a, str> {
    match memchr::memchr2(0xEF, 0xF3, text.as_bytes()) {
        Some(_) => strip(text, smuggled, false),
        None => Cow::Borrowed(text),
    }
}

/// Writes control and direction characters as `<U+202E>`. In code they change what runs, or hide it.
pub(crate) fn spell_out_controls(code: &str) -> Cow<'_, str> {
    let is_spelled = |c: char| {
        (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\x0C'))
            || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let (mut out, mut copied) = (String::new(), 0);
    if !code
        .bytes()
        .any(|byte| MAY_START_ONE[usize::from(byte)] || byte == 0xD8)
    {
        return Cow::Borrowed(code);
    }
    for (at, control) in code.char_indices().filter(|&(_, c)| is_spelled(c)) {
        // UTF-8 that was once read as Latin-1 is full of C1 codes, which control nothing.
        let is_latin_1 = |c| matches!(c, '\u{80}'..='\u{FF}');
        if is_latin_1(control) && code[..at].ends_with(is_latin_1) {
            continue;
        }
        out.extend([
            &code[copied..at],
            &format!("<U+{:04X}>", u32::from(control)),
        ]);
        copied = at + control.len_utf8();
    }
    match copied {
        0 => Cow::Borrowed(code),
        _ => Cow::Owned(out + &code[copied..]),
    }
}

fn strip<'a>(text: &'a str, smuggled: &mut usize, strips_all: bool) -> Cow<'a, str> {
    let mut out = String::new();
    let (mut copied, mut flag_end, mut modifiers, mut end) = (0, 0, 0, 0);
    while let Some(skipped) = text.as_bytes()[end..]
        .iter()
        .position(|&byte| MAY_START_ONE[usize::from(byte)])
    {
        let at = end + skipped;
        let character = text[at..].chars().next().unwrap_or_default();
        end = at + character.len_utf8();
        let is_modifier = matches!(character, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}')
            || (strips_all && matches!(character, '\u{200C}'..='\u{200F}'));
        modifiers = match (is_modifier, skipped) {
            (true, 0) => modifiers + 1,
            _ => usize::from(is_modifier),
        };
        match character {
            BLACK_FLAG => {
                flag_end = at + regional_flag_length(&text[at..]);
                continue;
            }
            '\u{E0000}'..=CANCEL_TAG if at >= flag_end => *smuggled += 1,
            _ if modifiers > 2 => *smuggled += 1,
            _ if !strips_all => continue,
            '\u{AD}' | '\u{200B}' | '\u{FEFF}' => {}
            '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' => {}
            _ if character.is_ascii_control() && !character.is_whitespace() => {}
            _ => continue,
        }
        out.push_str(&text[copied..at]);
        copied = end;
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    out.push_str(&text[copied..]);
    Cow::Owned(out)
}

/// The flags of England, Scotland and Wales are the one honest use of tag characters.
fn regional_flag_length(text: &str) -> usize {
    let spells = |region: &str| {
        let tags = region.bytes().map(|letter| 0xE0000 + u32::from(letter));
        text.chars()
            .skip(1)
            .take(6)
            .map(u32::from)
            .eq(tags.chain([CANCEL_TAG.into()]))
    };
    if ["gbeng", "gbsct", "gbwls"].into_iter().any(spells) {
        7 * BLACK_FLAG.len_utf8()
    } else {
        0
    }
}
