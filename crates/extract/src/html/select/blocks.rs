//! Divides a page into blocks: paragraphs, headings, list items, code listings and tables.

use std::cell::OnceCell;
use std::ops::Range;

use super::sums::Sums;
use super::text::{Ending, count_words};
use super::tokens::{Token, each_word};
use crate::html::dom::{Dom, Lengths, NodeId, ROOT, Step};
use crate::html::names::{Attr, Tag};
use crate::html::words::Roles;
use crate::html::write::is_content_image;

/// The start of a long block says enough about it.
pub(super) const SAMPLE_BYTES: usize = 320;

pub(in crate::html) struct Block {
    /// From its first text or image to its last.
    pub nodes: Range<NodeId>,
    /// The element that makes it a block, or the heading that it is in.
    pub owner: NodeId,
    pub tag: Tag,
    /// Its longest text, whose ancestors speak for the block.
    pub core: NodeId,
    pub words: u32,
    pub images: u32,
    text: Range<usize>,
    tokens: Range<usize>,
}

pub(in crate::html) struct Blocks<'a> {
    pub dom: &'a Dom,
    pub list: Vec<Block>,
    pub lengths: Lengths<'a>,
    pub linked: Lengths<'a>,
    pub words: Sums,
    /// For each node, the number of blocks that start before it.
    before: Vec<u32>,
    text: String,
    tokens: Vec<Token>,
    /// For each node, once any is asked for.
    roles: OnceCell<Vec<u64>>,
}

impl<'a> Blocks<'a> {
    pub fn new(dom: &'a Dom) -> Self {
        let mut blocks = Self {
            dom,
            list: Vec::new(),
            lengths: Lengths::new(dom, |_| true),
            linked: Lengths::inside(dom, |node| {
                dom.tag(node) == Tag::A && dom.has(node, Attr::Href)
            }),
            words: Sums::new(std::iter::empty()),
            before: Vec::with_capacity(dom.len() + 1),
            text: String::new(),
            tokens: Vec::new(),
            roles: OnceCell::new(),
        };
        let mut owners = Vec::new();
        let mut is_open = false;
        // Headings, code listings and tables are kept or dropped whole.
        let mut whole = ROOT;
        for step in dom.walk(ROOT) {
            let (Step::Enter(node) | Step::Leave(node)) = step;
            let tag = dom.tag(node);
            let divides =
                (tag.is_block() || tag == Tag::LayoutCell) && (whole == ROOT || whole == node);
            is_open &= !divides;
            if let Step::Leave(_) = step {
                if divides {
                    owners.pop();
                    whole = ROOT;
                }
                continue;
            }
            blocks.before.push(blocks.list.len() as u32);
            let is_listing = matches!(tag, Tag::Pre | Tag::Table);
            if divides {
                owners.push(node);
                let is_heading = tag.heading_level().is_some() && blocks.lengths.of(node) < 300;
                whole = if is_listing || is_heading { node } else { ROOT };
            }
            let is_image = tag == Tag::Img && is_content_image(dom, node);
            if is_image || ((tag.is_text() || is_listing) && blocks.lengths.of(node) > 0) {
                if !std::mem::replace(&mut is_open, true) {
                    blocks.start(node, owners.last().copied().unwrap_or(ROOT));
                }
                blocks.extend(node, is_image);
            }
        }
        blocks.before.push(blocks.list.len() as u32);
        blocks.words = Sums::new(blocks.list.iter().map(|block| block.words as f32));
        for block in &mut blocks.list {
            let (text, start) = (&blocks.text[block.text.clone()], blocks.tokens.len());
            let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
            each_word(sample, |token| blocks.tokens.push(token));
            block.tokens = start..blocks.tokens.len();
        }
        blocks
    }

    fn start(&mut self, node: NodeId, owner: NodeId) {
        let text = self.text.len()..self.text.len();
        let tag = self.dom.tag(owner);
        self.list.push(Block {
            nodes: node..node,
            owner,
            tag,
            core: node,
            words: 0,
            images: 0,
            text,
            tokens: 0..0,
        });
    }

    fn extend(&mut self, node: NodeId, is_image: bool) {
        let Some(block) = self.list.last_mut() else {
            return;
        };
        block.nodes.end = node + 1;
        block.images += u32::from(is_image);
        if self.lengths.of(node) > self.lengths.of(block.core) {
            block.core = node;
        }
        let text = self.dom.text(node).trim_ascii();
        if !text.is_empty() {
            block.words += count_words(text);
            self.text.extend([text, " "]);
            block.text.end = self.text.len() - 1;
        }
    }

    pub fn text(&self, block: &Block) -> &str {
        &self.text[block.text.clone()]
    }

    /// The bits of an element's roles and fields.
    pub fn roles(&self, node: NodeId) -> u64 {
        self.roles.get_or_init(|| {
            let mut roles = Roles::default();
            Vec::from_iter((0..self.dom.len()).map(|node| roles.of(self.dom, node)))
        })[node]
    }

    /// The first words of a block.
    pub fn tokens(&self, at: usize) -> &[Token] {
        &self.tokens[self.list[at].tokens.clone()]
    }

    /// The blocks that start inside a node.
    pub fn inside(&self, node: NodeId) -> Range<usize> {
        self.within(node..self.dom.end(node))
    }

    /// The blocks that start in a run of nodes.
    pub fn within(&self, nodes: Range<NodeId>) -> Range<usize> {
        self.before[nodes.start] as usize..self.before[nodes.end] as usize
    }

    pub(super) fn kept_words(&self, kept: &[bool]) -> Sums {
        let blocks = self.list.iter().zip(kept);
        Sums::new(blocks.map(|(block, &kept)| block.words as f32 * f32::from(kept)))
    }

    pub fn words_in(&self, kept: &[bool]) -> u32 {
        let blocks = self.list.iter().zip(kept);
        blocks
            .map(|(block, &kept)| block.words * u32::from(kept))
            .sum()
    }

    /// For each node, whether it is in one of the blocks that `kept` marks.
    pub fn nodes_in(&self, kept: &[bool]) -> Vec<bool> {
        let mut keep = vec![false; self.dom.len()];
        for (block, &kept) in self.list.iter().zip(kept) {
            keep[block.nodes.clone()].fill(kept);
        }
        // The box of a task comes before its text.
        for input in self.dom.all(Tag::Input) {
            keep[input] = keep.get(input + 1) == Some(&true);
        }
        keep
    }

    pub fn length(&self, block: &Block) -> usize {
        self.lengths.within(block.nodes.clone())
    }

    /// Whether a block reads as running text, in any language.
    pub fn is_prose(&self, block: &Block) -> bool {
        let is_sentence =
            block.words >= 25 || (block.words >= 8 && Ending::of(self.text(block)) > Ending::Colon);
        is_sentence && self.link_share(block) < 0.5
    }

    pub fn link_share(&self, block: &Block) -> f32 {
        self.linked.within(block.nodes.clone()) as f32 / self.length(block).max(1) as f32
    }
}
