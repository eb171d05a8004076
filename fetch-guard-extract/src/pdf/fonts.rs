//! What the glyphs drawn so far show about each font. Names and flags are often missing or wrong.

use hayro_interpret::font::OutlineGlyph;
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::kurbo::Shape;
use rustc_hash::FxHashMap;

/// Letters measured for a font's weight.
const WEIGHT_SAMPLES: u8 = 6;
/// For a glyph that states none: half an em.
pub(super) const USUAL_ADVANCE: f32 = 500.0;

#[derive(Default)]
pub(super) struct Fonts {
    indexes: FxHashMap<u128, u32>,
    fonts: Vec<Font>,
}

#[derive(Default)]
pub(super) struct Font {
    /// The ASCII characters met, a bit for each.
    seen: u128,
    pitch: Option<f32>,
    proportional: bool,
    stroke_sum: f32,
    strokes: u8,
    /// A substitute whose glyphs are each stretched to the missing font's widths.
    pub stretched: bool,
    characters: Option<FxHashMap<u32, char>>,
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
    pub fn index_of(&mut self, glyph: &OutlineGlyph) -> u32 {
        let key = glyph.identifier().font_key();
        *self.indexes.entry(key).or_insert_with(|| {
            self.fonts.push(Font::default());
            self.fonts.len() as u32 - 1
        })
    }

    pub fn get(&self, index: Option<u32>) -> Option<&Font> {
        self.fonts.get(index? as usize)
    }

    pub fn get_mut(&mut self, index: u32) -> &mut Font {
        &mut self.fonts[index as usize]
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
        let letter = Letter::new(text, glyph.advance_width().unwrap_or(USUAL_ADVANCE));
        if let Some(ch) = letter.ch {
            self.observe(ch, letter.advance, glyph);
        }
        // Unrelated fonts can share one substitute, where all that it lacks is glyph 0.
        if key.1 != 0 {
            self.known.insert(key, letter);
        }
        letter
    }

    fn observe(&mut self, ch: char, advance: f32, glyph: &OutlineGlyph) {
        if !ch.is_ascii_graphic() || self.seen & bit(ch) != 0 {
            return;
        }
        self.seen |= bit(ch);
        self.proportional |= (*self.pitch.get_or_insert(advance) - advance).abs() > 5.0;
        if self.strokes < WEIGHT_SAMPLES && ch.is_ascii_alphabetic() {
            // A stroke's area is about its thickness times half its perimeter.
            let outline = glyph.outline();
            let thickness = 2.0 * outline.area().abs() / outline.perimeter(20.0);
            if thickness.is_finite() {
                self.stroke_sum += thickness as f32;
                self.strokes += 1;
            }
        }
    }

    /// The thickness of the strokes, in thousandths of the font's size.
    pub fn weight(&self) -> Option<f32> {
        (self.strokes > 0).then(|| self.stroke_sum / f32::from(self.strokes))
    }

    pub fn is_monospaced(&self) -> bool {
        const NARROW: u128 = bit('i') | bit('l') | bit('t') | bit('r') | bit('.') | bit('/');
        const WIDE: u128 = bit('a') | bit('e') | bit('o') | bit('n') | bit('m') | bit('d');
        !self.proportional && self.seen & NARROW != 0 && self.seen & WIDE != 0
    }

    /// The character of a glyph that the PDF doesn't name, from the font's own character map.
    fn character(&mut self, glyph: &OutlineGlyph) -> Option<char> {
        self.characters
            .get_or_insert_with(|| characters(glyph).unwrap_or_default())
            .get(&glyph.glyph_id().to_u32())
            .copied()
    }
}

const fn bit(ascii: char) -> u128 {
    1 << ascii as u32
}

fn characters(glyph: &OutlineGlyph) -> Option<FxHashMap<u32, char>> {
    let data = glyph.font_data()?.data;
    let face = ttf_parser::Face::parse((*data).as_ref(), 0).ok()?;
    let map = face
        .tables()
        .cmap?
        .subtables
        .into_iter()
        .find(|map| map.is_unicode())?;
    // Probing takes bounded time, whatever ranges the font claims.
    let characters = (' '..='\u{ffff}')
        .rev()
        .filter_map(|ch| Some((u32::from(map.glyph_index(ch.into())?.0), ch)))
        .filter(|&(glyph, _)| glyph != 0);
    Some(characters.collect())
}
