//! Gathers the glyphs that were drawn one after another along a line.

use std::ops::Range;

use super::page::{Glyph, Rule, larger};

/// A wider gap, in ems, parts columns or cells.
const SPAN_GAP: f32 = 0.9;

/// Glyphs that were drawn one after another.
pub(super) struct Piece {
    pub glyphs: Range<usize>,
    pub x0: f32,
    pub x1: f32,
    pub y: f32,
    pub size: f32,
    pub cell: u16,
    /// It was drawn straight before or after the line over or under it.
    pub in_column: bool,
}

/// Sorted by height.
pub(super) fn of(glyphs: &[Glyph], verticals: &[Rule]) -> Vec<Piece> {
    let mut pieces = gather(glyphs, verticals);
    pieces.sort_by(|a, b| a.y.total_cmp(&b.y));
    if seat_raised(&mut pieces, glyphs) {
        pieces.sort_by(|a, b| a.y.total_cmp(&b.y));
    }
    pieces
}

fn gather(glyphs: &[Glyph], verticals: &[Rule]) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut last_x = 0.0;
    for (index, glyph) in glyphs.iter().enumerate() {
        if glyph.ch.is_whitespace() {
            continue;
        }
        let continued = pieces.last_mut().filter(|piece| {
            let em = larger(piece.size, glyph.size);
            (glyph.y - piece.y).abs() < 0.55 * em
                && glyph.cell == piece.cell
                && glyph.x > last_x - 0.4 * em
                && glyph.x - piece.x1 < SPAN_GAP * em
                && !is_ruled(verticals, piece.x1, glyph.x, glyph.y, em)
        });
        match continued {
            Some(piece) => {
                piece.glyphs.end = index + 1;
                piece.x1 = larger(piece.x1, glyph.end());
                // Follow the baseline, and not what is raised or lowered from it.
                if glyph.size >= 0.95 * piece.size {
                    (piece.y, piece.size) = (glyph.y, glyph.size);
                }
            }
            None => pieces.push(Piece {
                glyphs: index..index + 1,
                x0: glyph.x,
                x1: glyph.end(),
                y: glyph.y,
                size: glyph.size,
                cell: glyph.cell,
                in_column: false,
            }),
        }
        last_x = glyph.x;
    }
    for next in 1..pieces.len() {
        let (a, b) = (&pieces[next - 1], &pieces[next]);
        let offset = (a.x0 - b.x0).abs().min((a.x0 + a.x1 - b.x0 - b.x1).abs());
        if offset < 0.1 * a.size && (0.9..1.8).contains(&((b.y - a.y) / a.size)) {
            (pieces[next - 1].in_column, pieces[next].in_column) = (true, true);
        }
    }
    pieces
}

/// Moves raised and lowered pieces that were drawn apart from their words into those words' rows.
/// `pieces` are sorted by height. Says whether any moved.
fn seat_raised(pieces: &mut [Piece], glyphs: &[Glyph]) -> bool {
    const MAX_GLYPHS: usize = 8;
    const MAX_NEIGHBOURS: usize = 32;
    let mut moves = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if piece.glyphs.len() > MAX_GLYPHS
            || !glyphs[piece.glyphs.clone()]
                .iter()
                .any(|g| g.ch.is_alphanumeric())
        {
            continue;
        }
        let is_near = |other: &&Piece| (other.y - piece.y).abs() < piece.size;
        let below = pieces[index + 1..].iter().take_while(is_near);
        let above = pieces[..index].iter().rev().take_while(is_near);
        let mut near = below.take(MAX_NEIGHBOURS).chain(above.take(MAX_NEIGHBOURS));
        let base = near.find(|base| {
            (0.5..0.9).contains(&(piece.size / base.size))
                && (-0.35..0.6).contains(&((base.y - piece.y) / base.size))
                && piece.x0 > base.x0
                && piece.x0 < base.x1 + 0.2 * base.size
        });
        moves.extend(base.map(|base| (index, base.y)));
    }
    moves.iter().for_each(|&(index, y)| pieces[index].y = y);
    !moves.is_empty()
}

/// Whether one of the sorted `verticals` stands in the gap from `left` to `right`.
pub(super) fn is_ruled(verticals: &[Rule], left: f32, right: f32, baseline: f32, em: f32) -> bool {
    let middle = baseline - 0.3 * em;
    right - left > 0.15 * em
        && verticals[verticals.partition_point(|rule| rule.at < left)..]
            .iter()
            .take_while(|rule| rule.at <= right)
            .any(|rule| rule.from < middle && middle < rule.to)
}
