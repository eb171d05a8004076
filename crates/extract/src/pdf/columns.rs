//! Reading order. Most files draw their text in that order, so it stands unless the page's
//! geometry contradicts it.

use std::collections::BTreeSet;

use super::blocks::{Block, Bounds};
use super::script;
use super::span::Span;

/// Ordering compares every pair of blocks. A page with more is a map or a chart.
const MAX_BLOCKS: usize = 400;
/// Each pass parts the columns at one more gutter.
const PASSES: usize = 3;

/// Regroups columns of prose that were drawn a row at a time, straight across the gutter.
pub(super) fn untangle(spans: &mut [Span], rtl: bool) {
    for _ in 0..PASSES {
        let (mut floor, mut index, mut changed) = (0, 0, false);
        while index + 1 < spans.len() {
            let Some(mut gutter) = Gutter::between(&spans[index], &spans[index + 1]) else {
                index += 1;
                continue;
            };
            let near = |a: &Span, b: &Span| (a.y - b.y).abs() < 3.0 * a.size.min(b.size);
            let (mut start, mut end) = (index, index + 2);
            while end < spans.len()
                && near(&spans[end - 1], &spans[end])
                && gutter.admits(&spans[end])
            {
                end += 1;
            }
            while start > floor
                && near(&spans[start - 1], &spans[start])
                && gutter.admits(&spans[start - 1])
            {
                start -= 1;
            }
            let run = &mut spans[start..end];
            if gutter.parts_prose(run) {
                let orders: Vec<usize> = run.iter().map(|span| span.order).collect();
                run.sort_by_key(|span| gutter.is_before(span) != rtl);
                run.iter_mut()
                    .zip(orders)
                    .for_each(|(span, order)| span.order = order);
                changed = true;
            }
            (floor, index) = (end, end);
        }
        if !changed {
            return;
        }
    }
}

/// A strip of blank paper down the page.
struct Gutter {
    x0: f32,
    x1: f32,
}

impl Gutter {
    /// The gap between two lines of prose that stand side by side.
    fn between(a: &Span, b: &Span) -> Option<Self> {
        let (x0, x1) = (a.x1.min(b.x1), a.x0.max(b.x0));
        let alike = (0.5..2.0).contains(&(a.width() / b.width()));
        (x1 - x0 > 0.8 * a.size
            && (a.y - b.y).abs() < 1.5 * a.size
            && alike
            && is_prose(a)
            && is_prose(b))
        .then_some(Self { x0, x1 })
    }

    /// Narrows to leave `span` on one side, if that leaves a gutter.
    fn admits(&mut self, span: &Span) -> bool {
        let (x0, x1) = if span.x0 - self.x0 > self.x1 - span.x1 {
            (self.x0, self.x1.min(span.x0))
        } else {
            (self.x0.max(span.x1), self.x1)
        };
        let open = x1 - x0 > 0.7 * span.size;
        if open {
            *self = Self { x0, x1 };
        }
        open
    }

    fn is_before(&self, span: &Span) -> bool {
        span.x0 >= self.x1
    }

    /// The alternative is a table, whose cells are short or uneven.
    fn parts_prose(&self, run: &[Span]) -> bool {
        let crossings = run
            .windows(2)
            .filter(|pair| self.is_before(&pair[0]) != self.is_before(&pair[1]));
        let (mut all, mut prose) = (0, 0);
        for pair in crossings {
            all += 1;
            prose += usize::from(Self::between(&pair[0], &pair[1]).is_some());
        }
        let long = run.iter().filter(|span| is_prose(span)).count();
        prose >= 3 && prose * 5 >= all * 2 && long * 10 >= run.len() * 7
    }
}

fn is_prose(span: &Span) -> bool {
    span.width() > 7.0 * span.size
        && (span.text.matches(' ').nth(1).is_some() || span.text.contains(script::is_unspaced))
}

/// Puts each block after those above it and after the column beside it.
pub(super) fn reading_order(mut blocks: Vec<Block>, rtl: bool) -> Vec<Block> {
    blocks.sort_by_key(|block| block.order);
    if blocks.len() > MAX_BLOCKS {
        return blocks;
    }
    let shapes: Vec<(Bounds, bool)> = blocks
        .iter()
        .map(|block| (block.bounds, is_column(block)))
        .collect();
    let precedes = |a: usize, b: usize| {
        let ((a, a_is_column), (b, b_is_column)) = (shapes[a], shapes[b]);
        if a.x0.max(b.x0) < a.x1.min(b.x1) {
            return a.bottom < b.top;
        }
        a_is_column
            && b_is_column
            && a.top.max(b.top) < a.bottom.min(b.bottom)
            && (a.x0 < b.x0) != rtl
    };
    let count = blocks.len();
    let mut waits_for: Vec<usize> = (0..count)
        .map(|b| (0..count).filter(|&a| precedes(a, b)).count())
        .collect();
    let mut left: BTreeSet<usize> = (0..count).collect();
    let mut blocks: Vec<Option<Block>> = blocks.into_iter().map(Some).collect();
    let mut ordered = Vec::with_capacity(count);
    let mut last = None;
    while let Some(&earliest) = left.first() {
        // Finish a column before going back for what was drawn ahead of it.
        let below =
            |&next: &usize| last.is_some_and(|last| next == last + 1 && precedes(last, next));
        let ready = || left.iter().copied().filter(|&index| waits_for[index] == 0);
        let next = ready()
            .find(below)
            .or_else(|| ready().next())
            .unwrap_or(earliest);
        left.remove(&next);
        for &later in left.iter().filter(|&&later| precedes(next, later)) {
            waits_for[later] -= 1;
        }
        ordered.extend(blocks[next].take());
        last = Some(next);
    }
    ordered
}

/// Whether the page is set in columns.
pub(super) fn has_prose_side_by_side(blocks: &[Block]) -> bool {
    let columns: Vec<Bounds> = blocks
        .iter()
        .filter(|block| is_column(block))
        .map(|block| block.bounds)
        .take(MAX_BLOCKS)
        .collect();
    columns.iter().any(|a| {
        columns
            .iter()
            .any(|b| a.x1 < b.x0 && a.top.max(b.top) < a.bottom.min(b.bottom))
    })
}

pub(super) fn is_column(block: &Block) -> bool {
    let prose = block.lines().iter().filter(|line| {
        line.spans
            .iter()
            .any(|span| is_prose(span) && !span.text.ends_with(':'))
    });
    prose.count() >= 2
}
