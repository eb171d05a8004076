//! Reads the author and the date that a page shows beside its title.

use super::regions::Region;
use super::{Blocks, Regions};
use crate::html::dom::NodeId;
use crate::html::metadata::{after_by, clean_name, find_date};
use crate::html::names::{Attr, Tag};
use crate::html::words::{Field, Role};

const MAX_BLOCKS_BEFORE: usize = 3;
const MAX_BLOCKS_AFTER: usize = 12;
const MAX_WORDS: u32 = 30;
const MAX_NODES: usize = 100;

#[derive(Default)]
pub(super) struct Byline {
    pub author: Option<String>,
    pub published: Option<String>,
    /// The block that names the author.
    pub block: Option<usize>,
}

impl Byline {
    /// `declared` is the author that the page's metadata names.
    pub fn find(blocks: &Blocks, regions: &Regions, title: usize, declared: Option<&str>) -> Self {
        let list = &blocks.list;
        // A linked heading starts a teaser, whose byline is its own.
        let is_near = |&at: &usize| {
            list[at].words < 90
                && !(list[at].tag.heading_level().is_some()
                    && list[at].words > 3
                    && blocks.link_share(&list[at]) > 0.5)
        };
        let after = (title + 1..list.len())
            .take(MAX_BLOCKS_AFTER)
            .take_while(is_near);
        // Past the first prose, a name and a date in a row of like boxes are those of a reader.
        let first_prose = (title + 1..list.len())
            .take(MAX_BLOCKS_AFTER)
            .find(|&at| blocks.is_prose(&list[at]));
        let is_readers = |&at: &usize| {
            let mut boxes = regions.views[at][..3]
                .iter()
                .map(|&view| &regions.list[view as usize])
                .filter(|region| !region.blocks.contains(&title));
            let is_post = |region: &Region| {
                blocks.roles(region.node) & Role::Comment.bit() != 0
                    || (region.twins > 1
                        && region
                            .blocks
                            .clone()
                            .take(4)
                            .any(|other| other > at && blocks.is_prose(&list[other])))
            };
            first_prose.is_some_and(|prose| prose < at) && boxes.any(is_post)
        };
        let after = after.take_while(|at| !is_readers(at));
        let before = (0..title).rev().take(MAX_BLOCKS_BEFORE).take_while(is_near);
        let before = before.filter(|at| {
            regions.list[regions.views[title][1] as usize]
                .blocks
                .contains(at)
        });
        let is_short = |&at: &usize| {
            let is_caption = blocks.dom.lineage(list[at].core).take(5).any(|node| {
                matches!(
                    blocks.dom.tag(node),
                    Tag::Figure | Tag::Nav | Tag::Label | Tag::Button
                )
            });
            (1..=MAX_WORDS).contains(&list[at].words)
                && list[at].nodes.len() < MAX_NODES
                && !matches!(list[at].tag, Tag::Table | Tag::Pre)
                && !is_caption
        };
        let near = Vec::from_iter(after.chain(before).filter(is_short));
        let first_name = declared
            .and_then(|names| names.split(',').next())
            .map(str::to_lowercase);
        let names_author = |&at: &usize| {
            first_name
                .as_ref()
                .is_some_and(|name| blocks.text(&list[at]).to_lowercase().contains(name))
        };
        let shown = near.iter().find_map(|&at| Some((at, author(blocks, at)?)));
        let block = shown.as_ref().map(|&(at, _)| at).or_else(|| {
            near.iter()
                .copied()
                .find(|at| names_author(at) && !blocks.is_prose(&list[*at]))
        });
        Self {
            published: near
                .iter()
                .find_map(|&at| date(blocks, at, Some(at) == block)),
            author: shown.map(|(_, name)| name),
            block,
        }
    }
}

/// The elements in a block and closely around it, from the inside out.
fn elements(blocks: &Blocks, at: usize) -> impl Iterator<Item = NodeId> {
    let (dom, block) = (blocks.dom, &blocks.list[at]);
    let around = dom
        .lineage(block.nodes.start)
        .take(5)
        .take_while(move |&node| {
            blocks.inside(node).len() <= 1 && dom.end(node) - node < MAX_NODES
        });
    block
        .nodes
        .clone()
        .chain(around)
        .filter(|&node| !dom.tag(node).is_text())
}

fn fields(blocks: &Blocks, node: NodeId) -> u64 {
    let names = [Attr::Class, Attr::Rel, Attr::ItemProp, Attr::Component];
    names.iter().fold(0, |all, &name| {
        all | Field::find(blocks.dom.attr(node, name))
    })
}

fn author(blocks: &Blocks, at: usize) -> Option<String> {
    let (dom, text) = (blocks.dom, blocks.text(&blocks.list[at]));
    let is_marked = |&node: &NodeId| {
        let is_link = dom.tag(node) == Tag::A
            && ["/author/", "/authors/", "/autor"]
                .iter()
                .any(|path| dom.attr(node, Attr::Href).contains(path));
        is_link || fields(blocks, node) & Field::Author.bit() != 0
    };
    let is_name = |name: &String| {
        let is_capital = |word: &str| !word.starts_with(char::is_lowercase);
        let words = || name.split(',').next().unwrap_or_default().split(' ');
        !name.contains([':', '：', '?', '!'])
            && !name.contains(char::is_numeric)
            && (words().count() == 1 || words().take(1).chain(words().next_back()).all(is_capital))
    };
    // A name ends with its own piece of text, and the date may follow in the next.
    let first_name = |node: NodeId| {
        let pieces = dom
            .texts(node)
            .map(str::trim)
            .filter(|piece| piece.chars().count() > 1);
        let mut pieces = pieces.filter(|piece| after_by(&format!("{piece} ")) != Some(""));
        // A lone word in a byline's box is more often a label, unless it links to its owner.
        let is_sure = |name: &String| {
            name.contains(' ')
                || !name.is_ascii()
                || dom.tag(node) == Tag::A
                || after_by(text).is_some()
        };
        clean_name(pieces.next()?).filter(is_name).filter(is_sure)
    };
    let marked = elements(blocks, at)
        .filter(is_marked)
        .filter(|&node| dom.end(node) - node < MAX_NODES);
    marked
        .min_by_key(|&node| (dom.tag(node) != Tag::A, blocks.lengths.of(node)))
        .and_then(first_name)
        .or_else(|| {
            let is_sentence = blocks.is_prose(&blocks.list[at])
                || blocks.list[at]
                    .tag
                    .heading_level()
                    .is_some_and(|level| level < 4);
            let unspaced = || text.split_once("作者：")?.1.split_whitespace().next();
            let name = after_by(text)
                .map(|rest| rest.split(|c: char| c.is_numeric()).next().unwrap_or(rest))
                .filter(|rest| rest.contains(' ') || !rest.is_ascii());
            let name = name
                .filter(|_| !is_sentence)
                .map(|_| first_piece(blocks, at));
            name.flatten()
                .or_else(|| clean_name(unspaced()?))
                .filter(is_name)
        })
}

/// The first piece of a block's text that is more than the word "by".
fn first_piece(blocks: &Blocks, at: usize) -> Option<String> {
    let mut pieces = blocks.list[at]
        .nodes
        .clone()
        .map(|node| blocks.dom.text(node).trim());
    clean_name(
        pieces.find(|piece| !piece.is_empty() && after_by(&format!("{piece} ")) != Some(""))?,
    )
}

fn date(blocks: &Blocks, at: usize, is_byline: bool) -> Option<String> {
    let (dom, block) = (blocks.dom, &blocks.list[at]);
    let text = blocks.text(block);
    let label = text
        .split(|c: char| c.is_ascii_digit())
        .next()
        .unwrap_or_default();
    if Field::find(label) & Field::OtherDate.bit() != 0 {
        return None;
    }
    let mut times = elements(blocks, at).filter(|&node| dom.tag(node) == Tag::Time);
    let exact = times.find_map(|time| find_date(dom.attr(time, Attr::DateTime)));
    let is_marked = elements(blocks, at).any(|node| fields(blocks, node) & Field::Date.bit() != 0);
    let is_alone = label.chars().count() < 24
        && !blocks.is_prose(block)
        && block.tag.heading_level().is_none_or(|level| level > 3);
    exact.or_else(|| find_date(text).filter(|_| is_marked || is_byline || is_alone))
}
