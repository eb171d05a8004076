//! Keeps the heading of each kept section, and no other.

use super::labels::HOPELESS;
use super::regions::Region;
use super::sums::Sums;
use super::{Blocks, Regions};
use crate::html::dom::Lengths;
use crate::html::names::{Attr, Tag};

/// A heading that scores above this is content by itself, as in a list of titles.
const SURE: f32 = 0.8;

/// A heading stays if its section does, and goes if nothing is left under it.
pub(super) fn attach(blocks: &Blocks, regions: &Regions, scores: &[f32], kept: &mut [bool]) {
    let list = &blocks.list;
    let level = |at: usize| list[at].tag.heading_level().filter(|_| list[at].words > 0);
    let body = |at: usize| {
        if level(at).is_some() {
            0.0
        } else {
            list[at].words as f32
        }
    };
    let words = Sums::new((0..list.len()).map(body));
    let kept_words = Sums::new((0..list.len()).map(|at| body(at) * f32::from(kept[at])));
    // For each level, where the next heading of that rank or higher is.
    let mut ends = [list.len(); 7];
    for at in (0..list.len()).rev() {
        let Some(level) = level(at).map(usize::from) else {
            continue;
        };
        // A heading may share a box with a few badges, but governs nothing past the next box out.
        let mut holders = regions.views[at][..3]
            .iter()
            .map(|&view| regions.list[view as usize].blocks.end);
        let end = holders
            .find(|&end| words.over(&(at..end)) >= 12.0)
            .unwrap_or(list.len());
        let section = at..end.min(ends[level]);
        let (all, chosen) = (words.over(&section), kept_words.over(&section));
        if chosen * 2.0 > all {
            kept[at] |= scores[at] > HOPELESS || kept.get(at + 1) == Some(&true);
        } else if chosen == 0.0
            && all > 0.0
            && level > 1
            && scores[at] < SURE
            && !kept[section.start + 1..section.end].contains(&true)
        {
            kept[at] = false;
        }
        ends[level..].fill(at);
    }
}

/// Each of a row of kept sections keeps the short lines that it starts with, such as the method and
/// path of an API's endpoint, though they be no heading.
pub(super) fn attach_section_labels(blocks: &Blocks, regions: &Regions, kept: &mut [bool]) {
    const MAX_BLOCKS: usize = 4;
    const MAX_WORDS: f32 = 20.0;
    const MAX_LENGTH: usize = 200;
    let list = &blocks.list;
    let words = &blocks.words;
    let chosen = blocks.kept_words(kept);
    let dom = blocks.dom;
    let leading_away = Lengths::inside(dom, |node| {
        dom.tag(node) == Tag::A && dom.attr(node, Attr::Href).starts_with(|c| c != '#')
    });
    let is_body = |&at: &usize| {
        kept[at]
            && (list[at].words > 8
                || matches!(list[at].tag, Tag::Pre | Tag::Table)
                || blocks.is_prose(&list[at]))
    };
    let is_own = |at: usize| {
        list[at].words > 0
            && (regions.first_copies[at] == at || blocks.text(&list[at]).contains('/'))
    };
    let is_line = |at: usize| {
        blocks.length(&list[at]) < MAX_LENGTH
            && leading_away.within(list[at].nodes.clone()) == 0
            && !(kept[at] && list[at].tag.heading_level().is_some())
    };
    let sections = regions.list.iter().filter(|region| region.twins > 1);
    let labels = sections.filter_map(
        |Region {
             blocks: section, ..
         }| {
            let first = section.clone().take(MAX_BLOCKS + 1).find(is_body)?;
            let (label, rest) = (section.start..first, first..section.end);
            let is_label = words.over(&label) <= MAX_WORDS
                && label.clone().all(is_line)
                && label.clone().any(is_own);
            (is_label && chosen.over(&rest) * 3.0 > words.over(&rest) * 2.0).then_some(label)
        },
    );
    for at in Vec::from_iter(labels.flatten()) {
        kept[at] = list[at].words > 0;
    }
}
