//! Ruled boxes that hold several rows.

use super::cells::{are_stacked_figures, is_figure, wraps};
use crate::pdf::blocks::{Cell, Table};
use crate::pdf::script;

/// On both sides of a cell's text together, in ems.
const PADDING: f32 = 1.5;

/// Whether a row of a grid is several rows or columns that no line parts.
pub(super) fn holds_rows(row: &[Cell]) -> bool {
    let stacks = |cell: &Cell| {
        let pairs = cell.windows(2);
        pairs
            .filter(|pair| are_stacked_figures(&pair[0], &pair[1]))
            .count()
    };
    let figures = |cell: &Cell| {
        let spans = cell.iter().flat_map(|line| &line.spans);
        spans.filter(|span| script::is_figure(&span.text)).count()
    };
    let tallest = row.iter().map(Vec::len).max().unwrap_or(0);
    let is_lined_up = tallest >= 3 && row.iter().filter(|cell| cell.len() == tallest).count() >= 2;
    row.iter().any(|cell| {
        let has_columns = cell.iter().filter(|line| line.spans.len() > 1).count() >= 2;
        (has_columns && figures(cell) >= 4)
            || stacks(cell) >= 3
            || (is_lined_up && stacks(cell) >= 2)
    })
}

/// Parts each row of a grid whose lines are rows themselves, as when only groups are ruled.
/// `widths` are those of the columns' boxes.
pub(super) fn part_rows(table: Table, widths: &[f32]) -> Table {
    let mut parted = Table::new();
    for row in table {
        let Some(levels) =
            levels(&row, widths).filter(|levels| levels.len() > 2 || !parted.is_empty())
        else {
            parted.push(row);
            continue;
        };
        let first = parted.len();
        parted.resize(first + levels.len(), vec![Cell::new(); row.len()]);
        for (column, cell) in row.into_iter().enumerate() {
            let is_full = cell.len() == levels.len();
            for line in cell {
                // The words of a shorter cell are merged over all the rows.
                let level = levels
                    .iter()
                    .position(|y| (y - line.y).abs() < 0.3 * line.size);
                let level = level.filter(|_| is_full || is_figure(&line)).unwrap_or(0);
                parted[first + level][column].push(line);
            }
        }
    }
    parted
}

/// The baselines of a row's tallest cells, if they are level and each is an entry of its own.
fn levels(row: &[Cell], widths: &[f32]) -> Option<Vec<f32>> {
    let height = row
        .iter()
        .map(Vec::len)
        .max()
        .filter(|&height| height > 1)?;
    let tallest: Vec<_> = row
        .iter()
        .zip(widths)
        .filter(|(cell, _)| cell.len() == height)
        .collect();
    let [(first, _), (second, _), ..] = tallest[..] else {
        return None;
    };
    let is_level = |cell: &Cell| {
        cell.iter()
            .zip(first)
            .all(|(a, b)| (a.y - b.y).abs() < 0.3 * a.size)
    };
    let is_drawn_across = second[0].spans[0].order < first[1].spans[0].order;
    let is_listed = |&(cell, &width): &(&Cell, &f32)| {
        let pairs = || cell.windows(2);
        pairs().all(|pair| are_stacked_figures(&pair[0], &pair[1]))
            || pairs()
                .filter(|pair| !wraps(&pair[0], &pair[1], width - PADDING * pair[0].size))
                .count()
                * 2
                >= height
    };
    (tallest.iter().all(|(cell, _)| is_level(cell))
        && is_drawn_across
        && tallest.iter().any(is_listed))
    .then(|| first.iter().map(|line| line.y).collect())
}
