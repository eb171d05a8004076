//! Words on one baseline with no wide gap between them.

/// A space at which a span may be parted into cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// Its offset in the text.
    pub at: usize,
    pub x0: f32,
    pub x1: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Span {
    pub text: String,
    pub gaps: Vec<Gap>,
    pub x0: f32,
    pub x1: f32,
    pub y: f32,
    pub size: f32,
    /// The stroke thickness of its lightest letter, or 0 if unknown.
    pub weight: f32,
    /// The stroke thickness of its most common font.
    pub usual_weight: f32,
    pub monospaced: bool,
    /// Its place in the order of drawing.
    pub order: usize,
    /// As for a glyph.
    pub cell: u16,
}

impl Span {
    pub fn width(&self) -> f32 {
        self.x1 - self.x0
    }

    /// The text between its gaps, with where each part begins and ends.
    pub fn parts(&self) -> impl Iterator<Item = (&str, f32, f32)> {
        let starts = self.gaps.iter().map(|gap| (gap.at + 1, gap.x1));
        let ends = self.gaps.iter().map(|gap| (gap.at, gap.x0));
        let starts = std::iter::once((0, self.x0)).chain(starts);
        let parts = starts.zip(ends.chain([(self.text.len(), self.x1)]));
        parts.map(|((start, x0), (end, x1))| (&self.text[start..end], x0, x1))
    }

    pub fn drop_first_part(&mut self) {
        if self.gaps.is_empty() {
            return self.text.clear();
        }
        let first = self.gaps.remove(0);
        self.text.drain(..=first.at);
        self.gaps.iter_mut().for_each(|gap| gap.at -= first.at + 1);
        self.x0 = first.x1;
    }

    pub fn drop_last_part(&mut self) {
        let (end, x1) = self.gaps.pop().map_or((0, self.x0), |gap| (gap.at, gap.x0));
        self.text.truncate(end);
        self.x1 = x1;
    }

    /// Puts a word in front, which begins at `x0`.
    pub fn prepend(&mut self, word: &str, x0: f32) {
        self.text = format!("{word} {}", self.text);
        self.gaps
            .iter_mut()
            .for_each(|gap| gap.at += word.len() + 1);
        self.x0 = x0;
    }
}
