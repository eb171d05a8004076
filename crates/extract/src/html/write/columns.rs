//! Finds the column of each cell of a table.

use crate::html::dom::{Dom, Look, NodeId, integer};
use crate::html::names::{Attr, Tag};

/// Spans reach no further than this column.
const MAX_SPANNED: usize = 1024;

#[derive(Default)]
pub(super) struct Columns {
    row: usize,
    next: usize,
    /// For each column, the first row that no cell above reaches into.
    free_from: Vec<usize>,
    /// For each column, whether a style takes it away.
    collapsed: Vec<bool>,
    /// How many more places spans may cover, so that a few bytes can't ask for a huge grid.
    budget: usize,
}

impl Columns {
    pub fn new(dom: &Dom, table: NodeId) -> Self {
        let mut collapsed = Vec::new();
        for group in dom
            .children(table)
            .filter(|&part| dom.tag(part) == Tag::ColGroup)
        {
            let columns = || {
                dom.children(group)
                    .filter(|&child| dom.tag(child) == Tag::Col)
            };
            for column in columns().chain(columns().next().is_none().then_some(group)) {
                let span = dom
                    .attr_named(column, "span")
                    .and_then(integer)
                    .unwrap_or(1)
                    .max(1);
                let end = MAX_SPANNED.min(collapsed.len() + span as usize);
                collapsed.resize(end, dom.look(column).has(Look::COLLAPSED));
            }
        }
        Self {
            collapsed,
            budget: 32 * (dom.end(table) - table),
            ..Self::default()
        }
    }

    pub fn start_group(&mut self) {
        self.free_from.clear();
    }

    pub fn start_row(&mut self) {
        (self.row, self.next) = (self.row + 1, 0);
    }

    /// The first of the cell's columns that is drawn.
    pub fn place(&mut self, dom: &Dom, cell: NodeId) -> Option<usize> {
        while self.budget > 0
            && self
                .free_from
                .get(self.next)
                .is_some_and(|&free| free > self.row)
        {
            (self.next, self.budget) = (self.next + 1, self.budget - 1);
        }
        let (start, span) = (self.next, |name| integer(dom.attr(cell, name)));
        let more = span(Attr::Colspan).map_or(0, |columns| (columns - 1).max(0) as usize);
        let more = more
            .min(self.budget)
            .min(MAX_SPANNED.saturating_sub(start + 1));
        (self.next, self.budget) = (start + 1 + more, self.budget - more);
        // Zero rows mean all the rest of the group.
        if let Some(rows @ (0 | 2..)) = span(Attr::Rowspan)
            && self.next <= MAX_SPANNED
        {
            self.free_from
                .resize(self.free_from.len().max(self.next), 0);
            self.free_from[start..self.next].fill(if rows == 0 {
                usize::MAX
            } else {
                self.row + rows as usize
            });
        }
        (start..self.next).find(|&column| self.collapsed.get(column) != Some(&true))
    }
}
