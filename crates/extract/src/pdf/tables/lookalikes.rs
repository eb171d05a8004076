//! The other things that line up as a table does.

use super::cells::{column_width, ending, first_lines, has_bold_header, is_figure, opening};
use crate::pdf::blocks::{Cell, Line, Table};
use crate::pdf::script;

/// Whether at least this many tenths of the lines pass a test.
fn share<'l>(
    lines: impl Iterator<Item = &'l Line>,
    tenths: usize,
    test: impl Fn(&Line) -> bool,
) -> bool {
    let (all, passed) = lines.fold((0, 0), |(all, passed), line| {
        (all + 1, passed + usize::from(test(line)))
    });
    passed * 10 >= all * tenths
}

/// Each row is a text after a label such as `1.`, `(a)` or `[12]`, and there is no header.
pub(super) fn is_list(table: &Table) -> bool {
    let is_label = |line: &Line| {
        let text = line.text();
        let counter = text.trim_matches(|ch: char| !ch.is_alphanumeric());
        let is_enclosed =
            counter.len() < text.len() && (counter.len() <= 4 || text.starts_with('['));
        is_enclosed
            || counter.chars().count() == 1
            || (counter.len() <= 8 && counter.chars().all(|ch| ch.is_ascii_digit() || ch == '.'))
    };
    let is_item = |row: &&Vec<Cell>| {
        let mut cells = row.iter().filter_map(|cell| cell.first());
        cells.next_back().is_some_and(|text| !is_figure(text)) && cells.all(is_label)
    };
    table.iter().take(1).all(|row| is_item(&row))
        && table.iter().filter(is_item).count() * 10 >= table.len() * 7
}

/// Titles that lead to page numbers.
pub(super) fn is_contents(table: &Table) -> bool {
    let has_leader = |line: &Line| {
        line.spans
            .iter()
            .any(|span| span.text.contains("....") || span.text.contains(". . ."))
    };
    let led = table
        .iter()
        .filter(|row| row.iter().flatten().any(has_leader));
    let is_page = |line: &Line| {
        ending(line)
            .rsplit([' ', '.'])
            .next()
            .is_some_and(|page| page.len() <= 4)
    };
    let last = table[0].len() - 1;
    led.count() * 3 >= table.len()
        && share(first_lines(table, last), 8, is_page)
        && (last < 2 || !share(first_lines(table, last - 1), 5, is_figure))
}

/// A code block keeps its own alignment. Its lines may be numbered in another font.
pub(super) fn is_code(table: &Table, is_typewritten: bool) -> bool {
    // A typewritten report gets no code blocks.
    if is_typewritten && table.len() > 2 && share(table.iter().flatten().flatten(), 4, is_figure) {
        return false;
    }
    let is_numbered = share(first_lines(table, 0), 8, |line| {
        opening(line).starts_with(|ch: char| ch.is_ascii_digit())
    });
    let lines = table
        .iter()
        .flat_map(|row| &row[usize::from(is_numbered)..])
        .flatten();
    let is_typed = |line: &Line| line.spans.iter().any(|span| span.monospaced);
    share(lines, 7, is_typed) && !has_bold_header(table)
}

pub(super) fn is_formula(table: &Table) -> bool {
    let is_relation = |ch: char| "=≡≈∑∫∏⎛⎝⎜⎡⎢⎣⎧⎨⎩→⇒\u{fffd}".contains(ch);
    let has_relation = |line: &Line| {
        opening(line).starts_with(is_relation)
            || ending(line).ends_with(is_relation)
            || opening(line).contains(" = ")
    };
    let related = table
        .iter()
        .filter(|row| row.iter().flatten().any(has_relation));
    let has_word = |line: &Line| {
        opening(line)
            .split(|ch: char| !ch.is_alphabetic())
            .any(|word| word.len() > 3)
    };
    let is_number = |line: &Line| {
        let label = opening(line)
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'));
        label.is_some_and(|label| {
            label.len() <= 5 && label.ends_with(|ch: char| ch.is_ascii_digit())
        })
    };
    let lines = || table.iter().flatten().flatten();
    (related.count() * 4 >= table.len() && !share(lines(), 4, has_word))
        || (first_lines(table, table[0].len() - 1).any(is_number)
            && lines().any(|line| line.text().contains('=')))
}

/// Columns of prose that were drawn straight across the page: sentences run on from row to row.
pub(super) fn is_prose(table: &Table) -> bool {
    (0..table[0].len()).any(|column| {
        let width = column_width(table, column);
        let cells = || {
            table
                .iter()
                .map(|row| &row[column])
                .filter(|cell| !cell.is_empty())
        };
        let runs_on = cells().zip(cells().skip(1)).filter(|(upper, lower)| {
            let (upper, lower) = (&upper[upper.len() - 1], &lower[0]);
            width > 10.0 * upper.size
                && lower.y - upper.y < 1.55 * upper.size
                && upper.x1 - upper.x0 > 0.75 * width
                && !ending(upper).ends_with(['.', '。'])
                && opening(lower).starts_with(|ch: char| {
                    ch.is_lowercase() || script::is_unspaced(ch) || script::is_rtl(ch)
                })
        });
        runs_on.count() * 5 >= cells().count().max(2) * 2
    })
}

/// Wide spaces that happen to line up in loosely set or recognised text.
pub(super) fn is_river(table: &Table) -> bool {
    let is_close = |row: &&Vec<Cell>| {
        let lines = || row.iter().filter_map(|cell| cell.first());
        lines()
            .zip(lines().skip(1))
            .all(|(a, b)| (b.x0 - a.x1).abs() < 2.0 * a.size)
    };
    let later = table
        .iter()
        .flat_map(|row| &row[1..])
        .filter_map(|cell| cell.first());
    table.iter().filter(is_close).count() * 3 >= table.len() * 2
        && share(later, 6, |line| {
            opening(line).starts_with(char::is_lowercase)
        })
        && !has_bold_header(table)
}
