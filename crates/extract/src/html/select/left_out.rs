//! Says how much prose selection left out, and under which headings.

use std::cmp::Reverse;

use super::{Blocks, Regions};
use crate::Note;
use crate::html::dom::Lengths;
use crate::html::metadata::{has_year_or_time, line};
use crate::html::names::Tag;
use crate::html::words::Role;

/// Nearly every page has a slogan or a plea that is shorter than this.
const MIN_WORDS: u32 = 50;
const MAX_HEADINGS: usize = 4;
const MAX_HEADING_CHARS: usize = 60;

pub(super) fn note(
    blocks: &Blocks,
    regions: &Regions,
    title: Option<usize>,
    kept: &[bool],
) -> Option<Note> {
    let (dom, list) = (blocks.dom, &blocks.list);
    let frame = Lengths::inside(dom, |node| {
        let inside = blocks.inside(node);
        let is_frame = || {
            matches!(dom.tag(node), Tag::Nav | Tag::Footer)
                || blocks.roles(node)
                    & (Role::Consent.bit()
                        | Role::Footer.bit()
                        | Role::Signup.bit()
                        | Role::Dialog.bit())
                    != 0
        };
        dom.tag(node).is_block() && inside.len() * 2 < list.len() && is_frame()
    });
    // Each heading's block, and the characters that were left out under it.
    let mut sections: Vec<(usize, usize)> = Vec::new();
    let (mut words, mut characters) = (0, 0);
    for (at, block) in list.iter().enumerate() {
        let is_text = || blocks.is_prose(block) || block.tag == Tag::Pre;
        if block.tag.heading_level().is_some() && block.words > 0 {
            sections.push((at, 0));
        } else if !kept[at]
            && is_text()
            && regions.first_copies[at] == at
            && frame.of(block.core) == 0
            && !is_blurb(blocks, regions, at)
        {
            let length = blocks.text(block).chars().count();
            (words, characters) = (words + block.words, characters + length);
            if let Some(section) = sections
                .last_mut()
                .filter(|(heading, _)| governs(regions, *heading, at))
            {
                section.1 += length;
            }
        }
    }
    sections.retain(|&(heading, length)| {
        length > 0 && Some(heading) != title && regions.first_copies[heading] == heading
    });
    sections.sort_by_key(|&(_, length)| Reverse(length));
    sections.truncate(MAX_HEADINGS);
    sections.sort_unstable();
    let headings = sections
        .iter()
        .map(|&(heading, _)| shorten(blocks.text(&list[heading])));
    (words >= MIN_WORDS).then(|| Note::LeftOut {
        characters,
        headings: headings.collect(),
    })
}

/// A heading may share a box with a few badges, but names nothing past the next box out.
fn governs(regions: &Regions, heading: usize, at: usize) -> bool {
    let around = regions.around(heading);
    let holder = if around.blocks.end - heading > 3 {
        around
    } else {
        &regions.list[around.parent]
    };
    holder.blocks.contains(&at)
}

/// Whether a block is the summary in one of a row of teasers, whose prose is on another page.
fn is_blurb(blocks: &Blocks, regions: &Regions, at: usize) -> bool {
    let mut around = regions.views[at][..3]
        .iter()
        .map(|&view| &regions.list[view as usize]);
    let card = around.find(|region| region.twins > 1 && region.blocks.len() <= 10);
    let is_headline = |other: usize| {
        let block = &blocks.list[other];
        let is_long = block.words >= 4 && blocks.link_share(block) > 0.8;
        is_long && (block.tag.heading_level().is_some() || !has_year_or_time(blocks.text(block)))
    };
    blocks.list[at].words < 80 && card.is_some_and(|card| (card.blocks.start..at).any(is_headline))
}

fn shorten(heading: &str) -> String {
    let mut heading = line(heading).replace('"', "'");
    if let Some((end, _)) = heading.char_indices().nth(MAX_HEADING_CHARS) {
        heading.replace_range(end.., "…");
    }
    heading
}
