//! Selects a page's main content.
//!
//! A page from a known generator, and a page too small or plain for the scorer to know its like,
//! are kept whole apart from what their markup calls clutter. On any other page, a learned scorer
//! judges each block.

mod blocks;
mod clutter;
mod context;
mod decide;
mod features;
mod forest;
mod generators;
mod regions;
mod wording;

use std::sync::LazyLock;

use super::names::Tag;
use super::page::Page;
pub(super) use blocks::Blocks;
pub(super) use context::add_context;
pub(super) use features::describe;
pub use forest::{Columns, DEPTH, Forest, LEVELS, Tree};
pub(super) use regions::Regions;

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
        FORESTS[1].score(&columns)
    })
}

/// `score` gives each block's chance of being content, and is called only if that is needed.
pub(super) fn select(page: &Page, score: impl FnOnce(&Blocks, &Regions) -> Vec<f32>) -> Vec<bool> {
    let blocks = Blocks::new(&page.dom);
    let mut kept = if let Some(kept) = generators::select(page, &blocks) {
        kept
    } else if clutter::is_simple(&blocks) {
        clutter::all_but_clutter(&blocks)
    } else {
        let regions = Regions::new(&blocks);
        decide::from_scores(&blocks, &regions, &score(&blocks, &regions))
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
