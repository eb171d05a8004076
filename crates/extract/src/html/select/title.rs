//! Finds the block that shows the page's title.

use rustc_hash::FxHashSet;

use super::Blocks;
use super::tokens::each_word;
use crate::html::metadata::Metadata;
use crate::html::names::Tag;

/// The block that has most in common with the declared title. Many sites use `h1` for their logo,
/// and some use no heading at all.
pub(super) fn find(metadata: &Metadata, blocks: &Blocks) -> Option<usize> {
    let mut title = FxHashSet::default();
    each_word(&metadata.headline, |token| title.extend([token]));
    let mut best = (0.55, None);
    for (at, block) in blocks.list.iter().enumerate() {
        let tokens = blocks.tokens(at);
        if tokens.is_empty() || block.words > 60 {
            continue;
        }
        let shared = tokens.iter().filter(|token| title.contains(token)).count();
        let likeness = 2.0 * shared.min(title.len()) as f32 / (tokens.len() + title.len()) as f32;
        let rank = match block.tag {
            Tag::H1 => 0.7,
            Tag::H2 | Tag::H3 | Tag::H4 => 0.15,
            Tag::Li => -0.2,
            _ => 0.0,
        };
        let score = likeness + rank - blocks.link_share(block) * 0.1;
        if score > best.0 {
            best = (score, Some(at));
        }
    }
    best.1
}

/// Keeps the title's block if it is a heading. Otherwise the writer starts with `title` as one.
pub(super) fn keep_once(blocks: &Blocks, at: usize, title: &str, kept: &mut [bool]) {
    let mut others = blocks.list.iter().zip(&*kept);
    let has_heading = others.any(|(block, &kept)| kept && block.tag == Tag::H1);
    match blocks.list[at].tag {
        Tag::H1 => {
            kept[at] |= !blocks.list.iter().zip(&*kept).any(|(block, &kept)| {
                kept && block.tag == Tag::H1 && blocks.text(block) == blocks.text(&blocks.list[at])
            })
        }
        // The link of a title may be all that a thread is about.
        _ if has_heading || blocks.link_share(&blocks.list[at]) > 0.5 => kept[at] = true,
        _ => {
            kept[at] &= blocks.text(&blocks.list[at]) != title
                || blocks.words_in(kept) == blocks.list[at].words
                || blocks.list[at].tag.heading_level().is_some()
        }
    }
}
