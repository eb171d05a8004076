//! Sums of a value over any run of blocks, in constant time.

use std::ops::Range;

pub(in crate::html) struct Sums(Vec<f64>);

impl Sums {
    pub fn new(values: impl Iterator<Item = f32>) -> Self {
        let running = values.scan(0.0, |total, value| {
            *total += f64::from(value);
            Some(*total)
        });
        Self([0.0].into_iter().chain(running).collect())
    }

    #[inline]
    pub fn over(&self, blocks: &Range<usize>) -> f32 {
        (self.0[blocks.end.min(self.0.len() - 1)] - self.0[blocks.start]) as f32
    }

    #[inline]
    pub fn at(&self, block: usize) -> f32 {
        self.over(&(block..block + 1))
    }

    #[inline]
    pub fn total(&self) -> f32 {
        self.over(&(0..usize::MAX))
    }
}
