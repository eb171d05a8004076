//! Carries a table over from one page to the next.

use super::cells::{extent, has_bold_header, is_figure, same_text};
use super::stubs::{gather_stub, is_remainder};
use crate::pdf::blocks::{Block, Body, Table};

/// A running head or foot may stand between the two parts.
const MAX_LINES_BETWEEN: usize = 2;
/// A longer first row is not copied to each page.
const MAX_HEADER_BYTES: usize = 2000;

/// Gives each later part of a table its header, and moves the rest of a split row back to its start.
pub(in crate::pdf) fn carry_over(pages: &mut [Vec<Block>]) {
    let bottoms = pages.iter().flatten().map(|block| block.bounds.bottom);
    let page_bottom = bottoms.fold(0.0, f32::max);
    for next in 1..pages.len() {
        let (before, after) = pages.split_at_mut(next);
        let (before, page) = (&mut before[next - 1], &mut after[0]);
        let Some(last) = outermost_table(before.iter().enumerate().rev()) else {
            continue;
        };
        let is_cut_off = before[last].bounds.bottom > 0.7 * page_bottom;
        let Body::Table(table) = &mut before[last].body else {
            continue;
        };
        if is_cut_off {
            gather_stub(table, page);
        }
        // Where the first block held only the rest of a row, the table goes on in the second.
        for _ in 0..2 {
            if let Some(first) = outermost_table(page.iter().enumerate())
                && let Body::Table(rest) = &mut page[first].body
                && are_aligned(table, rest)
                && carry(table, rest, is_cut_off && first == 0)
            {
                page.remove(first);
            } else {
                break;
            }
        }
    }
}

fn outermost_table<'b>(blocks: impl Iterator<Item = (usize, &'b Block)>) -> Option<usize> {
    let mut lines = 0;
    let mut near = blocks.take_while(|(_, block)| {
        lines += block.lines().len();
        lines <= MAX_LINES_BETWEEN
    });
    Some(
        near.find(|(_, block)| matches!(block.body, Body::Table(_)))?
            .0,
    )
}

fn are_aligned(table: &Table, rest: &Table) -> bool {
    let overlap = |column| {
        extent(table, column)
            .zip(extent(rest, column))
            .is_none_or(|(a, b)| a.0 < b.1 && b.0 < a.1)
    };
    table[0].len() == rest[0].len() && (0..table[0].len()).all(overlap)
}

/// `is_adjacent` says that only the page's end parts the two. Says whether nothing is left of `rest`.
fn carry(table: &mut Table, rest: &mut Table, is_adjacent: bool) -> bool {
    let repeats = table[0].iter().zip(&rest[0]).all(|(a, b)| same_text(a, b));
    if !repeats {
        if !is_adjacent || has_header(rest) {
            return false;
        }
        if has_header(table) {
            rest.insert(0, table[0].clone());
        }
    }
    let body = usize::from(repeats || has_header(table));
    if rest.get(body).is_some_and(|row| is_remainder(table, row)) {
        let last = table.len() - 1;
        let pairs = table[last].iter_mut().zip(rest.remove(body));
        pairs.for_each(|(cell, remainder)| cell.extend(remainder));
    }
    rest.len() <= body
}

/// Whether the first row is bold, or has words over a column of figures.
fn has_header(table: &Table) -> bool {
    let heads_figures = |column: usize| {
        let figures = table[1..]
            .iter()
            .filter(|row| row[column].first().is_some_and(is_figure));
        table[0][column]
            .first()
            .is_some_and(|line| !is_figure(line))
            && figures.count() * 4 >= table.len().max(3) * 3 - 3
    };
    let length: usize = table[0]
        .iter()
        .flatten()
        .map(|line| line.text().len())
        .sum();
    let has_figure = table[0].iter().flatten().any(is_figure);
    length <= MAX_HEADER_BYTES
        && (has_bold_header(table) || (!has_figure && (0..table[0].len()).any(heads_figures)))
}
