//! The signs of symbol fonts, which files often name by a letter or a private-use character.

use hayro_interpret::font::OutlineGlyph;
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::{Dict, Name};

use super::objects;
use super::page::Glyph;
use crate::symbols::SymbolFont;

/// Greek letters and the parts of brackets are narrower than this, and Wingdings' boxes are wider.
const MAX_SYMBOL_ADVANCE: f32 = 720.0;
/// For ≤, ≥, ≠, ticks and crosses. OpenSymbol has none of these, and no letter from A to z.
const TYPED_FOR_SIGNS: [char; 7] = ['£', '³', '¹', 'û', 'ü', 'ý', 'þ'];

/// What a person sees, if that is not the character that the file names.
pub(super) fn of(glyph: &OutlineGlyph, named: Option<&BfString>) -> Option<char> {
    let &BfString::Char(ch) = named? else {
        return None;
    };
    // Adobe's small capitals and old-style figures.
    if let '\u{f721}'..='\u{f7ff}' = ch {
        return Some((ch as u8).into());
    }
    let is_private = matches!(ch, '\u{f020}'..='\u{f0ff}');
    let is_own_code = matches!(ch, '!'..='ÿ') && u32::from(ch) == glyph.char_code();
    let is_typed = ch.is_ascii_alphabetic() || TYPED_FOR_SIGNS.contains(&ch);
    if !(is_private || is_own_code || is_typed) {
        return None;
    }
    let name = glyph.font_data()?.postscript_name?;
    let font = match name.ends_with("OpenSymbol") {
        true if is_private || is_typed => imitated_font(ch as u8, glyph.advance_width()?),
        false if is_private || is_own_code => SymbolFont::named(&name),
        _ => None,
    };
    font?.sign(ch.into())
}

/// LibreOffice draws both Symbol and Wingdings with OpenSymbol, and keeps their codes: as
/// private-use characters, or as the letters that were typed.
fn imitated_font(code: u8, advance: f32) -> Option<SymbolFont> {
    match code {
        0xa7 | 0xa8 | 0xd8 => None,
        0x6c..=0x77 | 0xe6.. if advance > MAX_SYMBOL_ADVANCE => Some(SymbolFont::Wingdings),
        _ => Some(SymbolFont::Symbol),
    }
}

/// hayro names only the fonts that it has as TrueType. If a page has one other symbol font, the
/// private-use characters that are left are taken to be its signs.
pub(super) fn name_the_rest(glyphs: &mut [Glyph], fonts: &Dict<'_>) {
    let is_private = |glyph: &&mut Glyph| matches!(glyph.ch, '\u{f020}'..='\u{f0ff}');
    let mut private = glyphs.iter_mut().filter(is_private).peekable();
    if private.peek().is_none() {
        return;
    }
    let mut unnamed = fonts.keys().filter_map(|key| unnamed_font(fonts.get(key)?));
    if let Some(font) = unnamed.next()
        && unnamed.all(|other| other == font)
    {
        private.for_each(|glyph| glyph.ch = font.sign(glyph.ch.into()).unwrap_or(glyph.ch));
    }
}

fn unnamed_font(font: Dict<'_>) -> Option<SymbolFont> {
    let symbols = SymbolFont::named(font.get::<Name<'_>>(b"BaseFont")?.as_str())?;
    let descendant = objects::items(&font, "DescendantFonts").pop();
    let font = descendant.and_then(|font| font.into_dict()).unwrap_or(font);
    let descriptor = font.get::<Dict<'_>>(b"FontDescriptor").unwrap_or_default();
    (!descriptor.contains_key(b"FontFile2")).then_some(symbols)
}
