//! Selects a page's main content.
//!
//! A page from a known generator, and a page too small or plain for the scorer to know its like,
//! are kept whole apart from what their markup calls clutter. On any other page, a learned scorer
//! judges each block.

mod ancestry;
mod blocks;
mod clutter;
mod context;
mod decide;
mod features;
mod forest;
mod generators;
mod products;
mod regions;
mod wording;

use std::sync::LazyLock;

use super::names::Tag;
use super::page::Page;
pub(super) use blocks::Blocks;
pub(super) use context::add_context;
pub use decide::BAR;
pub(super) use features::describe;
pub use forest::{Columns, DEPTH, Forest, LEVELS, Tree};
pub(super) use regions::Regions;

/// Features take memory for each block, and no page with more than this is mostly clutter.
const MAX_SCORED_BLOCKS: usize = 50_000;

/// The first forest scores each block by itself. The second also sees the scores around it.
static FORESTS: LazyLock<[Forest; 2]> = LazyLock::new(|| {
    let mut bytes = &include_bytes!("model.bin")[..];
    [Forest::read(&mut bytes), Forest::read(&mut bytes)]
});

/// For each node, whether to write it.
pub(super) fn main_content(page: &Page) -> Vec<bool> {
    select(page, |blocks, regions| {
        let mut columns = describe(page, blocks, regions);
        let first = FORESTS[0].score(&columns);
        add_context(&mut columns, blocks, regions, &first);
        blend(&first, &FORESTS[1].score(&columns))
    })
}

/// The forests err in different places, so their mean beats either.
pub fn blend(first: &[f32], second: &[f32]) -> Vec<f32> {
    first
        .iter()
        .zip(second)
        .map(|(first, second)| (first + second) / 2.0)
        .collect()
}

/// `score` gives each block's chance of being content, and is called only if that is needed.
pub(super) fn select(page: &Page, score: impl FnOnce(&Blocks, &Regions) -> Vec<f32>) -> Vec<bool> {
    let blocks = Blocks::new(&page.dom);
    let mut kept = if let Some(kept) = generators::select(page, &blocks) {
        kept
    } else if clutter::is_small(&blocks) || blocks.list.len() > MAX_SCORED_BLOCKS {
        clutter::all_but_clutter(&blocks)
    } else {
        let regions = Regions::new(&blocks);
        let scores = score(&blocks, &regions);
        if clutter::is_plain(&blocks) {
            decide::trim_menus(&blocks, &scores)
        } else {
            decide::from_scores(page, &blocks, &regions, &scores)
        }
    };
    if !blocks
        .list
        .iter()
        .zip(&kept)
        .any(|(block, &kept)| kept && block.words > 0)
    {
        kept.fill(true);
    }
    decide::keep_title(page, &blocks, &mut kept);
    let mut keep = vec![false; page.dom.len()];
    for (block, _) in blocks.list.iter().zip(kept).filter(|(_, kept)| *kept) {
        keep[block.nodes.clone()].fill(true);
    }
    // The box of a task comes before its text.
    for input in page.dom.all(Tag::Input) {
        keep[input] = keep.get(input + 1) == Some(&true);
    }
    keep
}
