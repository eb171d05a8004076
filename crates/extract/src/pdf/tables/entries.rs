//! The lines of a region, each in its column, before they are gathered into cells.

use super::cells::wraps;
use crate::pdf::blocks::Line;

// From one baseline to the next in a cell, in ems.
pub(super) const MAX_STEP: f32 = 1.75;
const MAX_PARAGRAPH_STEP: f32 = 2.7;

/// One column's text on one baseline.
pub(super) struct Entry {
    pub line: Line,
    pub column: usize,
    pub band: usize,
    /// Of its first and last piece, in the order of drawing.
    pub ranks: (usize, usize),
    /// It reaches into another column.
    pub spans_columns: bool,
}

/// What stands above a band.
#[derive(Clone, Copy)]
pub(super) struct Boundary {
    pub is_ruled: bool,
    /// Blank paper, in ems.
    pub blank: f32,
}

pub(super) struct Entries<'e> {
    /// By column, then from the top.
    pub all: &'e [Entry],
    pub boundaries: &'e [Boundary],
    /// Of each column's widest line.
    pub widths: Vec<f32>,
    /// For each band, a bit for each column that it has text in.
    pub filled: Vec<u128>,
}

impl<'e> Entries<'e> {
    pub fn new(all: &'e [Entry], boundaries: &'e [Boundary], columns: usize) -> Self {
        let mut entries = Self {
            all,
            boundaries,
            widths: vec![0.0; columns],
            filled: vec![0; boundaries.len()],
        };
        for entry in all {
            entries.filled[entry.band] |= 1 << entry.column;
            if !entry.spans_columns {
                let width = &mut entries.widths[entry.column];
                *width = width.max(entry.line.x1 - entry.line.x0);
            }
        }
        entries
    }

    pub fn has_mates(&self, entry: &Entry) -> bool {
        self.filled[entry.band].count_ones() > 1
    }

    pub fn are_neighbours(&self, upper: &Entry, lower: &Entry) -> bool {
        upper.column == lower.column
            && step(upper, lower) < MAX_PARAGRAPH_STEP
            && !self.boundaries[upper.band + 1..lower.band.max(upper.band) + 1]
                .iter()
                .any(|above| above.is_ruled)
    }

    pub fn wraps(&self, upper: &Entry, lower: &Entry) -> bool {
        wraps(&upper.line, &lower.line, self.widths[upper.column])
    }

    pub fn vertical_pairs(&self) -> impl Iterator<Item = (&Entry, &Entry)> {
        let pairs = self.all.windows(2).map(|pair| (&pair[0], &pair[1]));
        pairs.filter(|(upper, lower)| upper.column == lower.column)
    }
}

/// Whether `lower` was drawn straight after `upper`.
pub(super) fn follows(upper: &Entry, lower: &Entry) -> bool {
    upper.ranks.1 + 1 == lower.ranks.0
}

/// From one baseline to the other, in ems.
pub(super) fn step(upper: &Entry, lower: &Entry) -> f32 {
    (lower.line.y - upper.line.y) / upper.line.size.max(lower.line.size)
}
