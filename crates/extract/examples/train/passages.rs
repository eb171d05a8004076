//! Labels some of a page's blocks, from a few passages that are content and a few that are not.

use crate::labels::Label;
use crate::words::letters;

/// What a block counts for, in words, if it holds a passage, and if it only stands among those.
const NAMED_WORDS: f32 = 40.0;
const INFERRED_WORDS: f32 = 80.0;

/// Blocks that the passages say nothing about get no words, and so no say in training.
pub fn label(blocks: &[String], kinds: &[u32], with: &[String], without: &[String]) -> Vec<Label> {
    let mut page = String::new();
    let mut ends = Vec::new();
    for block in blocks {
        page += &letters(block);
        ends.push(page.len());
    }
    let block_at = |offset: usize| ends.partition_point(|&end| end <= offset);
    // The blocks of each place where a passage stands.
    let places = |passage: &String| {
        let passage = letters(passage);
        let starts = page.match_indices(&passage).filter(|_| !passage.is_empty());
        Vec::from_iter(starts.map(|(at, _)| block_at(at)..block_at(at + passage.len() - 1) + 1))
    };
    let mut labels = vec![Label::default(); blocks.len()];
    // Of several copies, any one may be the content.
    let wanted = with.iter().map(places).filter(|places| places.len() == 1);
    let wanted: Vec<_> = wanted.flatten().flatten().collect();
    if let (Some(&first), Some(&last)) = (wanted.iter().min(), wanted.iter().max()) {
        let is_alike = |at: &usize| wanted.iter().any(|&other| kinds[other] == kinds[*at]);
        let between: Vec<_> = (first..last).filter(is_alike).collect();
        let length: usize = between.iter().map(|&at| blocks[at].len()).sum();
        for &at in &between {
            let words = INFERRED_WORDS * blocks[at].len() as f32 / length.max(1) as f32;
            labels[at] = Label {
                words,
                content: 1.0,
            };
        }
    }
    let mut name = |run: &[usize], content: f32| {
        for &at in run.iter().filter(|&&at| !blocks[at].is_empty()) {
            let words = NAMED_WORDS / (run.len() as f32).sqrt();
            labels[at] = Label { words, content };
        }
    };
    for passage in without {
        name(&Vec::from_iter(places(passage).into_iter().flatten()), 0.0);
    }
    wanted.iter().for_each(|&at| name(&[at], 1.0));
    labels
}
