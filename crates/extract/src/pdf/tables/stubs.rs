//! What the end of a page cuts off a table: its last row, or the rest of a row.

use super::cells::{column_width, extent, filled, is_same_type, opening, same_text, wraps};
use crate::pdf::blocks::{Block, Cell, Line, Table};

/// A row or two at the top of a page are too few to be known as a table by themselves. Makes them
/// one if they keep to the columns of `table`.
pub(super) fn gather_stub(table: &Table, page: &mut Vec<Block>) {
    let Some(columns) = (0..table[0].len())
        .map(|column| extent(table, column))
        .collect::<Option<Vec<_>>>()
    else {
        return;
    };
    let column_of = |x0: f32, x1: f32, em: f32| {
        let mut touched = (0..columns.len()).filter(|&at| x0 < columns[at].1 && x1 > columns[at].0);
        let column = touched.next().filter(|_| touched.next().is_none())?;
        let (left, right) = (x0 - columns[column].0, x1 - columns[column].1);
        (left.abs().min(right.abs()).min(left.midpoint(right).abs()) < 0.3 * em).then_some(column)
    };
    let Some(model) = table[table.len() - 1].iter().flatten().next() else {
        return;
    };
    let (mut cells, mut blocks) = (vec![Cell::new(); columns.len()], 0);
    for block in page.iter().take_while(|block| !block.lines().is_empty()) {
        let spans = block.lines().iter().flat_map(|line| &line.spans);
        let placed = spans.map(|span| {
            let is_alike = (span.size - model.size).abs() < 0.1 * model.size;
            Some((
                column_of(span.x0, span.x1, span.size).filter(|_| is_alike)?,
                span,
            ))
        });
        let Some(placed) = placed.collect::<Option<Vec<_>>>() else {
            break;
        };
        placed
            .into_iter()
            .for_each(|(column, span)| cells[column].push(Line::of(vec![span.clone()])));
        blocks += 1;
    }
    cells
        .iter_mut()
        .for_each(|cell| cell.sort_by(|a, b| a.y.total_cmp(&b.y)));
    let mut rows = Table::new();
    let repeats = |(cell, header): (&Cell, &Cell)| {
        cell.len() >= header.len() && same_text(&cell[..header.len()], header)
    };
    if cells.iter().zip(&table[0]).all(repeats) {
        let header = cells.iter_mut().zip(&table[0]);
        rows.push(
            header
                .map(|(cell, header)| cell.drain(..header.len()).collect())
                .collect(),
        );
    }
    let is_one_row = cells.iter().all(|cell| {
        cell.windows(2)
            .all(|pair| pair[1].y - pair[0].y < 1.5 * pair[1].size)
    });
    if is_one_row && (filled(&cells) > 1 || is_remainder(table, &cells)) {
        rows.push(cells);
        page.splice(..blocks, [Block::table(rows, false)]);
    }
}

/// Whether `row` holds the rest of the cells that the end of the page cut short.
pub(super) fn is_remainder(table: &Table, row: &[Cell]) -> bool {
    let last = &table[table.len() - 1];
    let bottom = last
        .iter()
        .flatten()
        .map(|line| line.y)
        .fold(f32::MIN, f32::max);
    let goes_on = |column: usize| match (last[column].last(), row[column].first()) {
        (Some(upper), Some(lower)) => {
            bottom - upper.y < upper.size
                && is_same_type(upper, lower)
                && wraps(upper, lower, column_width(table, column))
        }
        _ => true,
    };
    // Either is rare in the rows so far.
    let is_lowercase = |cell: &Cell| {
        cell.first()
            .is_some_and(|line| opening(line).starts_with(char::is_lowercase))
    };
    let is_odd = |column: usize| {
        let is_rare = |test: &dyn Fn(&Cell) -> bool| {
            let earlier = table[..table.len() - 1]
                .iter()
                .filter(|row| test(&row[column]));
            test(&row[column]) && earlier.count() * 8 < table.len()
        };
        is_rare(&Vec::is_empty) || is_rare(&is_lowercase)
    };
    table.len() > 1 && filled(row) > 0 && (0..row.len()).all(goes_on) && (0..row.len()).any(is_odd)
}
