//! Questions about cells and their lines.

use crate::pdf::blocks::{Cell, Line, Table};
use crate::pdf::{marks, script};

/// A cell with more is a frame around part of the page.
pub(super) const MAX_CELL_LINES: usize = 30;

pub(super) fn opening(line: &Line) -> &str {
    marks::trim(&line.spans[0].text)
}

pub(super) fn ending(line: &Line) -> &str {
    marks::trim(&line.spans[line.spans.len() - 1].text)
}

pub(super) fn is_figure(line: &Line) -> bool {
    line.spans.iter().any(|span| script::is_figure(&span.text))
        && line
            .spans
            .iter()
            .all(|span| script::is_figure(&span.text) || span.text.len() < 4)
}

/// Whether two lines are each a whole figure. Such lines are seldom in one cell.
pub(super) fn are_stacked_figures(upper: &Line, lower: &Line) -> bool {
    is_figure(upper) && is_figure(lower) && !ending(upper).ends_with(['-', '–', '/', ',', '+'])
}

/// Whether the first word of `lower` had no room on `upper`, in a column of this width.
pub(super) fn wraps(upper: &Line, lower: &Line, width: f32) -> bool {
    let text = opening(lower);
    let breaks = |ch: char| ch == ' ' || script::is_unspaced(ch);
    let word = text.chars().take_while(|&ch| !breaks(ch)).count().max(1);
    let word = lower.spans[0].width() * word as f32 / text.chars().count().max(1) as f32;
    upper.x1 - upper.x0 + 1.15 * word + 0.5 * lower.size > width
}

pub(super) fn is_same_type(a: &Line, b: &Line) -> bool {
    let weights = [a, b].map(|line| line.spans[0].usual_weight);
    let (light, heavy) = (weights[0].min(weights[1]), weights[0].max(weights[1]));
    (a.size - b.size).abs() < 0.1 * a.size && (light == 0.0 || heavy <= 1.2 * light)
}

pub(super) fn filled(row: &[Cell]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

/// The width of the widest line in a column.
pub(super) fn column_width(table: &[Vec<Cell>], column: usize) -> f32 {
    let lines = table.iter().flat_map(|row| &row[column]);
    lines.map(|line| line.x1 - line.x0).fold(0.0, f32::max)
}

pub(super) fn has_bold_header(table: &[Vec<Cell>]) -> bool {
    let weight = |row: &Vec<Cell>| Some(row.iter().flatten().next_back()?.spans[0].usual_weight);
    let mut weights = table
        .iter()
        .filter(|row| filled(row) > 1)
        .filter_map(weight);
    let (header, body) = (weights.next(), weights.next_back());
    header
        .zip(body)
        .is_some_and(|(header, body)| body > 0.0 && header > 1.2 * body)
}

pub(super) fn first_lines(table: &Table, column: usize) -> impl Iterator<Item = &Line> {
    table.iter().filter_map(move |row| row[column].first())
}

pub(super) fn same_text(a: &[Line], b: &[Line]) -> bool {
    a.iter().map(Line::text).eq(b.iter().map(Line::text))
}

/// From the left edge to the right edge of a column's text, if it has any.
pub(super) fn extent(table: &[Vec<Cell>], column: usize) -> Option<(f32, f32)> {
    let lines = table
        .iter()
        .filter(|row| filled(row) > 1)
        .flat_map(|row| &row[column]);
    lines
        .map(|line| (line.x0, line.x1))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
