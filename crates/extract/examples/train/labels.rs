//! Labels a page's blocks by finding their words in its true text.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::words::{Word, is_unspaced, words};

#[derive(Clone, Copy, Default)]
pub struct Label {
    pub words: f32,
    /// The share of the words that are content.
    pub content: f32,
}

/// Returns the labels, and the number of words in the true text.
pub fn align(blocks: &[String], truth: &str) -> (Vec<Label>, f32) {
    let true_words = words(truth);
    // Words match if a run of this many around them does.
    let is_spaced = truth.matches(is_unspaced).count() * 2 < true_words.len();
    let run = if is_spaced { 3 } else { 6 };
    let runs: FxHashSet<_> = true_words.windows(run).collect();
    let lines: FxHashSet<_> = truth.lines().map(words).collect();
    let blocks: Vec<_> = blocks.iter().map(|text| words(text)).collect();

    // Runs cross the blocks' borders, so that a short block is judged with its neighbours.
    let page = blocks.concat();
    let mut matched = vec![false; page.len()];
    for (at, _) in page
        .windows(run)
        .enumerate()
        .filter(|(_, run)| runs.contains(run))
    {
        matched[at..at + run].fill(true);
    }
    let mut start = 0;
    let mut evidence = Vec::new();
    for block in &blocks {
        let end = start + block.len();
        let own = if lines.contains(block) {
            1.0
        } else {
            mean(&matched[start..end])
        };
        let around = mean(&matched[start.saturating_sub(30)..page.len().min(end + 30)]);
        evidence.push((own, around));
        start = end;
    }

    // Each true word is given out once, so of two copies only the likelier one is content.
    let mut unclaimed: FxHashMap<&Word, u32> = FxHashMap::default();
    true_words
        .iter()
        .for_each(|word| *unclaimed.entry(word).or_default() += 1);
    let mut order: Vec<_> = (0..blocks.len()).collect();
    let strength = |at: usize| evidence[at].0 + evidence[at].1 / 2.0;
    order.sort_by(|&a, &b| strength(b).total_cmp(&strength(a)));
    let mut labels: Vec<_> = blocks
        .iter()
        .map(|block| Label {
            words: block.len() as f32,
            content: 0.0,
        })
        .collect();
    for at in order {
        let is_left = |word: &Word| unclaimed.get(word).is_some_and(|&count| count > 0);
        let left = mean(&blocks[at].iter().map(is_left).collect::<Vec<_>>());
        if evidence[at].0 < 0.4 || left < 0.5 {
            labels[at].content = left.min(evidence[at].0 + 0.2) / 2.0;
            continue;
        }
        let claim = |word: &Word| {
            let count = unclaimed.get_mut(word).filter(|count| **count > 0);
            count.map(|count| *count -= 1).is_some()
        };
        labels[at].content = mean(&blocks[at].iter().map(claim).collect::<Vec<_>>());
    }
    (labels, true_words.len() as f32)
}

fn mean(flags: &[bool]) -> f32 {
    flags.iter().filter(|&&flag| flag).count() as f32 / flags.len().max(1) as f32
}
