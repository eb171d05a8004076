//! The typical value of a measure.

/// The median of values that each count as often as their weight.
pub(super) fn median(values: impl Iterator<Item = (f32, usize)>) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = values.iter().map(|value| value.1).sum::<usize>() / 2;
    let middle = values.iter().find(|value| {
        let reached = value.1 > rest;
        rest = rest.saturating_sub(value.1);
        reached
    });
    middle.map_or(0.0, |value| value.0)
}
