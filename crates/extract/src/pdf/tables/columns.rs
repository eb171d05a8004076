//! Finds the columns of a region. A few cells may span or overflow them.

use super::pieces::{Band, Cover, MIN_GUTTER, Piece};
use crate::pdf::script;

/// Valleys within valleys.
const MAX_DEPTH: usize = 12;

/// A stretch across the region, and how many pieces lie over it.
#[derive(Clone, Copy)]
struct Step {
    x0: f32,
    x1: f32,
    count: usize,
}

/// The columns, from left to right.
pub(super) fn find(pieces: &[Piece<'_>], bands: &[Band]) -> Cover {
    let mut columns = Cover::new();
    let gutter = MIN_GUTTER * bands[0].size;
    for group in profile(pieces, gutter).split(|step| step.count == 0) {
        part(group, MAX_DEPTH, &mut columns);
    }
    columns.iter_mut().for_each(|column| column.1 -= gutter);
    join_halves(&columns, pieces, bands)
}

/// The column of a piece. One that spans several belongs to the first.
pub(super) fn index(columns: &Cover, piece: &Piece<'_>) -> usize {
    let first = columns
        .partition_point(|column| column.1 < piece.x0)
        .min(columns.len() - 1);
    let overlap = |at: usize| columns[at].1.min(piece.x1) - columns[at].0.max(piece.x0);
    let narrower = (columns[first].1 - columns[first].0).min(piece.x1 - piece.x0);
    if overlap(first) > 0.35 * narrower {
        return first;
    }
    let near = first.saturating_sub(1)..columns.len().min(first + 2);
    near.max_by(|&a, &b| overlap(a).total_cmp(&overlap(b)))
        .unwrap_or(first)
}

/// Each piece is widened by `gutter`, so that narrower gaps close.
fn profile(pieces: &[Piece<'_>], gutter: f32) -> Vec<Step> {
    let ends = pieces
        .iter()
        .flat_map(|piece| [(piece.x0, 1), (piece.x1.max(piece.x0) + gutter, -1)]);
    let mut ends: Vec<(f32, isize)> = ends.collect();
    ends.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    let mut count = 0usize;
    let step = |pair: &[(f32, isize)]| {
        count = count.saturating_add_signed(pair[0].1);
        let (x0, x1) = (pair[0].0, pair[1].0);
        Step { x0, x1, count }
    };
    ends.windows(2).map(step).collect()
}

/// Parts a stretch where far fewer pieces cross it than lie on either side.
fn part(steps: &[Step], depth: usize, columns: &mut Cover) {
    let (Some(first), Some(last)) = (steps.first(), steps.last()) else {
        return;
    };
    let mut peaks_after: Vec<usize> = steps.iter().map(|step| step.count).collect();
    (1..steps.len())
        .rev()
        .for_each(|at| peaks_after[at - 1] = peaks_after[at - 1].max(peaks_after[at]));
    let mut peak = 0;
    let valleys = steps.iter().enumerate().filter(|&(at, step)| {
        peak = peak.max(step.count);
        depth > 0 && step.count * 3 <= peak.min(peaks_after[at])
    });
    let lowest = valleys.min_by(|(_, a), (_, b)| {
        a.count
            .cmp(&b.count)
            .then((b.x1 - b.x0).total_cmp(&(a.x1 - a.x0)))
    });
    match lowest {
        Some((at, _)) => {
            part(&steps[..at], depth - 1, columns);
            part(&steps[at + 1..], depth - 1, columns);
        }
        None => columns.push((first.x0, last.x1)),
    }
}

/// What one stretch of text holds.
#[derive(Clone, Default)]
struct Content {
    bands: Vec<usize>,
    pieces: usize,
    figures: usize,
    currency_signs: usize,
    percent_signs: usize,
}

/// Joins a sign to its figure, and a header to the values that are aligned otherwise.
fn join_halves(columns: &Cover, pieces: &[Piece<'_>], bands: &[Band]) -> Cover {
    let mut contents = vec![Content::default(); columns.len()];
    let offset = bands[0].pieces.start;
    for (number, band) in bands.iter().enumerate() {
        for piece in &pieces[band.pieces.start - offset..band.pieces.end - offset] {
            let content = &mut contents[index(columns, piece)];
            content
                .bands
                .extend((content.bands.last() != Some(&number)).then_some(number));
            content.pieces += 1;
            content.figures += usize::from(script::is_figure(piece.text));
            content.currency_signs += usize::from(piece.text.chars().all(script::is_currency));
            content.percent_signs += usize::from(matches!(piece.text, "%" | ")" | ":"));
        }
    }
    let mut joined = Cover::new();
    let mut open = Content::default();
    for (column, content) in columns.iter().zip(contents) {
        let are_apart = content
            .bands
            .iter()
            .all(|band| open.bands.binary_search(band).is_err());
        // Debits and credits are never on one line either.
        let are_one = (are_apart
            && open.figures.min(content.figures) * 2 < open.pieces.min(content.pieces).max(1))
            || (open.currency_signs * 2 > open.pieces && content.figures > 0)
            || content.percent_signs * 2 > content.pieces;
        match joined.last_mut().filter(|_| are_one) {
            Some(last) => {
                last.1 = column.1;
                let mut bands = [open.bands, content.bands.clone()].concat();
                bands.sort_unstable();
                open = Content { bands, ..content };
            }
            None => {
                joined.push(*column);
                open = content;
            }
        }
    }
    joined
}
