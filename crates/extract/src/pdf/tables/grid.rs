//! Finds the tables that are drawn with ruled lines.

use std::collections::BTreeMap;

use super::cells::MAX_CELL_LINES;
use super::groups::{holds_rows, part_rows};
use crate::pdf::blocks::{self, Block};
use crate::pdf::page::Rule;
use crate::pdf::rules::TOUCH;
use crate::pdf::span::Span;

/// Moves the spans that lie in ruled tables out of `spans`.
pub(super) fn take_tables(
    spans: &mut Vec<Span>,
    horizontals: &[Rule],
    verticals: &[Rule],
    rtl: bool,
) -> Vec<Block> {
    let (mut horizontals, mut verticals) = (horizontals.to_vec(), verticals.to_vec());
    let mut tables = Vec::new();
    while let Some(seed) = verticals.pop() {
        let grid = Grid::grow(seed, &mut horizontals, &mut verticals);
        if let Some(table) = grid.table(spans, rtl) {
            spans.retain(|span| grid.cell(span).is_none());
            tables.push(table);
        }
    }
    tables
}

struct Grid {
    rows: Axis,
    columns: Axis,
}

/// The lines that run one way, and the edges that they make.
struct Axis {
    rules: Vec<Rule>,
    edges: Vec<f32>,
}

impl Axis {
    fn new(mut rules: Vec<Rule>, crossing: &[Rule]) -> Self {
        rules.sort_by(|a, b| a.at.total_cmp(&b.at));
        // Many tables have no outer frame.
        let mut edges: Vec<f32> = rules.iter().map(|rule| rule.at).collect();
        edges.extend(crossing.iter().map(|rule| rule.from).reduce(f32::min));
        edges.extend(crossing.iter().map(|rule| rule.to).reduce(f32::max));
        edges.sort_by(f32::total_cmp);
        edges.dedup_by(|b, a| *b - *a < TOUCH);
        Self { rules, edges }
    }

    /// The row or column at `at`. A merged cell belongs to the first that it covers.
    fn index(&self, at: f32, across: f32) -> Option<usize> {
        if !(*self.edges.first()?..*self.edges.last()?).contains(&at) {
            return None;
        }
        let before = &self.rules[..self.rules.partition_point(|rule| rule.at <= at)];
        let edge = before
            .iter()
            .rfind(|rule| (rule.from..rule.to).contains(&across));
        Some(edge.map_or(0, |rule| {
            self.edges.partition_point(|&edge| edge <= rule.at) - 1
        }))
    }
}

impl Grid {
    /// Takes every line that is connected to `seed`.
    fn grow(seed: Rule, horizontals: &mut Vec<Rule>, verticals: &mut Vec<Rule>) -> Self {
        let reaches = |a: Rule, b: Rule| (a.from - TOUCH..a.to + TOUCH).contains(&b.at);
        let (mut across, mut down) = (Vec::new(), vec![seed]);
        let (mut across_done, mut down_done) = (0, 0);
        while down_done < down.len() {
            for &rule in &down[down_done..] {
                across
                    .extend(horizontals.extract_if(.., |h| reaches(rule, *h) && reaches(*h, rule)));
            }
            down_done = down.len();
            for &rule in &across[across_done..] {
                down.extend(verticals.extract_if(.., |v| reaches(rule, *v) && reaches(*v, rule)));
            }
            across_done = across.len();
        }
        Self {
            rows: Axis::new(across.clone(), &down),
            columns: Axis::new(down, &across),
        }
    }

    fn cell(&self, span: &Span) -> Option<(usize, usize)> {
        let (x, y) = (span.x0.midpoint(span.x1), span.y - 0.3 * span.size);
        Some((self.rows.index(y, x)?, self.columns.index(x, y)?))
    }

    fn table(&self, spans: &[Span], rtl: bool) -> Option<Block> {
        if self.rows.edges.len() < 3 || self.columns.edges.len() < 3 {
            return None;
        }
        let mut cells: BTreeMap<(usize, usize), Vec<Span>> = BTreeMap::new();
        for span in spans {
            if let Some(cell) = self.cell(span) {
                cells.entry(cell).or_default().push(span.clone());
            }
        }
        let used = |pick: fn(&(usize, usize)) -> usize| {
            let mut indexes: Vec<usize> = cells.keys().map(pick).collect();
            indexes.sort_unstable();
            indexes.dedup();
            indexes
        };
        let (rows, columns) = (used(|cell| cell.0), used(|cell| cell.1));
        // A chart's labels leave most of its grid empty.
        if rows.len() < 2 || columns.len() < 2 || cells.len() * 4 < rows.len() * columns.len() {
            return None;
        }
        let mut table = vec![vec![Vec::new(); columns.len()]; rows.len()];
        for ((row, column), spans) in cells {
            let lines = blocks::cell(spans);
            if lines.len() > MAX_CELL_LINES {
                return None;
            }
            let (row, column) = (
                rows.binary_search(&row).ok()?,
                columns.binary_search(&column).ok()?,
            );
            table[row][column] = lines;
        }
        let edges = &self.columns.edges;
        let width = |&at: &usize| edges.get(at + 1).map_or(0.0, |end| end - edges[at]);
        let table = part_rows(table, &Vec::from_iter(columns.iter().map(width)));
        // Other rows and columns that no line parts are better told by their alignment.
        (!table.iter().any(|row| holds_rows(row))).then(|| Block::table(table, rtl))
    }
}
