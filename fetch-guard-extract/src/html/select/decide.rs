//! Turns the blocks' scores into a text that reads whole.

use super::regions::Sums;
use super::{Blocks, Regions, clutter};
use crate::html::names::Tag;
use crate::html::page::Page;

/// A gap in running text is closed if it is no longer than this many blocks.
const MAX_GAP: usize = 12;

pub(super) fn from_scores(blocks: &Blocks, regions: &Regions, scores: &[f32]) -> Vec<bool> {
    let list = &blocks.list;
    let bar = best_bar(blocks, scores);
    let mut kept: Vec<_> = list
        .iter()
        .zip(scores)
        .map(|(block, &score)| {
            // Code and tables are seldom clutter, and often the answer.
            let is_data = block.tag == Tag::Pre
                || (block.tag == Tag::Table && blocks.link_share(block) < 0.7);
            block.words > 0 && score >= if is_data { bar / 4.0 } else { bar }
        })
        .collect();
    complete_lists(blocks, regions, &mut kept);
    close_gaps(blocks, regions, scores, &mut kept);
    attach_headings(blocks, scores, &mut kept);
    attach_images(blocks, &mut kept);
    let words: u32 = list
        .iter()
        .zip(&kept)
        .map(|(block, &kept)| block.words * u32::from(kept))
        .sum();
    if words < 25 {
        clutter::all_but_clutter(blocks)
    } else {
        kept
    }
}

/// The score from which keeping a block raises the expected F1: half of that F1, at its best.
fn best_bar(blocks: &Blocks, scores: &[f32]) -> f32 {
    let weighted = || {
        blocks
            .list
            .iter()
            .map(|block| block.words as f32)
            .zip(scores)
    };
    let content: f32 = weighted().map(|(words, score)| words * score).sum();
    (0..4).fold(0.3, |bar, _| {
        let above = weighted().filter(|&(_, &score)| score >= bar);
        let (found, kept) = above.fold((0.0, 0.0), |(found, kept), (words, score)| {
            (found + words * score, kept + words)
        });
        found / (kept + content).max(1.0)
    })
}

/// A list that is mostly kept is kept whole: a reader can't tell that an item is missing.
fn complete_lists(blocks: &Blocks, regions: &Regions, kept: &mut [bool]) {
    let list = &blocks.list;
    let words = Sums::new(list.iter().map(|block| block.words as f32));
    let kept_words = Sums::new(
        list.iter()
            .zip(&*kept)
            .map(|(block, &kept)| block.words as f32 * f32::from(kept)),
    );
    for (at, block) in list.iter().enumerate() {
        let around = &regions.around(at).blocks;
        if matches!(block.tag, Tag::Li | Tag::Dt | Tag::Dd)
            && kept_words.over(around) * 2.0 > words.over(around)
        {
            kept[at] |= block.words > 0;
        }
    }
}

/// Keeps the paragraphs, lists, code and tables that stand between two kept parts of one text.
fn close_gaps(blocks: &Blocks, regions: &Regions, scores: &[f32], kept: &mut [bool]) {
    let list = &blocks.list;
    let ends: Vec<_> = (0..list.len()).filter(|&at| kept[at]).collect();
    for (before, after) in ends.windows(2).map(|pair| (pair[0], pair[1])) {
        let text = [before, after]
            .map(|end| regions.around(end))
            .into_iter()
            .find(|region| region.blocks.contains(&before) && region.blocks.contains(&after));
        let Some(text) = text.filter(|_| after - before <= MAX_GAP + 1) else {
            continue;
        };
        for at in before + 1..after {
            let is_direct = regions.around(at).depth <= text.depth + 1;
            kept[at] = match list[at].tag {
                Tag::Pre | Tag::Table | Tag::DisplayTex => true,
                Tag::P | Tag::Li | Tag::Dt | Tag::Dd | Tag::Blockquote => {
                    is_direct && scores[at] > 0.1 && list[at].words > 0
                }
                _ => false,
            };
        }
    }
}

/// A heading goes with the text under it.
fn attach_headings(blocks: &Blocks, scores: &[f32], kept: &mut [bool]) {
    let list = &blocks.list;
    for at in (0..list.len()).rev() {
        let Some(level) = list[at].tag.heading_level() else {
            continue;
        };
        let next = (at + 1..list.len())
            .take(4)
            .find(|&next| list[next].words > 0);
        let leads_kept = next.is_some_and(|next| {
            kept[next]
                && list[next]
                    .tag
                    .heading_level()
                    .is_none_or(|below| below > level)
        });
        kept[at] |= leads_kept && scores[at] > 0.08;
    }
}

/// An image stays if it stands within kept text and says something that its neighbours don't.
fn attach_images(blocks: &Blocks, kept: &mut [bool]) {
    let list = &blocks.list;
    let alt = |at: usize| {
        blocks
            .dom
            .attr(list[at].core, crate::html::names::Attr::Alt)
            .trim()
    };
    for at in (0..list.len()).filter(|&at| list[at].words == 0 && list[at].images > 0) {
        let before = (0..at).rev().take(3).find(|&other| list[other].words > 0);
        let after = (at + 1..list.len())
            .take(3)
            .find(|&other| list[other].words > 0);
        let (Some(before), Some(after)) = (before, after) else {
            continue;
        };
        let repeats = |other: usize| blocks.text(&list[other]) == alt(at) || alt(other) == alt(at);
        let is_linked = blocks
            .dom
            .lineage(list[at].core)
            .take(5)
            .any(|node| blocks.dom.tag(node) == Tag::A);
        let is_teaser = is_linked && blocks.link_share(&list[after]) > 0.5;
        kept[at] = kept[before]
            && kept[after]
            && !is_teaser
            && ![before, at - 1, after].into_iter().any(repeats);
    }
}

/// The `h1` that names the page: the one that shares most with its title, else the first.
pub(super) fn title_block(page: &Page, blocks: &Blocks) -> Option<usize> {
    let title = page.metadata.title.to_lowercase();
    let headings = (0..blocks.list.len())
        .filter(|&at| blocks.list[at].tag == Tag::H1 && blocks.list[at].words > 0);
    headings.take(16).min_by_key(|&at| {
        let text = blocks.text(&blocks.list[at]).to_lowercase();
        std::cmp::Reverse(
            text.split_whitespace()
                .take(32)
                .filter(|word| title.contains(word))
                .count(),
        )
    })
}

pub(super) fn keep_title(page: &Page, blocks: &Blocks, kept: &mut [bool]) {
    let has_title = blocks
        .list
        .iter()
        .zip(&*kept)
        .any(|(block, &kept)| kept && block.tag == Tag::H1);
    if let Some(title) = title_block(page, blocks).filter(|_| !has_title) {
        kept[title] = true;
    }
}
