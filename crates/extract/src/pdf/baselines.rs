//! Finds the glyphs in an area of a page.

use std::ops::Range;

use hayro_interpret::kurbo::Rect;

use super::page::Glyph;

/// Many large areas would take quadratic time, so searches share this many visits to each glyph.
const VISITS_PER_GLYPH: usize = 64;
const MIN_VISITS: usize = 1 << 20;

/// The upright glyphs as runs on one baseline, sorted by the height of their middles.
pub(super) struct Baselines {
    runs: Vec<(f32, Range<usize>)>,
    visits_left: usize,
}

impl Baselines {
    pub fn of(glyphs: &[Glyph]) -> Self {
        let (mut runs, mut start) = (Vec::new(), 0);
        for run in glyphs.chunk_by(|a, b| a.y == b.y && a.size == b.size && a.turn == b.turn) {
            if run[0].turn == 0 {
                runs.push((run[0].middle(), start..start + run.len()));
            }
            start += run.len();
        }
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            runs,
            visits_left: MIN_VISITS + VISITS_PER_GLYPH * glyphs.len(),
        }
    }

    /// The indexes of the glyphs whose centres lie in `area`, in the order of drawing.
    pub fn within(&mut self, glyphs: &[Glyph], area: Rect) -> Vec<usize> {
        let first = self.runs.partition_point(|run| f64::from(run.0) < area.y0);
        let mut found = Vec::new();
        for (middle, run) in &self.runs[first..] {
            if f64::from(*middle) > area.y1 || self.visits_left < run.len() {
                break;
            }
            self.visits_left -= run.len();
            let centre = |index: usize| f64::from(glyphs[index].x + glyphs[index].width / 2.0);
            let inside = |&index: &usize| (area.x0..=area.x1).contains(&centre(index));
            found.extend(run.clone().filter(inside));
        }
        found.sort_unstable();
        found
    }
}
