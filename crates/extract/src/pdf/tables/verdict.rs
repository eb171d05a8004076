//! Decides whether the cells that were found by alignment are a table.

use super::cells::{MAX_CELL_LINES, filled, first_lines, has_bold_header, is_figure};
use super::lookalikes::{is_code, is_contents, is_formula, is_list, is_prose, is_river};
use crate::pdf::blocks::Table;

/// `rules` counts the lines that cross the table or bound it. `is_typewritten` is about the page.
pub(super) fn is_table(table: &Table, rules: usize, is_typewritten: bool) -> bool {
    let columns = table.first().map_or(0, Vec::len);
    let rows = table.iter().filter(|row| filled(row) > 1).count();
    let cells: usize = table.iter().map(|row| filled(row)).sum();
    let is_enough = match rows {
        0 | 1 => false,
        2 if rules > 1 => columns > 2 || cells == table.len() * columns,
        2 => {
            cells == table.len() * columns
                && (columns > 2 || has_bold_header(table))
                && has_wide_gutters(table)
        }
        _ => rows * 2 >= table.len() && cells * 4 >= table.len() * columns,
    };
    is_enough
        && table
            .iter()
            .flatten()
            .all(|cell| cell.len() <= MAX_CELL_LINES)
        && is_aligned(table)
        && (rules > rows.min(3)
            || !(is_list(table) || is_code(table, is_typewritten) || is_formula(table)))
        && (rules >= rows || !(is_prose(table) || is_river(table)))
        && !is_contents(table)
}

/// In two lines, narrow gaps or those after a heading's number line up by chance.
fn has_wide_gutters(table: &Table) -> bool {
    let lines = || table.iter().flatten().flatten();
    let is_wide = |column: usize| {
        let side = |column: usize| table.iter().flat_map(move |row| &row[column]);
        let end = side(column - 1)
            .map(|line| line.x1)
            .fold(f32::MIN, f32::max);
        side(column).all(|line| line.x0 - end > 0.55 * line.size)
    };
    (1..table[0].len()).all(is_wide)
        && lines().all(|line| line.spans.len() == 1)
        && lines()
            .zip(lines().skip(1))
            .all(|(a, b)| (a.size - b.size).abs() < 0.15 * a.size)
}

/// In most columns, most cells share an edge or a centre with the next. Chance gaps don't.
fn is_aligned(table: &Table) -> bool {
    let is_straight = |&column: &usize| {
        let pairs = first_lines(table, column).zip(first_lines(table, column).skip(1));
        let (mut all, mut aligned) = (0, 0);
        for (a, b) in pairs {
            let (left, right) = (a.x0 - b.x0, a.x1 - b.x1);
            let offset = left.abs().min(right.abs()).min(left.midpoint(right).abs());
            all += 1;
            aligned += usize::from(offset < 0.35 * a.size || (is_figure(a) && is_figure(b)));
        }
        aligned * 2 >= all
    };
    (0..table[0].len()).filter(is_straight).count() * 3 > table[0].len() * 2
}
