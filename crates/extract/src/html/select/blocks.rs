//! Divides a page into blocks: paragraphs, headings, list items, code listings and tables.

use std::ops::Range;

use crate::html::dom::{Dom, Lengths, NodeId, ROOT, Step};
use crate::html::names::{Attr, Tag};
use crate::html::write::is_content_image;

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
}

pub(in crate::html) struct Blocks<'a> {
    pub dom: &'a Dom,
    pub list: Vec<Block>,
    pub lengths: Lengths<'a>,
    pub linked: Lengths<'a>,
    /// For each node, the number of blocks that start before it.
    before: Vec<u32>,
    text: String,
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
            before: Vec::with_capacity(dom.len() + 1),
            text: String::new(),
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

    /// The blocks that start inside a node.
    pub fn inside(&self, node: NodeId) -> Range<usize> {
        self.before[node] as usize..self.before[self.dom.end(node)] as usize
    }

    pub fn length(&self, block: &Block) -> usize {
        self.lengths.within(block.nodes.clone())
    }

    pub fn link_share(&self, block: &Block) -> f32 {
        self.linked.within(block.nodes.clone()) as f32 / self.length(block).max(1) as f32
    }
}

/// Chinese and Japanese get a word for every two characters.
fn count_words(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() | (byte >= 0x80);
    let starts = bytes
        .iter()
        .zip(&bytes[1..])
        .filter(|&(&a, &b)| !in_word(a) & in_word(b))
        .count();
    let unspaced = bytes
        .iter()
        .filter(|byte| (0xE3..=0xE9).contains(*byte))
        .count();
    // Thai and Lao have about five letters to a word.
    let thai = if text.is_ascii() {
        0
    } else {
        text.matches(|c| ('\u{E00}'..='\u{EFF}').contains(&c))
            .count()
    };
    (starts + usize::from(in_word(bytes[0])) + unspaced / 2 + thai / 5) as u32
}
