//! Finds a page's tables: by their tags, then by their grids, then by alignment alone.

mod aligned;
mod cells;
mod columns;
mod continued;
mod currency;
mod entries;
mod frames;
mod grid;
mod groups;
mod joins;
mod lookalikes;
mod pieces;
mod regions;
mod rows;
mod stubs;
mod tagged;
mod verdict;
mod wrapped;

use super::blocks::Block;
use super::fractions;
use super::page::Rule;
use super::span::Span;
use super::tags::CellTag;
pub(super) use continued::carry_over;

/// A page's lines, each list sorted.
#[derive(Default)]
pub(super) struct Ruling {
    pub horizontals: Vec<Rule>,
    pub verticals: Vec<Rule>,
    /// The upper and lower edges of filled areas.
    pub shades: Vec<Rule>,
}

/// Moves the spans that lie in tables out of `spans`.
pub(super) fn take(
    spans: &mut Vec<Span>,
    ruling: &Ruling,
    cells: &[CellTag],
    rtl: bool,
) -> Vec<Block> {
    let mut tables = tagged::take_tables(spans, cells);
    tables.extend(grid::take_tables(
        spans,
        &ruling.horizontals,
        &ruling.verticals,
        rtl,
    ));
    // The two halves of a fraction would pass for rows.
    fractions::flatten(spans, &ruling.horizontals);
    currency::attach(spans);
    let mut edges = [&ruling.horizontals[..], &ruling.shades].concat();
    edges.sort_by(|a, b| a.at.total_cmp(&b.at));
    tables.extend(aligned::take_tables(spans, &edges, rtl));
    tables
}
