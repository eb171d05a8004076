//! Turns the blocks' scores into a text that reads whole.

use rustc_hash::FxHashSet;

use super::blocks::Block;
use super::regions::Sums;
use super::{Blocks, Regions, clutter, products};
use crate::html::names::{Attr, Tag};
use crate::html::page::Page;

/// A block is content from this score up. Training has already made a lost word cost more than a
/// stray one.
pub const BAR: f32 = 0.5;
/// A gap in running text is closed if it is no longer than this many blocks.
const MAX_GAP: usize = 12;

pub(super) fn from_scores(
    page: &Page,
    blocks: &Blocks,
    regions: &Regions,
    scores: &[f32],
) -> Vec<bool> {
    let list = &blocks.list;

    let mut kept: Vec<_> = list
        .iter()
        .zip(scores)
        .map(|(block, &score)| {
            // Code and tables are seldom clutter, and often the answer.
            let is_data = block.tag == Tag::Pre
                || (block.tag == Tag::Table && blocks.link_share(block) < 0.7);
            block.words > 0 && score >= if is_data { BAR / 4.0 } else { BAR }
        })
        .collect();
    keep_answers(blocks, &mut kept);
    complete_kinds(blocks, regions, &mut kept);
    complete_lists(blocks, regions, &mut kept);
    close_gaps(blocks, regions, scores, &mut kept);
    products::keep_grid(page, blocks, regions, scores, &mut kept);
    attach_headings(blocks, scores, &mut kept);
    clutter::drop_site_frame(blocks, &mut kept);
    drop_echoes(blocks, &mut kept);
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

/// Keeps all of a plain page, but for named clutter and for runs of links before and after its text.
pub(super) fn trim_menus(blocks: &Blocks, scores: &[f32]) -> Vec<bool> {
    let list = &blocks.list;
    let mut kept = clutter::all_but_clutter(blocks);
    let is_text = |at: usize| kept[at] && scores[at] >= BAR;
    let (Some(first), Some(last)) = (
        (0..list.len()).position(is_text),
        (0..list.len()).rposition(is_text),
    ) else {
        return kept;
    };
    let length = |run: &[Block]| run.iter().map(|block| blocks.length(block)).sum::<usize>();
    // Where the links outweigh the text, they are what the page is for.
    if length(&list[first..=last]) * 3 > length(list) * 2 {
        for at in (0..first).chain(last + 1..list.len()) {
            kept[at] &= scores[at] > 0.1 || blocks.link_share(&list[at]) < 0.7;
        }
    }
    kept
}

/// Pages hold the same label twice in a row, for wide screens and for narrow ones.
fn drop_echoes(blocks: &Blocks, kept: &mut [bool]) {
    for (at, pair) in blocks.list.windows(2).enumerate().rev() {
        let is_label = pair[1].words > 2 && !matches!(pair[1].tag, Tag::Li | Tag::Pre | Tag::Dd);
        if is_label && kept[at] && blocks.text(&pair[0]) == blocks.text(&pair[1]) {
            kept[at + 1] = false;
        }
    }
}

/// Running text goes on to its end: if much of one kind of paragraph is kept, all of it is. The
/// twentieth answer in a thread is as much content as the second.
fn complete_kinds(blocks: &Blocks, regions: &Regions, kept: &mut [bool]) {
    let list = &blocks.list;
    let mut words = vec![[0; 2]; regions.kind_count];
    for (at, block) in list.iter().enumerate() {
        words[regions.kinds[at] as usize][usize::from(kept[at])] += block.words;
    }
    let mut seen = FxHashSet::default();
    for (at, block) in list.iter().enumerate() {
        let [dropped, chosen] = words[regions.kinds[at] as usize];
        if chosen >= 150
            && chosen * 2 >= dropped
            && block.words > 0
            && blocks.link_share(block) < 0.5
        {
            kept[at] |= seen.insert(blocks.text(block));
        }
    }
}

/// Keeps the answers that a page marks as such with schema.org's microdata.
fn keep_answers(blocks: &Blocks, kept: &mut [bool]) {
    let dom = blocks.dom;
    let (mut answer_until, mut text_until) = (0, 0);
    for node in (0..dom.len()).filter(|&node| dom.has(node, Attr::ItemProp)) {
        let property = dom.attr(node, Attr::ItemProp);
        if property.ends_with("Answer") || property == "mainEntity" {
            answer_until = answer_until.max(dom.end(node));
        } else if property == "text" && (text_until..answer_until).contains(&node) {
            kept[blocks.inside(node)].fill(true);
            text_until = dom.end(node);
        }
    }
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
    let alt = |at: usize| blocks.dom.attr(list[at].core, Attr::Alt).trim();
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
