//! Drops what is never content, though the scorer may keep it for want of better.

use super::{Blocks, Regions};
use crate::html::dom::{Lengths, ROOT};
use crate::html::metadata::Metadata;
use crate::html::names::{Attr, Tag};
use crate::html::words::Role;

/// What stands over an advert's empty slot, in the middle of a text.
const ADVERT_LABELS: &str = "advertisement advertisements advertising anzeige werbung publicité publicidad \
    publicidade pubblicità advertentie annons annonse reklama reklam iklan реклама 广告 廣告 広告 광고";

/// Drops the site's own navigation, footer and cookie notice, wherever `main` or an article shows
/// that the content is elsewhere.
pub(super) fn drop_site_frame(blocks: &Blocks, kept: &mut [bool]) {
    let dom = blocks.dom;
    let is_content = |node| {
        (matches!(dom.tag(node), Tag::Main | Tag::Article) || dom.attr(node, Attr::Role) == "main")
            && blocks.lengths.of(node) > 0
    };
    let content = Lengths::inside(dom, is_content);
    let is_frame = |node| {
        matches!(dom.tag(node), Tag::Nav | Tag::Footer)
            || dom
                .classes(node)
                .next()
                .is_some_and(|class| class.starts_with("cookie-"))
    };
    let mut node = 1;
    while node < dom.len() && content.of(ROOT) > 0 {
        let is_dropped = is_frame(node) && content.of(node) == 0;
        if is_dropped {
            kept[blocks.inside(node)].fill(false);
        }
        node = if is_dropped { dom.end(node) } else { node + 1 };
    }
}

/// Drops a drop-down menu that is too long to be a product's sizes, such as a forum's list of boards.
pub(super) fn drop_long_menus(blocks: &Blocks, kept: &mut [bool]) {
    const MAX_LENGTH: usize = 400;
    let dom = blocks.dom;
    for (block, kept) in blocks.list.iter().zip(kept).filter(|(_, kept)| **kept) {
        let length = blocks.length(block);
        let is_menu =
            |node| dom.tag(node) == Tag::Select && blocks.lengths.of(node) * 10 > length * 9;
        *kept = length <= MAX_LENGTH || !dom.lineage(block.core).take(4).any(is_menu);
    }
}

/// An article's gallery holds each caption again, for its enlarged view.
pub(super) fn drop_repeated_captions(
    metadata: &Metadata,
    blocks: &Blocks,
    regions: &Regions,
    kept: &mut [bool],
) {
    const MIN_WORDS: u32 = 6;
    if !metadata.is_article() {
        return;
    }
    let is_figure =
        |node| blocks.dom.tag(node) == Tag::Figure || blocks.roles(node) & Role::Caption.bit() != 0;
    for (at, block) in blocks.list.iter().enumerate() {
        let first = regions.first_copies[at];
        let is_copy = first < at && kept[first] && block.words >= MIN_WORDS;
        if is_copy && !matches!(block.tag, Tag::Pre | Tag::Table | Tag::Li) {
            let around = blocks
                .dom
                .lineage(block.core)
                .take_while(|&node| blocks.inside(node).len() <= 6);
            kept[at] &= !around.take(8).any(is_figure);
        }
    }
}

/// Drops the labels of adverts, and the labels that a page holds twice, for wide screens and narrow.
pub(super) fn drop_labels(blocks: &Blocks, regions: &Regions, kept: &mut [bool]) {
    let list = &blocks.list;
    for (at, block) in list.iter().enumerate().rev() {
        if !kept[at] || matches!(block.tag, Tag::Li | Tag::Pre | Tag::Dt | Tag::Dd) {
            continue;
        }
        let (first, is_heading) = (
            regions.first_copies[at],
            block.tag.heading_level().is_some(),
        );
        let follows_copy = at > 0 && kept[at - 1] && regions.first_copies[at - 1] == first;
        let is_echo = (follows_copy
            && (block.words > 2 || (is_heading && list[at - 1].tag == block.tag)))
            || (block.tag == Tag::H1 && first < at && kept[first] && list[first].tag == Tag::H1);
        let is_advert = || {
            let text = blocks
                .text(block)
                .trim_matches(|c: char| !c.is_alphabetic())
                .to_lowercase();
            ADVERT_LABELS.split(' ').any(|label| label == text)
        };
        kept[at] = !is_echo && (is_heading || block.words > 2 || !is_advert());
    }
}

/// Drops the lines between a news story's paragraphs that say "Read also:" and link to another.
pub(super) fn drop_cross_links(metadata: &Metadata, blocks: &Blocks, kept: &mut [bool]) {
    const MAX_LABEL_BYTES: usize = 40;
    let (dom, list) = (blocks.dom, &blocks.list);
    let Some(site) = metadata
        .url
        .as_ref()
        .filter(|_| metadata.declares(&["NewsArticle"]))
    else {
        return;
    };
    for (at, block) in list.iter().enumerate() {
        let is_line = kept[at] && matches!(block.tag, Tag::P | Tag::Div) && block.words >= 6;
        let mut links = block.nodes.clone().filter(|&node| dom.tag(node) == Tag::A);
        let Some(link) = is_line.then(|| links.next()).flatten() else {
            continue;
        };
        let label = String::from_iter((block.nodes.start..link).map(|node| dom.text(node).trim()));
        let is_label = label.len() <= MAX_LABEL_BYTES && label.ends_with([':', '：', '|']);
        let is_own = || {
            site.join(dom.attr(link, Attr::Href)).is_ok_and(|target| {
                target.host() == site.host() && !target.path().ends_with(".pdf")
            })
        };
        kept[at] = !(is_label
            && dom.end(link) >= block.nodes.end
            && blocks.link_share(block) > 0.5
            && is_own());
    }
}
