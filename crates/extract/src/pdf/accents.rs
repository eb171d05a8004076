//! Accents that are drawn as glyphs of their own, as TeX does.

use super::page::Glyph;

/// Makes an accent that is drawn over a letter a combining mark after it.
pub(super) fn attach(glyphs: &mut [Glyph]) {
    if glyphs
        .iter()
        .all(|glyph| glyph.ch.is_ascii() && glyph.ch != '`')
    {
        return;
    }
    for index in 1..glyphs.len() {
        for (accent, letter) in [(index - 1, index), (index, index - 1)] {
            let Some(ch) = combining(glyphs[accent].ch) else {
                continue;
            };
            let mut base = glyphs[letter];
            let centre = glyphs[accent].x + glyphs[accent].width / 2.0;
            if base.ch.is_alphabetic() && (base.x..base.end()).contains(&centre) {
                base.ch = if base.ch == 'ı' { 'i' } else { base.ch };
                (glyphs[index - 1], glyphs[index]) = (base, Glyph { ch, ..base });
            }
        }
    }
}

fn combining(ch: char) -> Option<char> {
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
