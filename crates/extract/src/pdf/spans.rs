//! Joins glyphs into spans.

use super::accents;
use super::page::{Glyph, Rule, larger};
use super::pieces::{self, Piece, is_ruled};
use super::script::{self, is_bullet};
use super::span::Span;
use super::typefaces::Typeface;
use super::words;

// Distances are in ems.
/// Pieces drawn at different times join across no more than a wide space.
const PIECE_GAP: f32 = 0.6;
const MARKER_GAP: f32 = 3.5;

/// The spans in the order of drawing. `verticals` are sorted, and no span crosses one at a gap.
pub(super) fn build(glyphs: &[Glyph], verticals: &[Rule], fonts: &[Typeface]) -> Vec<Span> {
    let mut pieces = pieces::of(glyphs, verticals);
    let draws_spaces = glyphs
        .iter()
        .filter(|glyph| glyph.ch == ' ')
        .nth(glyphs.len() / 40)
        .is_some();
    let mut spans = Vec::new();
    let mut joined: Vec<Glyph> = Vec::new();
    for row in pieces.chunk_by_mut(|a, b| b.y - a.y < 0.1 * a.size.min(b.size)) {
        row.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        let mut rest = row.iter().peekable();
        while let Some(mut last) = rest.next() {
            joined.clear();
            joined.extend(&glyphs[last.glyphs.clone()]);
            let mut order = last.glyphs.start;
            while let Some(&next) = rest.peek() {
                if is_inside(last, next, &joined) {
                    let at = joined
                        .iter()
                        .rposition(|glyph| glyph.x < next.x0)
                        .map_or(0, |at| at + 1);
                    joined.splice(at..at, glyphs[next.glyphs.clone()].iter().copied());
                } else if let Some(fresh) = past_overprint(&joined, last, next, glyphs) {
                    joined.extend(fresh);
                    last = if next.x1 > last.x1 { next } else { last };
                } else {
                    let marker = is_marker(&joined);
                    let reach = if marker { MARKER_GAP } else { PIECE_GAP };
                    let gap = (next.x0 - last.x1) / next.size.min(last.size);
                    // Lines of neighbouring cells may come as close as words do.
                    let cell_gap = match (last.in_column, next.in_column) {
                        (true, true) => 0.2,
                        (true, false) | (false, true) if draws_spaces => 0.42,
                        _ => reach,
                    };
                    if !(-0.35..reach).contains(&gap)
                        || last.cell != next.cell
                        || (gap > cell_gap && !marker)
                        || is_ruled(verticals, last.x1, next.x0, next.y, next.size)
                    {
                        break;
                    }
                    // Bullets are often drawn apart from their items.
                    order = if marker {
                        next.glyphs.start
                    } else {
                        order.min(next.glyphs.start)
                    };
                    joined.extend(&glyphs[next.glyphs.clone()]);
                    last = next;
                }
                rest.next();
            }
            spans.extend(span(&mut joined, order, fonts, draws_spaces));
        }
    }
    spans.sort_by_key(|span| span.order);
    spans
}

/// Whether `inner` fills a hole among the glyphs of `outer`, as a sign from another font may.
fn is_inside(outer: &Piece, inner: &Piece, joined: &[Glyph]) -> bool {
    const MAX_GLYPHS: usize = 512;
    let centre = inner.x0.midpoint(inner.x1);
    let covers = |glyph: &Glyph| glyph.ch != ' ' && (glyph.x..glyph.end()).contains(&centre);
    centre < outer.x1
        && inner.x0 > outer.x0
        && inner.x1 - inner.x0 < outer.size
        && joined.len() < MAX_GLYPHS
        && !joined.iter().any(covers)
}

/// Bold type and shadows are faked by drawing the same text again. If `next` begins by doing that,
/// returns its glyphs that go beyond `last`.
fn past_overprint<'g>(
    joined: &[Glyph],
    last: &Piece,
    next: &Piece,
    glyphs: &'g [Glyph],
) -> Option<&'g [Glyph]> {
    const MAX_LOOK_BACK: usize = 512;
    if next.x0 >= last.x1 {
        return None;
    }
    let again = &glyphs[next.glyphs.clone()];
    let is_twin = |a: &Glyph, b: &Glyph| {
        a.ch == b.ch && (a.x - b.x).abs() < (0.2 * a.size).min(0.5 * a.width)
    };
    let back = joined
        .iter()
        .rev()
        .take(MAX_LOOK_BACK)
        .position(|glyph| is_twin(glyph, &again[0]))?;
    let is_inked = |glyph: &&Glyph| !glyph.ch.is_whitespace();
    let mut first = joined[joined.len() - 1 - back..].iter().filter(is_inked);
    let mut repeated = 0;
    for (index, glyph) in again
        .iter()
        .enumerate()
        .filter(|(_, glyph)| is_inked(glyph))
    {
        match first.next() {
            Some(twin) if is_twin(twin, glyph) => repeated = index + 1,
            Some(_) => return None,
            None => break,
        }
    }
    Some(&again[repeated..])
}

fn is_marker(glyphs: &[Glyph]) -> bool {
    match glyphs {
        [only] => {
            is_bullet(only.ch) || only.ch == 'o' || ('\u{f020}'..='\u{f0ff}').contains(&only.ch)
        }
        [label @ .., end] if label.len() <= 3 => {
            matches!(end.ch, '.' | ')')
                && (label.len() == 1
                    || label
                        .iter()
                        .all(|g| g.ch.is_ascii_digit() || "(ivx".contains(g.ch)))
        }
        _ => false,
    }
}

fn span(
    glyphs: &mut [Glyph],
    order: usize,
    fonts: &[Typeface],
    draws_spaces: bool,
) -> Option<Span> {
    accents::attach(glyphs);
    // Word's second bullet is a letter in another font.
    if let [first, .., last] = glyphs
        && first.ch == 'o'
        && first.font != last.font
    {
        let end = first.end() + 0.5 * first.size;
        if glyphs[1..]
            .iter()
            .all(|glyph| glyph.ch == ' ' || glyph.x > end)
        {
            glyphs[0].ch = '◦';
        }
    }
    let inked = || glyphs.iter().filter(|glyph| !glyph.ch.is_whitespace());
    let typical = typical(inked())?;
    let typeface = |glyph: &Glyph| fonts.get(glyph.font? as usize);
    let (mut weight, mut monospaced, mut font) = (f32::MAX, true, None);
    let mut x1 = glyphs[0].x;
    for glyph in inked() {
        x1 = larger(x1, glyph.end());
        if font != Some(glyph.font) && glyph.ch.is_alphanumeric() {
            font = Some(glyph.font);
            let font = typeface(glyph);
            weight = weight.min(font.and_then(|font| font.weight()).unwrap_or(0.0));
            monospaced &= font.is_some_and(|font| font.is_monospaced());
        }
    }
    monospaced &= typeface(typical).is_some_and(|font| font.is_monospaced());
    monospaced = monospaced && !inked().any(|glyph| script::is_unspaced(glyph.ch));
    // A code block can't show a strike.
    monospaced = monospaced && !inked().any(|glyph| glyph.style.struck);
    let (text, gaps) = words::spell(glyphs, typical, monospaced, draws_spaces);
    text.contains(|ch| !matches!(ch, ' ' | char::REPLACEMENT_CHARACTER))
        .then(|| Span {
            text,
            gaps,
            x0: glyphs[0].x,
            x1,
            y: typical.y,
            size: typical.size,
            weight: if font.is_some() { weight } else { 0.0 },
            usual_weight: typeface(typical)
                .and_then(|font| font.weight())
                .unwrap_or(0.0),
            monospaced,
            order,
            cell: typical.cell,
        })
}

/// A glyph of the font and size that most have, by a majority vote.
fn typical<'g>(glyphs: impl Iterator<Item = &'g Glyph>) -> Option<&'g Glyph> {
    let (mut leader, mut lead) = (None::<&Glyph>, 0);
    for glyph in glyphs {
        match leader {
            Some(leader) if leader.font == glyph.font && (leader.size - glyph.size).abs() < 0.1 => {
                lead += 1
            }
            _ if lead > 0 => lead -= 1,
            _ => (leader, lead) = (Some(glyph), 1),
        }
    }
    leader
}
