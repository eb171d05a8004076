//! Decides which lines of a column make one cell. Most files draw a table cell by cell, so the
//! order of drawing tells.

use super::cells::{are_stacked_figures, ending, is_same_type, opening};
use super::entries::{Entries, Entry, MAX_STEP, follows, step};
use super::wrapped::continuing_bands;

/// For each entry, whether it goes on with the cell of the entry before it.
pub(super) fn continuations(entries: &Entries<'_>) -> Vec<bool> {
    let (trusts_order, is_by_cell) = drawing_order(entries);
    let by_shape = if is_by_cell {
        Vec::new()
    } else {
        continuing_bands(entries)
    };
    let row_step = row_step(entries);
    let (mut continues, mut cell_has_mates) = (vec![false], entries.has_mates(&entries.all[0]));
    for pair in entries.all.windows(2) {
        let (upper, lower) = (&pair[0], &pair[1]);
        let by_order = trusts_order
            && follows(upper, lower)
            && match cell_has_mates {
                true if is_by_cell => step(upper, lower) < MAX_STEP || lower.column > 0,
                true => step(upper, lower) < MAX_STEP && !entries.has_mates(lower),
                false => goes_on_from_label(entries, upper, lower, row_step),
            };
        let by_shape = by_shape.get(lower.band) == Some(&true) && upper.band + 1 == lower.band;
        let joins = entries.are_neighbours(upper, lower) && (by_order || by_shape);
        cell_has_mates = entries.has_mates(lower) || (joins && cell_has_mates);
        continues.push(joins);
    }
    continues
}

/// Whether the table is drawn row by row, and whether also cell by cell.
fn drawing_order(entries: &Entries<'_>) -> (bool, bool) {
    let mut drawn: Vec<&Entry> = entries.all.iter().collect();
    drawn.sort_unstable_by_key(|entry| entry.ranks.0);
    let turns = drawn
        .windows(2)
        .filter(|pair| pair[0].column != pair[1].column)
        .count();
    let (mut chained, mut wrapped, mut stacked) = (0, 0, 0);
    for (upper, lower) in entries.vertical_pairs().filter(|(a, b)| follows(a, b)) {
        chained += 1;
        wrapped += usize::from(entries.wraps(upper, lower));
        stacked += usize::from(are_stacked_figures(&upper.line, &lower.line));
    }
    let columns = entries.widths.len();
    let is_by_row = stacked < turns
        && (turns >= 2 * columns || (turns >= columns && wrapped * 4 >= chained * 3));
    let goes_up = |pair: &[&Entry]| pair[1].line.y < pair[0].line.y - 0.4 * pair[0].line.size;
    (
        is_by_row,
        is_by_row && chained > 0 && drawn.windows(2).any(goes_up),
    )
}

/// About the least step from one row to the next.
fn row_step(entries: &Entries<'_>) -> f32 {
    let pairs = entries
        .vertical_pairs()
        .filter(|(upper, lower)| !follows(upper, lower));
    let mut steps: Vec<f32> = pairs.map(|(upper, lower)| step(upper, lower)).collect();
    steps.sort_by(f32::total_cmp);
    steps.get(steps.len() / 8).copied().unwrap_or(0.0)
}

/// A line with nothing beside it is either the top of a tall cell, or the label of a section.
fn goes_on_from_label(entries: &Entries<'_>, upper: &Entry, lower: &Entry, row_step: f32) -> bool {
    let step = step(upper, lower);
    step < MAX_STEP
        && is_same_type(&upper.line, &lower.line)
        && (upper.column > 0
            || step < 0.9 * row_step && entries.wraps(upper, lower)
            || entries.wraps(upper, lower)
                && !ending(&upper.line).ends_with(':')
                && opening(&lower.line).starts_with(|ch: char| ch.is_lowercase() || ch == '('))
}
