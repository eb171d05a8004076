//! Takes the tables that a file's tags describe, where the page bears them out.

use std::collections::BTreeMap;

use super::cells::{MAX_CELL_LINES, filled};
use super::groups::holds_rows;
use crate::pdf::blocks::{self, Block, Cell, Table};
use crate::pdf::span::Span;
use crate::pdf::tags::CellTag;

/// Each table is compared with each of the page's spans.
const MAX_TABLES: usize = 64;

/// Moves the spans that lie in tagged tables out of `spans`.
pub(super) fn take_tables(spans: &mut Vec<Span>, cells: &[CellTag]) -> Vec<Block> {
    let tag = |span: &Span| cells.get(usize::from(span.cell).checked_sub(1)?).copied();
    let mut tables: BTreeMap<usize, BTreeMap<(usize, usize), Vec<Span>>> = BTreeMap::new();
    for span in spans.iter() {
        if let Some(CellTag { table, row, column }) = tag(span) {
            let cell = tables.entry(table).or_default().entry((row, column));
            cell.or_default().push(span.clone());
        }
    }
    let mut blocks = Vec::new();
    for (id, cells) in tables.into_iter().take(MAX_TABLES) {
        let is_own = |span: &Span| tag(span).is_some_and(|tag| tag.table == id);
        let Some(block) = table(cells).map(|table| Block::table(table, false)) else {
            continue;
        };
        // Such as a field's value, which would be parted from its row.
        let is_stray = |span: &Span| {
            !is_own(span)
                && (block.bounds.x0..block.bounds.x1).contains(&span.x0)
                && (block.bounds.top..=block.bounds.bottom).contains(&span.y)
        };
        if !spans.iter().any(is_stray) {
            spans.retain(|span| !is_own(span));
            blocks.push(block);
        }
    }
    blocks
}

fn table(cells: BTreeMap<(usize, usize), Vec<Span>>) -> Option<Table> {
    let mut columns: Vec<usize> = cells.keys().map(|place| place.1).collect();
    columns.sort_unstable();
    columns.dedup();
    let (mut table, mut last_row) = (Table::new(), None);
    for ((row, column), spans) in cells {
        if last_row.replace(row) != Some(row) {
            table.push(vec![Cell::new(); columns.len()]);
        }
        table.last_mut()?[columns.binary_search(&column).ok()?] = blocks::cell(spans);
    }
    let is_sound = table.iter().any(|row| filled(row) > 1)
        && table
            .iter()
            .all(|row| is_side_by_side(row) && !holds_rows(row))
        && table
            .iter()
            .flatten()
            .all(|cell| cell.len() <= MAX_CELL_LINES)
        && table.windows(2).all(|pair| is_above(&pair[0], &pair[1]));
    is_sound.then_some(table)
}

fn is_side_by_side(row: &[Cell]) -> bool {
    let starts = || row.iter().filter_map(|cell| Some(cell.first()?.x0));
    starts().is_sorted_by(|a, b| a < b) || starts().is_sorted_by(|a, b| a > b)
}

fn is_above(upper: &[Cell], lower: &[Cell]) -> bool {
    let mut pairs = upper.iter().zip(lower);
    pairs.all(|(upper, lower)| {
        upper
            .last()
            .zip(lower.first())
            .is_none_or(|(a, b)| a.y < b.y)
    })
}
