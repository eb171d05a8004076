//! Parts a page at the gutters between its columns, so that no table is sought across them.

use super::pieces::{self, Cover, MAX_COLUMNS, Piece};
use crate::pdf::page::Rule;
use crate::pdf::script;

/// In ems.
const MIN_GUTTER: f32 = 0.6;

/// Moves the stretches of `frame` that are set in columns out of it, a frame for each side.
/// `frame` is sorted by its pieces' tops.
pub(super) fn split<'s>(frame: &mut Vec<Piece<'s>>, edges: &[Rule]) -> Vec<Vec<Piece<'s>>> {
    let bands = pieces::bands(frame);
    let (mut rest, mut sides, mut start) = (Vec::with_capacity(frame.len()), Vec::new(), 0);
    while start < bands.len() {
        let (mut cover, mut end) = (Cover::new(), start);
        while let Some(band) = bands.get(end) {
            let wider = pieces::union(&cover, &band.cover, MIN_GUTTER * band.size);
            if !(2..=MAX_COLUMNS).contains(&wider.len()) {
                break;
            }
            (cover, end) = (wider, end + 1);
        }
        end = end.max(start + 1);
        let run = &frame[bands[start].pieces.start..bands[end - 1].pieces.end];
        match halves(run, &cover, edges) {
            Some(halves) => sides.extend(halves),
            None => rest.extend(run),
        }
        start = end;
    }
    *frame = rest;
    sides
}

/// The two sides of the first gutter that parts texts which have nothing to do with each other.
pub(super) fn halves<'s>(
    run: &[Piece<'s>],
    cover: &Cover,
    edges: &[Rule],
) -> Option<[Vec<Piece<'s>>; 2]> {
    if cover.len() < 2 || run.len() < 4 {
        return None;
    }
    let mut drawn: Vec<&Piece<'_>> = run.iter().collect();
    drawn.sort_unstable_by_key(|piece| piece.rank);
    let gutter = cover.windows(2).find(|pair| {
        is_drawn_apart(&drawn, pair[1].0) && !is_one_table(run, pair[0], pair[1], edges)
    })?;
    let (left, right) = run.iter().partition(|piece| piece.x0 < gutter[1].0);
    Some([left, right])
}

/// Whether each side of `x` is mostly drawn in one go. A table's rows go from side to side.
fn is_drawn_apart(drawn: &[&Piece<'_>], x: f32) -> bool {
    let (mut total, mut longest, mut turns) = ([0, 0], [0, 0], 0);
    for run in drawn.chunk_by(|a, b| (a.x0 < x) == (b.x0 < x)) {
        let side = usize::from(run[0].x0 < x);
        total[side] += run.len();
        longest[side] = run.len().max(longest[side]);
        turns += 1;
    }
    let is_whole = |side: usize, tenths: usize| longest[side] * 10 >= total[side] * tenths;
    match turns {
        // A header over an empty column.
        3 if total.contains(&1) => false,
        ..=3 => is_whole(0, 5) && is_whole(1, 5),
        _ => is_whole(0, 7) && is_whole(1, 7) && longest[0].min(longest[1]) > 6,
    }
}

/// Reports and forms often draw a table one column at a time.
fn is_one_table(run: &[Piece<'_>], left: (f32, f32), right: (f32, f32), edges: &[Rule]) -> bool {
    let column = |(x0, x1): (f32, f32)| -> Vec<&Piece<'_>> {
        run.iter()
            .filter(|piece| (x0..=x1).contains(&piece.x0))
            .collect()
    };
    let (before, after) = (column(left), column(right));
    let is_level = |piece: &Piece<'_>, others: &[&Piece<'_>]| {
        let reach = 0.4 * piece.span.size;
        let at = others.partition_point(|other| other.top() < piece.top() - reach);
        others
            .get(at)
            .is_some_and(|other| other.top() < piece.top() + reach)
    };
    let level = after
        .iter()
        .filter(|piece| is_level(piece, &before))
        .count();
    let is_mostly = |column: &[&Piece<'_>], test: fn(&Piece<'_>) -> bool| {
        column.iter().filter(|piece| test(piece)).count() * 2 > column.len()
    };
    let is_prose = |piece: &Piece<'_>| piece.x1 - piece.x0 > 12.0 * piece.span.size;
    let (first, last) = (&run[0], &run[run.len() - 1]);
    let crossing = edges.iter().filter(|edge| {
        (first.bottom()..last.top()).contains(&edge.at) && edge.from < left.1 && edge.to > right.0
    });
    let is_padded = after
        .windows(2)
        .all(|pair| pair[1].top() - pair[0].bottom() > 0.6 * pair[0].span.size);
    let has_prose = is_mostly(&before, is_prose) || is_mostly(&after, is_prose);
    crossing.count() * 12 >= (before.len() + after.len()).max(24)
        || (level * 10 >= after.len() * 8
            && is_mostly(&after, |piece| script::is_figure(piece.text)))
        || (level == after.len() && level >= 3 && is_padded && !has_prose)
}
