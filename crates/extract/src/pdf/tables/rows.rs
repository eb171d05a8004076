//! Gathers the lines of each column into cells, and the cells into rows.

use super::entries::{Boundary, Entries, Entry};
use super::joins;
use crate::pdf::blocks::{Cell, Table};

/// `entries` are sorted by column, then from the top.
pub(super) fn assemble(entries: Vec<Entry>, boundaries: &[Boundary], columns: usize) -> Table {
    let continues = joins::continuations(&Entries::new(&entries, boundaries, columns));
    let mut cells: Vec<(usize, Cell)> = Vec::new();
    for (entry, continues) in entries.into_iter().zip(continues) {
        match cells.last_mut().filter(|_| continues) {
            Some((_, cell)) => cell.push(entry.line),
            None => cells.push((entry.column, vec![entry.line])),
        }
    }
    let mut table = rows(cells, columns);
    raise_merged_labels(&mut table);
    table
}

/// A label that is merged over several rows may be centred on them, but is drawn with the first.
fn raise_merged_labels(table: &mut Table) {
    let order = |cell: &Cell| Some(cell.first()?.spans[0].order);
    let last_drawn = |row: &[Cell]| row.iter().filter_map(order).max();
    for row in 2..table.len() {
        let label = order(&table[row][0]);
        let is_later = |&at: &usize| table[at][0].is_empty() && last_drawn(&table[at]) > label;
        if label.is_some()
            && let Some(first) = (1..row).rev().take_while(is_later).last()
            && last_drawn(&table[first - 1]) < label
        {
            table[first][0] = std::mem::take(&mut table[row][0]);
        }
    }
    table.retain(|row| row.iter().any(|cell| !cell.is_empty()));
}

/// A cell joins the row that it overlaps, unless it or a cell level with it finds its column taken.
fn rows(mut cells: Vec<(usize, Cell)>, columns: usize) -> Table {
    cells.sort_by(|a, b| a.1[0].y.total_cmp(&b.1[0].y));
    let (mut table, mut bottom) = (Table::new(), f32::MIN);
    for level in cells.chunk_by_mut(|a, b| b.1[0].y - a.1[0].y < 0.3 * a.1[0].size) {
        let first = &level[0].1[0];
        let has_room = |row: &Vec<Cell>| level.iter().all(|(column, _)| row[*column].is_empty());
        if first.y - 0.8 * first.size > bottom || !table.last().is_some_and(has_room) {
            table.push(vec![Cell::new(); columns]);
            bottom = f32::MIN;
        }
        let row = table.len() - 1;
        for (column, cell) in level {
            bottom = bottom.max(cell[cell.len() - 1].y);
            table[row][*column].append(cell);
        }
    }
    table
}
