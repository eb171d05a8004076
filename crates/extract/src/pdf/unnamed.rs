//! Reads the fonts that name no characters but keep their letters in a well-known order.

use rustc_hash::FxHashMap;

use super::page::Glyph;

/// Such a glyph stands on the page as this character plus its code, until its font is known.
const FIRST_CODE: u32 = 0xf_0000;
/// What to add to a code for its ASCII character. Codes may be ASCII itself, or glyph numbers of a
/// TrueType font in the standard Macintosh order, as Arial and Times New Roman are.
const SHIFTS: [u32; 2] = [0, 29];
const MIN_LETTERS: usize = 24;

pub(super) fn placeholder(code: u32) -> char {
    char::from_u32(FIRST_CODE + code.min(0xffff)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn code(glyph: &Glyph) -> Option<u32> {
    match u32::from(glyph.ch) {
        code @ FIRST_CODE.. => Some(code - FIRST_CODE),
        // Windows keeps the codes of any font that it takes for symbols here.
        code @ 0xf020..=0xf0ff => Some(code - 0xf000),
        _ => None,
    }
}

/// Names the glyphs of each font whose codes on this page spell words.
pub(super) fn recover(glyphs: &mut [Glyph]) {
    let mut fonts: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for glyph in glyphs.iter() {
        if let (Some(code), Some(font)) = (code(glyph), glyph.font) {
            fonts.entry(font).or_default().push(code);
        }
    }
    let shift = |(font, codes): (u32, Vec<u32>)| {
        let mut shifts = SHIFTS.into_iter();
        Some((font, shifts.find(|&shift| spells_words(&codes, shift))?))
    };
    let shifts: FxHashMap<u32, u32> = fonts.into_iter().filter_map(shift).collect();
    if shifts.is_empty() {
        return;
    }
    for glyph in glyphs {
        let named = |glyph: &Glyph| ascii(code(glyph)? + shifts.get(&glyph.font?)?);
        glyph.ch = named(glyph).unwrap_or(glyph.ch);
    }
}

fn ascii(code: u32) -> Option<char> {
    char::from_u32(code).filter(|ch| matches!(ch, ' '..='~'))
}

/// In the languages of the Latin alphabet, about two letters in five are vowels, and a few
/// consonants are rare. Codes in any other order don't show that.
fn spells_words(codes: &[u32], shift: u32) -> bool {
    let text: Vec<char> = codes
        .iter()
        .filter_map(|code| ascii(code + shift))
        .collect();
    let count = |set: &str| {
        text.iter()
            .filter(|ch| set.contains(ch.to_ascii_lowercase()))
            .count()
    };
    let letters = text.iter().filter(|ch| ch.is_ascii_alphabetic()).count();
    letters >= MIN_LETTERS
        && text.len() * 10 >= codes.len() * 9
        && (letters + count(" 0123456789.,")) * 10 >= codes.len() * 9
        && (28..=55).contains(&(count("aeiou") * 100 / letters))
        && count("nrstl") * 100 >= letters * 20
        && count("jqxz") * 100 <= letters * 6
}
