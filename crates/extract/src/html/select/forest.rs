//! Gradient-boosted oblivious trees.
//!
//! Every level of such a tree asks all blocks the same question, so a level is one vectorised
//! comparison over a column.

use std::array::from_fn;

/// Questions in a tree.
pub const DEPTH: usize = 6;
/// A feature is a whole number below this.
pub const LEVELS: usize = 64;
/// Leaves are stored as multiples of this.
const LEAF_UNIT: f32 = 1.0 / 4096.0;

/// The features of a page's blocks, one feature after another.
#[derive(Clone, Default)]
pub struct Columns {
    pub rows: usize,
    pub values: Vec<u8>,
}

impl Columns {
    pub fn width(&self) -> usize {
        self.values.len() / self.rows.max(1)
    }

    pub fn column(&self, feature: usize) -> &[u8] {
        &self.values[feature * self.rows..][..self.rows]
    }

    pub(super) fn add(&mut self, value: impl FnMut(usize) -> u8) {
        self.values.extend((0..self.rows).map(value));
    }

    /// Adds several features, which `row` gives together.
    pub(super) fn add_rows<const N: usize>(&mut self, row: impl FnMut(usize) -> [u8; N]) {
        let rows: Vec<_> = (0..self.rows).map(row).collect();
        (0..N).for_each(|feature| self.values.extend(rows.iter().map(|row| row[feature])));
    }
}

/// A share from 0 to 1, as a feature.
#[inline]
pub(super) fn share(part: f32) -> u8 {
    // Rounds up, so that only nothing is zero. `ceil` would be a library call on most targets.
    ((part * 63.0 + 0.999) as u8).min(63)
}

#[inline]
pub(super) fn ratio(part: f32, whole: f32) -> u8 {
    if whole > 0.0 { share(part / whole) } else { 0 }
}

/// A count as a feature, with four levels for each doubling.
#[inline]
pub(super) fn magnitude(count: f32) -> u8 {
    // A float's exponent and first two mantissa bits are that logarithm.
    (((count.max(0.0) + 1.0).to_bits() >> 21) - (127 << 2)).min(63) as u8
}

/// Log-odds as a feature, with `levels` levels for each unit.
#[inline]
pub(super) fn signed(odds: f32, levels: f32) -> u8 {
    ((odds * levels + 32.5) as u8).min(63)
}

#[derive(Clone)]
pub struct Tree {
    /// Each question is whether a feature is above a level.
    pub questions: [(u16, u8); DEPTH],
    /// What to add to the log-odds, by the answers as bits, the first answer highest.
    pub leaves: [f32; 1 << DEPTH],
}

impl Tree {
    /// `answers` is scratch space with a place for each row.
    pub fn add_to(&self, sums: &mut [f32], columns: &Columns, answers: &mut [u8]) {
        let [a, b, c, d, e, f] = self
            .questions
            .map(|(feature, level)| (&columns.column(feature.into())[..answers.len()], level));
        for (row, answer) in answers.iter_mut().enumerate() {
            *answer = [a, b, c, d, e, f].iter().fold(0, |bits, (column, level)| {
                bits + bits + u8::from(column[row] > *level)
            });
        }
        for (sum, &leaf) in sums.iter_mut().zip(&*answers) {
            *sum += self.leaves[usize::from(leaf) % (1 << DEPTH)];
        }
    }
}

#[derive(Clone, Default)]
pub struct Forest {
    pub trees: Vec<Tree>,
}

impl Forest {
    /// Each row's chance of being content.
    pub fn score(&self, columns: &Columns) -> Vec<f32> {
        let mut sums = vec![0.0; columns.rows];
        let mut answers = vec![0; columns.rows];
        for tree in &self.trees {
            tree.add_to(&mut sums, columns, &mut answers);
        }
        sums.into_iter()
            .map(|sum| 1.0 / (1.0 + (-sum).exp()))
            .collect()
    }

    /// Little-endian 16-bit numbers: the count of trees, then each one's questions and leaves.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.extend((self.trees.len() as u16).to_le_bytes());
        for tree in &self.trees {
            out.extend(
                tree.questions
                    .iter()
                    .flat_map(|&(feature, level)| (feature << 6 | u16::from(level)).to_le_bytes()),
            );
            out.extend(
                tree.leaves
                    .iter()
                    .flat_map(|leaf| ((leaf / LEAF_UNIT).round() as i16).to_le_bytes()),
            );
        }
    }

    pub(super) fn read(bytes: &mut &[u8]) -> Option<Self> {
        const TREE_BYTES: usize = 2 * (DEPTH + (1 << DEPTH));
        let (count, rest) = bytes.split_first_chunk()?;
        let (trees, rest) =
            rest.split_at_checked(usize::from(u16::from_le_bytes(*count)) * TREE_BYTES)?;
        *bytes = rest;
        let trees = trees.chunks(TREE_BYTES).map(|tree| {
            let number = |at: usize| u16::from_le_bytes([tree[2 * at], tree[2 * at + 1]]);
            Tree {
                questions: from_fn(|at| (number(at) >> 6, number(at) as u8 & 63)),
                leaves: from_fn(|at| f32::from(number(DEPTH + at) as i16) * LEAF_UNIT),
            }
        });
        Some(Self {
            trees: trees.collect(),
        })
    }
}
