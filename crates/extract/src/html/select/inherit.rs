//! Lets blocks inherit from the text that they stand in, whatever their own scores.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::parts::{self, Kind, Part};
use super::sums::Sums;
use super::{Blocks, Regions};
use crate::html::names::{Attr, Tag};
use crate::html::words::Role;

/// Below this, a paragraph is known clutter, such as "Advertisement", wherever it stands.
const MIN_SCORE: f32 = 0.05;
/// From here up, the scorer only doubts a block.
const DOUBTFUL: f32 = 0.25;

/// A list that is mostly kept is kept whole: a reader can't tell that an item is missing.
pub(super) fn complete_lists(blocks: &Blocks, regions: &Regions, kept: &mut [bool]) {
    let list = &blocks.list;
    let balance = list
        .iter()
        .zip(&*kept)
        .map(|(block, &kept)| block.words as f32 * if kept { 1.0 } else { -1.0 });
    let balance = Sums::new(balance);
    for (at, block) in list.iter().enumerate() {
        let is_item = matches!(block.tag, Tag::Li | Tag::Dt | Tag::Dd) && block.words > 0;
        kept[at] |= is_item && balance.over(&regions.around(at).blocks) > 0.0;
    }
}

/// Scores fade toward the end of a long text, so a doubtful paragraph stays if most of its kind do.
pub(super) fn continue_texts(
    blocks: &Blocks,
    regions: &Regions,
    scores: &[f32],
    kept: &mut [bool],
) {
    const MIN_WORDS: u32 = 25;
    const MIN_KEPT: u32 = 3;
    // For each kind, the kept blocks, and the lead of the kept words over the dropped.
    let mut kinds = vec![(0, 0); regions.kind_count];
    for (at, block) in blocks.list.iter().enumerate() {
        let (count, lead) = &mut kinds[regions.kinds[at] as usize];
        *count += u32::from(kept[at]);
        *lead += i64::from(block.words) * if kept[at] { 1 } else { -1 };
    }
    for (at, block) in blocks.list.iter().enumerate() {
        let (count, lead) = kinds[regions.kinds[at] as usize];
        let is_paragraph = block.words >= MIN_WORDS && regions.first_copies[at] == at;
        kept[at] |= is_paragraph && scores[at] > DOUBTFUL && count >= MIN_KEPT && lead > 0;
    }
}

/// Posts without authors make no thread, but a row of them that is mostly kept still loses none.
pub(super) fn complete_posts(blocks: &Blocks, regions: &Regions, kept: &mut [bool]) {
    let chosen = blocks.kept_words(kept);
    let names = Role::Post.bit() | Role::Comment.bit();
    let mut posts = Vec::from_iter(
        regions
            .list
            .iter()
            .filter(|region| region.twins >= 3 && blocks.roles(region.node) & names != 0),
    );
    posts.sort_by_key(|post| (post.parent, post.kind));
    let mut until = 0;
    for row in posts.chunk_by(|a, b| (a.parent, a.kind) == (b.parent, b.kind)) {
        let with_text = row.iter().filter(|post| chosen.over(&post.blocks) > 0.0);
        // Rows inside a completed one are skipped, so that no block is visited twice.
        if with_text.count() * 2 <= row.len() || row[0].blocks.start < until {
            continue;
        }
        until = row[row.len() - 1].blocks.end;
        let places = row.iter().flat_map(|post| post.blocks.clone());
        let is_text = |&at: &usize| kept[at] && blocks.is_prose(&blocks.list[at]);
        let texts =
            FxHashSet::from_iter(places.clone().filter(is_text).map(|at| regions.kinds[at]));
        for at in places {
            kept[at] |= texts.contains(&regions.kinds[at]) && blocks.list[at].words > 0;
        }
    }
}

/// Keeps footnotes, and questions with their answers, which score low for standing at the end.
pub(super) fn attach_appendices(
    blocks: &Blocks,
    regions: &Regions,
    scores: &[f32],
    kept: &mut [bool],
) {
    let list = &blocks.list;
    let worth = Sums::new(
        list.iter()
            .zip(scores)
            .map(|(block, score)| block.words as f32 * score),
    );
    let mut until = 0;
    for region in &regions.list[1..] {
        let (roles, run) = (blocks.roles(region.node), &region.blocks);
        let is_footnote = roles & Role::Legal.bit() != 0
            && blocks
                .dom
                .attr(region.node, Attr::Class)
                .contains("footnote");
        let is_appendix = is_footnote || roles & Role::Faq.bit() != 0;
        let is_text = || blocks.linked.of(region.node) * 2 < blocks.lengths.of(region.node);
        if is_appendix
            && run.start >= until
            && worth.over(run) > blocks.words.over(run) * DOUBTFUL
            && is_text()
        {
            until = run.end;
            for at in run.clone() {
                kept[at] |=
                    list[at].words > 0 && scores[at] > MIN_SCORE && regions.first_copies[at] == at;
            }
        }
    }
}

/// Keeps the parts of a kept text, which leaves out only the boxes of other things in it.
pub(super) fn complete_texts(
    blocks: &Blocks,
    regions: &Regions,
    scores: &[f32],
    kept: &mut [bool],
) {
    let list = &blocks.list;
    let words = &blocks.words;
    let chosen = blocks.kept_words(kept);
    let is_in = |text: &Range<usize>, part: &Part| {
        chosen.over(text) * 2.0 > words.over(text) - words.over(&part.blocks)
            && chosen.over(text) > 0.0
    };
    let is_amid = |text: &Range<usize>, part: &Part| {
        is_in(text, part)
            && chosen.over(&(text.start..part.blocks.start)) > 0.0
            && chosen.over(&(part.blocks.end..text.end)) > 0.0
    };
    let (mut at, mut until) = (0, 0);
    while at < list.len() {
        if until <= at {
            until = (at..list.len())
                .find(|&next| kept[next])
                .unwrap_or(list.len());
        }
        // Nothing is part of a text that has no kept word near it.
        let is_near = !kept[at] && chosen.over(&(at.saturating_sub(40)..at + 40)) > 0.0;
        let Some(part) = is_near
            .then(|| parts::starting_at(blocks, at, until))
            .flatten()
        else {
            at += 1;
            continue;
        };
        let holder = regions.holder(&part.blocks);
        let [inner, outer] = [&holder.blocks, &regions.list[holder.parent].blocks];
        let is_linked = blocks.linked.of(part.node) * 2 > blocks.lengths.of(part.node);
        // A figure or a warning may share a small box with a button or a title.
        let is_boxed_in = is_amid(inner, &part) || (inner.len() < 6 && is_amid(outer, &part));
        let belongs = match part.kind {
            Kind::Data => is_amid(inner, &part),
            _ if is_linked => false,
            Kind::Text => {
                is_amid(inner, &part)
                    && (scores[at] > MIN_SCORE
                        || blocks.is_prose(&list[at]) && is_in_flow(blocks, &part, kept))
            }
            Kind::Warning => {
                (is_in(inner, &part) && blocks.dom.tag(blocks.dom.parent(part.node)) != Tag::Body)
                    || is_boxed_in
            }
            Kind::Aside => is_amid(inner, &part),
            Kind::Figure => {
                let is_numbered = part
                    .blocks
                    .clone()
                    .take(8)
                    .any(|at| parts::is_numbered(blocks.text(&list[at])));
                let has_subject =
                    is_in(inner, &part) && (is_numbered || inner.len() <= part.blocks.len() + 2);
                has_subject || is_boxed_in
            }
        };
        if !belongs {
            at += 1;
            continue;
        }
        for at in part.blocks.clone() {
            let is_idle = part.kind == Kind::Figure
                && list[at].tag != Tag::Table
                && (at > regions.first_copies[at] && kept[regions.first_copies[at]]
                    || parts::is_credit(blocks, at));
            kept[at] = list[at].words > 0 && !is_idle;
        }
        at = part.blocks.end;
    }
}

/// Whether a part is a sibling of the kept blocks on both sides of it.
fn is_in_flow(blocks: &Blocks, part: &Part, kept: &[bool]) -> bool {
    let parent = blocks.dom.parent(part.node);
    let is_beside = |at: usize| {
        kept.get(at) == Some(&true) && blocks.dom.parent(blocks.list[at].owner) == parent
    };
    is_beside(part.blocks.start.wrapping_sub(1)) && is_beside(part.blocks.end)
}
