//! Decides which blocks are content.

use super::{
    Blocks, Regions, clutter, cuts, generators, headings, inherit, labels, outskirts, pictures,
    strays,
};
use crate::html::metadata::Metadata;
use crate::html::page::Page;

/// Features take memory for each block, and no page with more than this is mostly clutter.
const MAX_SCORED_BLOCKS: usize = 50_000;
/// If the scorer keeps less than this, it has missed the content.
const MIN_WORDS: u32 = 50;
/// The same for an article, which may be one line under a video.
const MIN_ARTICLE_WORDS: u32 = 15;
/// Stands in for a score: no reason to keep a block, and none to drop it.
const UNSCORED: f32 = 0.1;

/// A page from a known generator, and a page too small or plain for the scorer to know its like,
/// are kept whole apart from what their markup calls clutter. `score` gives each block's chance of
/// being content, and is called only if that is needed.
pub(super) fn decide(
    page: &Page,
    blocks: &Blocks,
    regions: &Regions,
    title: Option<usize>,
    score: impl FnOnce() -> Vec<f32>,
) -> Vec<bool> {
    if let Some(kept) = generators::select(page, blocks) {
        return kept;
    }
    let (mut kept, scores) = if clutter::is_small(blocks) || blocks.list.len() > MAX_SCORED_BLOCKS {
        (
            clutter::all_but_clutter(blocks),
            vec![UNSCORED; blocks.list.len()],
        )
    } else {
        let scores = score();
        (
            choose(&page.metadata, blocks, regions, title, &scores),
            scores,
        )
    };
    if let Some(title) = title {
        labels::attach_lead(blocks, regions, title, &scores, &mut kept);
        labels::attach_price(&page.metadata, blocks, title, &mut kept);
    }
    inherit::complete_lists(blocks, regions, &mut kept);
    inherit::complete_texts(blocks, regions, &scores, &mut kept);
    headings::attach(blocks, regions, &scores, &mut kept);
    headings::attach_section_labels(blocks, regions, &mut kept);
    labels::attach_captions(blocks, &mut kept);
    if !clutter::is_small(blocks) && !clutter::is_plain(blocks) {
        strays::drop_cross_links(&page.metadata, blocks, &mut kept);
        strays::drop_long_menus(blocks, &mut kept);
        strays::drop_repeated_captions(&page.metadata, blocks, regions, &mut kept);
        strays::drop_labels(blocks, regions, &mut kept);
    }
    pictures::attach(blocks, &mut kept);
    kept
}

fn choose(
    metadata: &Metadata,
    blocks: &Blocks,
    regions: &Regions,
    title: Option<usize>,
    scores: &[f32],
) -> Vec<bool> {
    if clutter::is_plain(blocks) {
        return clutter::trim_ends(blocks, scores);
    }
    let mut kept = cuts::choose(metadata, blocks, regions, scores);
    if let Some(title) = title {
        outskirts::trim(metadata, blocks, regions, title, scores, &mut kept);
    }
    inherit::continue_texts(blocks, regions, scores, &mut kept);
    inherit::complete_posts(blocks, regions, &mut kept);
    inherit::attach_appendices(blocks, regions, scores, &mut kept);
    strays::drop_site_frame(blocks, &mut kept);
    let least = if metadata.is_article() {
        MIN_ARTICLE_WORDS
    } else {
        MIN_WORDS
    };
    match blocks.words_in(&kept) < least {
        true => clutter::all_but_clutter(blocks),
        false => kept,
    }
}
