//! Divides the page into kept and dropped runs, cutting where its structure allows.
//!
//! Blocks vote with their scores, and each cut has a price: next to nothing between two unlike
//! regions, and more than a doubtful block can pay inside a list, a text or a row of twins.

use rustc_hash::FxHashMap;

use super::{Blocks, Regions};
use crate::html::metadata::Metadata;
use crate::html::names::Tag;

/// A block votes to stay from this score up. Training has already made a lost word cost more than
/// a stray one.
pub(super) const BAR: f32 = 0.6;
/// The same where the content is scattered, as on listings and the pages that present a service.
const SCATTERED_BAR: f32 = 0.39;
/// The usual score of content, on a page that the scorer understands.
const SURE: f32 = 0.9;
/// A block is amid kept text if it has this much on each side.
const MIN_SIDE_WORDS: f32 = 40.0;
const MIN_CARDS: u32 = 4;
/// Longer twins are sections, each with a subject of its own.
const MAX_CARD_WORDS: f32 = 150.0;

/// For each block, whether it is in a kept run. Pictures are in none.
pub(super) fn choose(
    metadata: &Metadata,
    blocks: &Blocks,
    regions: &Regions,
    scores: &[f32],
) -> Vec<bool> {
    let list = &blocks.list;
    let scores = pool(blocks, regions, scores);
    // Where the scorer is sure of nothing, as on many listings, a high bar would keep only scraps.
    let moment = |power: i32| {
        list.iter()
            .zip(&scores)
            .map(|(block, score)| block.words as f32 * score.powi(power))
            .sum::<f32>()
    };
    let confidence = moment(2) / moment(1).max(f32::EPSILON);
    let bar = if is_scattered(metadata) {
        SCATTERED_BAR
    } else {
        BAR
    };
    let bar = bar * (confidence / SURE).min(1.0);
    let kept = cut(blocks, regions, &scores, |_| bar);

    // Amid kept text, a gap does more harm than a stray line.
    let words = &blocks.words;
    let chosen = blocks.kept_words(&kept);
    let is_amid = |at: usize| {
        let mut around = regions.views[at]
            .iter()
            .map(|&view| &regions.list[view as usize].blocks);
        around.any(|run| {
            chosen.over(run) > words.over(run) * 0.7
                && chosen.over(&(run.start..at)) >= MIN_SIDE_WORDS
                && chosen.over(&(at + 1..run.end)) >= MIN_SIDE_WORDS
        })
    };
    cut(blocks, regions, &scores, |at| {
        if blocks.link_share(&list[at]) < 0.5 && is_amid(at) {
            bar / 2.0
        } else {
            bar
        }
    })
}

/// Whether a page describes itself, and not as an article or a product.
pub(super) fn is_scattered(metadata: &Metadata) -> bool {
    !metadata.is_article()
        && !metadata.is_product()
        && (metadata.kind == "website"
            || metadata.declares(&["Collection", "ItemList", "Service", "Organization"]))
}

/// The best division into runs, by Viterbi's algorithm. With two states, that needs only the lead
/// of "kept" over "dropped".
fn cut(
    blocks: &Blocks,
    regions: &Regions,
    scores: &[f32],
    bar: impl Fn(usize) -> f32,
) -> Vec<bool> {
    let list = &blocks.list;
    let voters: Vec<_> = (0..list.len()).filter(|&at| list[at].words > 0).collect();
    let mut leads = Vec::with_capacity(voters.len());
    let mut lead = 0.0f32;
    for (place, &at) in voters.iter().enumerate() {
        // Code and tables are seldom clutter, and often the answer.
        let is_data = list[at].tag == Tag::Pre
            || (list[at].tag == Tag::Table && blocks.link_share(&list[at]) < 0.7);
        let bar = if is_data { BAR / 5.0 } else { bar(at) };
        lead += (list[at].words.min(300) + 2) as f32 * (scores[at] - bar);
        let price = voters
            .get(place + 1)
            .map_or(0.0, |&next| price(blocks, regions, at, next));
        leads.push((lead, price));
        lead = lead.clamp(-price, price);
    }
    let (mut kept, mut is_kept) = (vec![false; list.len()], false);
    for (&at, &(lead, price)) in voters.iter().zip(&leads).rev() {
        is_kept = lead > if is_kept { -price } else { price };
        kept[at] = is_kept;
    }
    kept
}

/// The price of a cut between two neighbouring blocks, in words.
fn price(blocks: &Blocks, regions: &Regions, before: usize, after: usize) -> f32 {
    let tags = [before, after].map(|at| blocks.list[at].tag);
    match regions.border(before, after).1 {
        [None, None]
            if tags
                .iter()
                .all(|tag| matches!(tag, Tag::Li | Tag::Dt | Tag::Dd)) =>
        {
            10.0
        }
        [None, None] if regions.kinds[before] == regions.kinds[after] => 3.0,
        [Some(first), Some(second)] if first.kind == second.kind && first.twins > 2 => 3.0,
        _ => 0.3,
    }
}

/// A repeated structure is judged as one: each field of its cards or rows gets one score in all of
/// them, so that a grid has every product, and every product its price.
fn pool(blocks: &Blocks, regions: &Regions, scores: &[f32]) -> Vec<f32> {
    let list = &blocks.list;
    let words = &blocks.words;
    // For each region, the holder of the outermost run of small twins that it is in.
    let mut holders = vec![None; regions.list.len()];
    for (at, region) in regions.list.iter().enumerate().skip(1) {
        let is_card = region.twins >= MIN_CARDS && words.over(&region.blocks) < MAX_CARD_WORDS;
        holders[at] = holders[region.parent].or(is_card.then_some(region.parent));
    }
    let field = |at: usize| Some((holders[regions.views[at][0] as usize]?, regions.kinds[at]));
    let mut totals: FxHashMap<_, (f32, f32)> = Default::default();
    for (at, score) in scores.iter().enumerate() {
        if let Some(field) = field(at) {
            let total = totals.entry(field).or_default();
            *total = (total.0 + score * words.at(at), total.1 + words.at(at));
        }
    }
    let pooled = |at| field(at).map(|field| totals[&field].0 / totals[&field].1.max(1.0));
    (0..list.len())
        .map(|at| pooled(at).unwrap_or(scores[at]))
        .collect()
}
