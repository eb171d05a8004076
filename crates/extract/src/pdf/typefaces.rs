//! What the pages so far show about each font. Names and flags are often missing or wrong.

use rustc_hash::FxHashMap;

/// Letters measured for a font's weight.
const WEIGHT_SAMPLES: u32 = 6;

/// A set of ASCII characters, a bit for each.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen(u128);

/// The first use of an ASCII character in a font.
pub(super) struct Sighting {
    pub ch: char,
    pub advance: f32,
    /// In thousandths of the font's size. Only the first few letters are measured.
    pub thickness: Option<f32>,
}

/// What one page shows of one font.
pub(super) struct Sample {
    pub font: u128,
    pub sightings: Vec<Sighting>,
}

#[derive(Default)]
pub(super) struct Typefaces(FxHashMap<u128, Typeface>);

#[derive(Clone, Copy, Default)]
pub(super) struct Typeface {
    seen: Seen,
    pitch: Option<f32>,
    proportional: bool,
    stroke_sum: f32,
    strokes: u8,
}

impl Seen {
    /// Says whether `ch` is a visible ASCII character that was not yet in the set.
    pub fn insert(&mut self, ch: char) -> bool {
        let is_new = ch.is_ascii_graphic() && self.0 & bit(ch) == 0;
        if is_new {
            self.0 |= bit(ch);
        }
        is_new
    }

    /// Whether `ch`, which was inserted last, counts towards the font's weight.
    pub fn weighs(self, ch: char) -> bool {
        const LETTERS: u128 = (bit('[') - bit('A')) | (bit('{') - bit('a'));
        ch.is_ascii_alphabetic() && (self.0 & LETTERS).count_ones() <= WEIGHT_SAMPLES
    }
}

impl Typefaces {
    /// Takes in the next page's samples, and returns what is now known of each one's font.
    pub fn learn(&mut self, samples: Vec<Sample>) -> Vec<Typeface> {
        let learn = |Sample { font, sightings }| {
            let typeface = self.0.entry(font).or_default();
            sightings.iter().for_each(|seen| typeface.observe(seen));
            *typeface
        };
        samples.into_iter().map(learn).collect()
    }
}

impl Typeface {
    fn observe(&mut self, sighting: &Sighting) {
        let &Sighting { ch, advance, .. } = sighting;
        // Each thread reports the characters that are new to it.
        if !self.seen.insert(ch) {
            return;
        }
        self.proportional |= (*self.pitch.get_or_insert(advance) - advance).abs() > 5.0;
        if let Some(thickness) = sighting.thickness.filter(|_| self.seen.weighs(ch)) {
            self.stroke_sum += thickness;
            self.strokes += 1;
        }
    }

    /// The thickness of the strokes, in thousandths of the font's size.
    pub fn weight(&self) -> Option<f32> {
        (self.strokes > 0).then(|| self.stroke_sum / f32::from(self.strokes))
    }

    pub fn is_monospaced(&self) -> bool {
        const NARROW: u128 = bit('i') | bit('l') | bit('t') | bit('r') | bit('.') | bit('/');
        const WIDE: u128 = bit('a') | bit('e') | bit('o') | bit('n') | bit('m') | bit('d');
        !self.proportional && self.seen.0 & NARROW != 0 && self.seen.0 & WIDE != 0
    }
}

const fn bit(ascii: char) -> u128 {
    1 << ascii as u32
}
