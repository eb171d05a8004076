//! Finds the runs of lines that share gutters. Each may be a table.

use std::ops::Range;

use super::pieces::{self, Band, Cover, MAX_COLUMNS, MIN_GUTTER};

// Blank paper between two lines, in ems.
/// Within a cell.
const MAX_LEADING: f32 = 0.85;
/// Between rows.
const MAX_PADDING: f32 = 2.3;
/// Between rows that agree in every column.
const MAX_SPACING: f32 = 4.0;

/// Ranges of `bands`, each with its cover.
pub(super) fn find(bands: &[Band]) -> Vec<(Range<usize>, Cover)> {
    let (mut regions, mut floor, mut start) = (Vec::new(), 0, 0);
    while start < bands.len() {
        let (mut cover, mut end) = (bands[start].cover.clone(), start + 1);
        if !(2..=MAX_COLUMNS).contains(&cover.len()) {
            start += 1;
            continue;
        }
        while end < bands.len() && grow(&mut cover, bands, end) {
            end += 1;
        }
        let rows = bands[start..end].iter().filter(|band| band.cover.len() > 1);
        if rows.count() > 1 {
            regions.push((top(bands, floor, start, &cover)..end, cover));
            floor = end;
        }
        start = end;
    }
    regions
}

fn blank_above(bands: &[Band], index: usize) -> f32 {
    (bands[index].top - bands[index - 1].bottom) / bands[index].size.min(bands[index - 1].size)
}

/// How many of the gutters of `cover` a band leaves open.
fn open_gutters(cover: &Cover, band: &Band) -> usize {
    let gutter = MIN_GUTTER * band.size;
    let is_open = |pair: &&[(f32, f32)]| {
        let at = band
            .cover
            .partition_point(|text| text.0 < pair[0].1 + gutter);
        at == 0 || band.cover[at - 1].1 < pair[1].0 - gutter
    };
    cover.windows(2).filter(is_open).count()
}

/// Says whether the band at `index` goes on with the columns of `cover`, and widens them.
fn grow(cover: &mut Cover, bands: &[Band], index: usize) -> bool {
    let (band, blank) = (&bands[index], blank_above(bands, index));
    let (gutters, open) = (cover.len() - 1, open_gutters(cover, band));
    let wider = pieces::union(cover, &band.cover, MIN_GUTTER * band.size);
    let is_larger = band.size > 1.15 * bands[index - 1].size;
    let fits = match band.cover[..] {
        [_] if is_larger || blank > MAX_PADDING => false,
        [_] if open == gutters => true,
        // A cell's line that crosses what only seemed to be a gutter.
        [(x0, _)] if x0 > cover[0].1 && open > 0 && blank < MAX_LEADING => true,
        [(_, x1)] => return is_section_label(cover, bands, index, x1),
        _ if open == gutters && band.cover.len() == cover.len() && gutters > 1 => {
            blank < MAX_SPACING
        }
        _ if open * 3 > gutters * 2 => blank < MAX_PADDING,
        _ => open * 2 >= gutters && blank < 0.7 * MAX_PADDING,
    };
    let fits = fits && (2..=MAX_COLUMNS).contains(&wider.len());
    if fits {
        *cover = wider;
    }
    fits
}

/// Whether a line that crosses gutters heads the rows below it, in the same table.
fn is_section_label(cover: &Cover, bands: &[Band], index: usize, x1: f32) -> bool {
    // The first row's own label may wrap.
    const MAX_LOOK_AHEAD: usize = 3;
    let is_near = |at: usize| blank_above(bands, at) < 0.6 * MAX_PADDING;
    let ahead = (index + 1..bands.len()).take(MAX_LOOK_AHEAD);
    let mut ahead =
        ahead.take_while(|&at| is_near(at) && open_gutters(cover, &bands[at]) + 1 == cover.len());
    cover.len() > 2
        && x1 < cover[cover.len() - 1].0
        && is_near(index)
        && ahead.any(|at| bands[at].cover.len() * 3 >= cover.len() * 2)
}

/// A tall cell of the first row begins above the others.
fn top(bands: &[Band], floor: usize, start: usize, cover: &Cover) -> usize {
    let is_cell_line = |index: usize| {
        bands[index].cover.len() == 1
            && open_gutters(cover, &bands[index]) + 1 == cover.len()
            && blank_above(bands, index + 1) < MAX_LEADING
    };
    let top = (floor..start)
        .rev()
        .take_while(|&index| is_cell_line(index))
        .last();
    match top {
        // The last line of a paragraph.
        Some(top)
            if top > floor && blank_above(bands, top) < blank_above(bands, top + 1) + 0.05 =>
        {
            top + 1
        }
        top => top.unwrap_or(start),
    }
}
