//! Reads the letters of fonts, for one thread. A page's letters do not depend on the pages before it.

use hayro_interpret::font::OutlineGlyph;
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::kurbo::Shape;
use rustc_hash::FxHashMap;
use skrifa::{FontRef, MetadataProvider};

use super::typefaces::{Sample, Seen, Sighting};
use super::{signs, unnamed};

/// For a glyph that states none: half an em.
pub(super) const USUAL_ADVANCE: f32 = 500.0;

#[derive(Default)]
pub(super) struct Fonts {
    /// The fonts of this page, by their keys.
    indexes: FxHashMap<u128, u32>,
    in_use: Vec<(u128, Font)>,
    resting: FxHashMap<u128, Font>,
}

#[derive(Default)]
pub(super) struct Font {
    seen: Seen,
    characters: Option<FxHashMap<u32, char>>,
    /// This and what follows last for one page.
    sightings: Vec<Sighting>,
    /// A substitute whose glyphs are each stretched to the missing font's widths.
    pub stretched: bool,
    /// How many more Chinese, Japanese or Korean characters it has set than Latin letters.
    pub ideographs: i32,
    /// By character code and glyph. Looking them up afresh is slow.
    known: FxHashMap<(u32, u32), Letter>,
}

#[derive(Clone, Copy)]
pub(super) struct Letter {
    /// None for a glyph that stands for several characters.
    pub ch: Option<char>,
    pub advance: f32,
}

impl Letter {
    pub fn new(text: Option<BfString>, advance: f32) -> Self {
        let ch = match text {
            Some(BfString::Char(ch)) => Some(ch),
            Some(BfString::String(_)) => None,
            None => Some(char::REPLACEMENT_CHARACTER),
        };
        Self { ch, advance }
    }
}

impl Fonts {
    /// The font's place among those of this page.
    pub fn index_of(&mut self, glyph: &OutlineGlyph) -> u32 {
        let key = glyph.identifier().font_key();
        *self.indexes.entry(key).or_insert_with(|| {
            let font = self.resting.remove(&key).unwrap_or_default();
            self.in_use.push((key, font));
            self.in_use.len() as u32 - 1
        })
    }

    pub fn get_mut(&mut self, index: u32) -> &mut Font {
        &mut self.in_use[index as usize].1
    }

    /// Returns a sample for each of the page's fonts, in the order of their indexes.
    pub fn end_page(&mut self) -> Vec<Sample> {
        self.indexes.clear();
        let rest = |(key, mut font): (u128, Font)| {
            let sightings = std::mem::take(&mut font.sightings);
            (font.stretched, font.ideographs) = (false, 0);
            font.known.clear();
            self.resting.insert(key, font);
            Sample {
                font: key,
                sightings,
            }
        };
        self.in_use.drain(..).map(rest).collect()
    }
}

impl Font {
    pub fn read(&mut self, glyph: &OutlineGlyph) -> Letter {
        let key = (glyph.char_code(), glyph.glyph_id().to_u32());
        match self.known.get(&key) {
            Some(&letter) => letter,
            None => self.learn(key, glyph),
        }
    }

    #[cold]
    fn learn(&mut self, key: (u32, u32), glyph: &OutlineGlyph) -> Letter {
        let text = glyph
            .as_unicode()
            .or_else(|| self.character(glyph).map(BfString::Char));
        let text = signs::of(glyph, text.as_ref()).map(BfString::Char).or(text);
        let text = text.unwrap_or_else(|| BfString::Char(unnamed(glyph)));
        let letter = Letter::new(Some(text), glyph.advance_width().unwrap_or(USUAL_ADVANCE));
        self.ideographs += match letter.ch {
            Some('\u{2e80}'..) => 1,
            ch => -i32::from(ch.is_some_and(|ch| ch.is_ascii_alphabetic())),
        };
        if let Some(ch) = letter.ch.filter(|&ch| self.seen.insert(ch)) {
            self.sightings.push(Sighting {
                ch,
                advance: letter.advance,
                thickness: self.seen.weighs(ch).then(|| thickness(glyph)).flatten(),
            });
        }
        // Unrelated fonts can share one substitute, where all that it lacks is glyph 0.
        if key.1 != 0 {
            self.known.insert(key, letter);
        }
        letter
    }

    /// The character of a glyph that the PDF doesn't name, from the font's own character map.
    fn character(&mut self, glyph: &OutlineGlyph) -> Option<char> {
        let data = glyph.font_data()?.data;
        self.characters
            .get_or_insert_with(|| characters((*data).as_ref()).unwrap_or_default())
            .get(&glyph.glyph_id().to_u32())
            .copied()
    }
}

fn unnamed(glyph: &OutlineGlyph) -> char {
    let is_blank = match glyph.glyph_id().to_u32() {
        0 => matches!(glyph.char_code(), 9 | 10 | 13 | 32),
        _ => glyph.outline().is_empty(),
    };
    if is_blank {
        ' '
    } else {
        unnamed::placeholder(glyph.char_code())
    }
}

/// A stroke's area is about its thickness times half its perimeter.
fn thickness(glyph: &OutlineGlyph) -> Option<f32> {
    let outline = glyph.outline();
    let thickness = 2.0 * outline.area().abs() / outline.perimeter(20.0);
    thickness.is_finite().then_some(thickness as f32)
}

fn characters(font: &[u8]) -> Option<FxHashMap<u32, char>> {
    let map = FontRef::from_index(font, 0).ok()?.charmap();
    if !map.has_map() {
        return None;
    }
    // A symbol font answers for each of its codes twice, and the private one says what it is.
    let first = if map.is_symbol() { '\u{f020}' } else { ' ' };
    // Probing takes bounded time, whatever ranges the font claims.
    let characters = (first..='\u{ffff}')
        .rev()
        .filter_map(|ch| Some((map.map(ch)?.to_u32(), ch)))
        .filter(|&(glyph, _)| glyph != 0);
    Some(characters.collect())
}
