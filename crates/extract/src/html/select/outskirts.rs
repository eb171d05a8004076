//! Drops the kept boxes that stand apart from a page's text: before its title, or after its end.

use std::ops::Range;

use super::regions::Region;
use super::sums::Sums;
use super::{Blocks, Regions, cuts};
use crate::html::metadata::Metadata;
use crate::html::names::{Attr, Tag};
use crate::html::words::Role;

/// The usual score of a story's own paragraphs.
const SURE: f32 = 0.9;
/// With fewer words, a text may only introduce what follows it.
const MIN_TEXT_WORDS: f32 = 100.0;

/// The page as the vote left it.
struct Vote<'a> {
    blocks: &'a Blocks<'a>,
    regions: &'a Regions,
    title: usize,
    chosen: Sums,
    /// The kept words, each weighed by its score.
    worth: Sums,
    /// The kept words in paragraphs that are surely text.
    story: Sums,
}

pub(super) fn trim(
    metadata: &Metadata,
    blocks: &Blocks,
    regions: &Regions,
    title: usize,
    scores: &[f32],
    kept: &mut [bool],
) {
    let chosen = blocks.kept_words(kept);
    let is_story =
        |at: usize| scores[at] > SURE && chosen.at(at) >= 20.0 && regions.around(at).twins < 3;
    let vote = Vote {
        blocks,
        regions,
        title,
        worth: Sums::new((0..kept.len()).map(|at| chosen.at(at) * scores[at])),
        story: Sums::new((0..kept.len()).map(|at| chosen.at(at) * f32::from(is_story(at)))),
        chosen,
    };
    vote.drop_preamble(kept);
    if !cuts::is_scattered(metadata) {
        vote.drop_islands(kept);
    }
    // Listings, too, call themselves articles in `og:type`.
    if metadata.declares(&["Article", "BlogPosting"]) {
        vote.drop_teasers(kept);
        vote.drop_closing_boxes(kept);
    }
}

impl Vote<'_> {
    fn mean(&self, run: &Range<usize>) -> f32 {
        self.worth.over(run) / self.chosen.over(run).max(1.0)
    }

    fn drop_preamble(&self, kept: &mut [bool]) {
        let before = 0..self.title;
        if self.blocks.list[self.title].tag == Tag::H1
            && self.chosen.over(&before) < self.chosen.total() * 0.3
            && self.mean(&before) < 0.8
        {
            kept[before].fill(false);
        }
    }

    /// Drops the doubtful runs that a stretch of clutter parts from the bulk of the text.
    fn drop_islands(&self, kept: &mut [bool]) {
        const MIN_GAP_WORDS: f32 = 60.0;
        let list = &self.blocks.list;
        let (mut text, mut from) = (self.title..self.title, self.title);
        while let Some(start) = (from..list.len()).find(|&at| kept[at]) {
            let end = (start..list.len()).find(|&at| !kept[at] && list[at].words > 0);
            from = end.unwrap_or(list.len());
            let is_island = self.chosen.over(&text) > MIN_TEXT_WORDS.max(self.chosen.total() * 0.6)
                && self.blocks.words.over(&(text.end..start)) >= MIN_GAP_WORDS
                && self.mean(&(start..from)) < 0.7;
            match is_island {
                true => kept[start..from].fill(false),
                false => text.end = from,
            }
        }
    }

    /// Drops each row of cards whose headlines lead away, if a longer story comes before it.
    fn drop_teasers(&self, kept: &mut [bool]) {
        const MAX_CARD_WORDS: f32 = 200.0;
        let (blocks, dom) = (self.blocks, self.blocks.dom);
        let leads_away =
            |node| dom.tag(node) == Tag::A && !dom.attr(node, Attr::Href).contains('#');
        let headlines = Sums::new(blocks.list.iter().map(|block| {
            let is_link = block.words >= 4 && blocks.link_share(block) > 0.8;
            f32::from(is_link && dom.lineage(block.core).take(6).any(leads_away))
        }));
        let mut cards = Vec::from_iter(self.regions.list.iter().filter(|region| {
            region.twins >= 3
                && blocks.words.over(&region.blocks) < MAX_CARD_WORDS
                && headlines.over(&region.blocks) > 0.0
        }));
        cards.sort_by_key(|card| card.parent);
        for row in cards.chunk_by(|a, b| a.parent == b.parent) {
            let sum = |sums: &Sums| row.iter().map(|card| sums.over(&card.blocks)).sum::<f32>();
            let story = self.story_before(row[0]);
            let chosen = sum(&self.chosen);
            if row.len() >= 3
                && story >= MIN_TEXT_WORDS.max(chosen)
                && sum(&self.worth) < SURE * chosen
            {
                row.iter()
                    .for_each(|card| kept[card.blocks.clone()].fill(false));
            }
        }
    }

    /// Drops the author's box and the plea to subscribe that follow a story.
    fn drop_closing_boxes(&self, kept: &mut [bool]) {
        const MAX_BOX_WORDS: f32 = 150.0;
        let names = Role::Byline.bit() | Role::Signup.bit() | Role::Related.bit();
        for region in &self.regions.list {
            let run = &region.blocks;
            let chosen = self.chosen.over(run);
            if self.blocks.roles(region.node) & names != 0
                && (1.0..MAX_BOX_WORDS).contains(&chosen)
                && self.story_before(region) >= MIN_TEXT_WORDS.max(2.0 * chosen)
                && self.story.over(&(run.end..kept.len())) == 0.0
                && self.mean(run) < SURE
            {
                kept[run.clone()].fill(false);
            }
        }
    }

    fn story_before(&self, region: &Region) -> f32 {
        self.story
            .over(&(self.title..region.blocks.start.max(self.title)))
    }
}
