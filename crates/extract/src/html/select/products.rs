//! The grid of products on a shop's category page, which has too little prose to score well.

use super::regions::Sums;
use super::wording::has_price;
use super::{Blocks, Regions};
use crate::html::metadata::type_of;
use crate::html::page::Page;

/// Fewer cards than this are more likely a row of suggestions.
const MIN_CARDS: usize = 10;
const MIN_MEAN_SCORE: f32 = 0.1;

pub(super) fn keep_grid(
    page: &Page,
    blocks: &Blocks,
    regions: &Regions,
    scores: &[f32],
    kept: &mut [bool],
) {
    let products = page
        .metadata
        .things
        .iter()
        .filter(|thing| type_of(thing).starts_with("Product"));
    if products.count() == 1 {
        return;
    }
    let list = &blocks.list;
    let prices = Sums::new(
        list.iter()
            .map(|block| f32::from(block.words < 20 && has_price(blocks.text(block)))),
    );
    let mut cards = vec![0; regions.list.len()];
    for card in regions
        .list
        .iter()
        .filter(|card| card.twins > 3 && prices.over(&card.blocks) > 0.0)
    {
        cards[card.parent] += 1;
    }
    let Some(grid) = (0..cards.len())
        .max_by_key(|&at| cards[at])
        .filter(|&at| cards[at] >= MIN_CARDS)
    else {
        return;
    };
    let grid = regions.list[grid].blocks.clone();
    let words: f32 = grid.clone().map(|at| list[at].words as f32).sum();
    let mean = grid
        .clone()
        .map(|at| list[at].words as f32 * scores[at])
        .sum::<f32>()
        / words;
    if mean >= MIN_MEAN_SCORE {
        // Names and prices score above their cards' buttons and badges.

        for at in grid.filter(|&at| list[at].words > 0) {
            kept[at] |= scores[at] >= mean / 2.0;
        }
    }
}
