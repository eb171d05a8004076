//! Keeps a text's labels with it: captions, the lead, and a product's price.

use super::text::has_price;
use super::{BAR, Blocks, Regions, parts};
use crate::html::metadata::{Metadata, has_year_or_time};
use crate::html::names::Tag;

/// A label that scores below this belongs to something else, however near it stands.
pub(super) const HOPELESS: f32 = 0.02;

/// A numbered line beside a kept table or listing is its caption, whatever its markup.
pub(super) fn attach_captions(blocks: &Blocks, kept: &mut [bool]) {
    let list = &blocks.list;
    for at in 0..list.len() {
        let is_subject = |other: usize| {
            kept.get(other) == Some(&true) && matches!(list[other].tag, Tag::Table | Tag::Pre)
        };
        let is_beside = is_subject(at.wrapping_sub(1)) || is_subject(at + 1);
        kept[at] |= is_beside && parts::is_numbered(blocks.text(&list[at]));
    }
}

/// Keeps the prose that follows the title, or shares a header with it.
pub(super) fn attach_lead(
    blocks: &Blocks,
    regions: &Regions,
    title: usize,
    scores: &[f32],
    kept: &mut [bool],
) {
    const MAX_DISTANCE: usize = 16;
    let (dom, list) = (blocks.dom, &blocks.list);
    let header = dom
        .lineage(list[title].owner)
        .take(4)
        .find(|&node| dom.tag(node) == Tag::Header);
    let near = header.map_or(title..title + 2, |header| blocks.inside(header));
    for at in (title + 1..list.len()).take(MAX_DISTANCE) {
        let is_caption = || {
            dom.lineage(list[at].core)
                .take(5)
                .any(|node| dom.tag(node) == Tag::Figure)
        };
        let is_sentence = blocks.is_prose(&list[at])
            || (at == title + 1
                && list[at].words > 5
                && blocks.link_share(&list[at]) == 0.0
                && !has_year_or_time(blocks.text(&list[at])));
        if !is_sentence
            || is_caption()
            || kept[regions.first_copies[at]] && regions.first_copies[at] < at
        {
            continue;
        }
        let is_near = near.contains(&at) && at <= title + 4;
        if kept[at] && !is_near {
            break;
        }
        kept[at] |= scores[at] > if is_near { HOPELESS } else { BAR / 2.0 }
            || (at == title + 1 && is_near && header.is_some());
    }
}

/// Keeps the first prices under a product's name, which are too short to score well.
pub(super) fn attach_price(metadata: &Metadata, blocks: &Blocks, title: usize, kept: &mut [bool]) {
    const MAX_DISTANCE: usize = 16;
    const MAX_PRICES: usize = 4;
    let list = &blocks.list;
    let is_price = |&at: &usize| {
        list[at].words <= 10
            && blocks.link_share(&list[at]) < 0.5
            && has_price(blocks.text(&list[at]))
    };
    let first = (title + 1..list.len()).take(MAX_DISTANCE).find(is_price);
    if let Some(first) = first.filter(|_| metadata.is_product()) {
        // The price before a discount may come first.
        let prices = (first..list.len()).take(MAX_PRICES).take_while(is_price);
        prices.for_each(|at| kept[at] = true);
    }
}
