//! Finds the text that a drawn line strikes out.

use hayro_interpret::kurbo::Rect;

use super::baselines::Baselines;
use super::page::{Glyph, Rule};

/// From the middle of the small letters, in ems. Underlines and overlines lie further off.
const MAX_OFFSET: f32 = 0.17;
/// The largest text that is searched, in points.
const MAX_SIZE: f32 = 48.0;

pub(super) fn mark(glyphs: &mut [Glyph], baselines: &mut Baselines, horizontals: &[Rule]) {
    for line in horizontals {
        let reach = MAX_OFFSET * MAX_SIZE;
        let (top, bottom) = (line.at - reach, line.at + reach);
        let area = Rect::new(line.from.into(), top.into(), line.to.into(), bottom.into());
        let mut crossed = baselines.within(glyphs, area);
        crossed.retain(|&index| {
            let glyph = &glyphs[index];
            (glyph.middle() - line.at).abs() < MAX_OFFSET * glyph.size
        });
        if fits(line, crossed.iter().map(|&index| &glyphs[index])) {
            crossed
                .iter()
                .for_each(|&at| glyphs[at].style.struck = true);
        }
    }
}

/// A strike is about as long as its words. A chart's or a table's line runs on past them.
fn fits<'g>(line: &Rule, crossed: impl Iterator<Item = &'g Glyph>) -> bool {
    let (mut from, mut to, mut inked, mut em) = (f32::MAX, f32::MIN, 0.0, 0.0);
    let mut letters = String::new();
    for glyph in crossed {
        (from, to) = (from.min(glyph.x), to.max(glyph.end()));
        (inked, em) = (inked + glyph.width, glyph.size);
        letters.extend(glyph.ch.is_alphanumeric().then_some(glyph.ch));
    }
    // TeX draws a euro sign as a C with bars.
    !matches!(&*letters, "" | "C")
        && from - line.from < em
        && line.to - to < em
        && inked > 0.5 * (line.to - line.from)
}
