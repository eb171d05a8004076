//! The signs of symbol fonts, which files often name by a letter or a private-use character.

use hayro_interpret::font::OutlineGlyph;
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::{Dict, Name};

use super::objects;
use super::page::Glyph;
use crate::symbols::SymbolFont;

/// Greek letters and the parts of brackets are narrower than this, and Wingdings' boxes are wider.
const MAX_SYMBOL_ADVANCE: f32 = 720.0;

/// What a person sees, if that is not the character that the file names.
pub(super) fn of(glyph: &OutlineGlyph, named: Option<&BfString>) -> Option<char> {
    let &BfString::Char(ch) = named? else {
        return None;
    };
    match ch {
        // Adobe's small capitals and old-style figures.
        '\u{f721}'..='\u{f7ff}' => return Some((ch as u8).into()),
        '\u{f020}'..='\u{f0ff}' => {}
        '!'..='ÿ' if u32::from(ch) == glyph.char_code() => {}
        _ => return None,
    }
    let name = glyph.font_data()?.postscript_name?;
    let font = match ch {
        // LibreOffice draws both Symbol and Wingdings with this font, and keeps their codes.
        _ if !name.ends_with("OpenSymbol") => SymbolFont::named(&name)?,
        ..'\u{f020}' | '\u{f0a7}' | '\u{f0a8}' | '\u{f0d8}' => return None,
        '\u{f06c}'..='\u{f077}' | '\u{f0e6}'.. if glyph.advance_width()? > MAX_SYMBOL_ADVANCE => {
            SymbolFont::Wingdings
        }
        _ => SymbolFont::Symbol,
    };
    font.sign(ch.into())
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
