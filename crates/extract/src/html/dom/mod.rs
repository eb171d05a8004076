//! A document as one array in document order, so that no pass needs recursion.

mod attributes;
mod edits;
mod lengths;
mod links;
mod look;
mod signs;
mod splice;
mod strokes;
mod walk;
mod work;

use std::iter::successors;
use std::ops::Range;

use super::names::{Attr, Tag};
pub(super) use attributes::{Attribute, integer};
pub(super) use edits::Edits;
pub(super) use lengths::Lengths;
pub(super) use links::{Links, NONE};
pub(super) use look::{ListStyle, Look};
pub(super) use signs::{Sign, name_words};
pub(super) use splice::Fate;
pub(super) use walk::Step;
pub(super) use work::count_work;

pub(super) type NodeId = usize;
pub(super) const ROOT: NodeId = 0;

/// A range of the document's strings or attributes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A node's text, or an element's attributes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Payload {
    pub span: Span,
    /// One bit for each attribute that is present.
    pub present: u64,
}

impl Payload {
    #[inline]
    pub fn has(self, name: Attr) -> bool {
        self.present & (1 << name as u8) != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub tag: Tag,
    /// Which of its tag's names an element has.
    pub spelling: u8,
    pub look: Look,
    pub parent: u32,
    /// One past the last descendant.
    pub end: u32,
    /// The [`visible_length`] of its own text, which most passes ask for. Scripts and styles have none.
    pub length: u32,
    pub payload: Payload,
}

impl Node {
    #[inline]
    pub fn new(tag: Tag, payload: Payload) -> Self {
        Self {
            tag,
            spelling: 0,
            look: Look::default(),
            parent: 0,
            end: 0,
            length: 0,
            payload,
        }
    }
}

pub(super) struct Dom {
    pub nodes: Vec<Node>,
    pub attributes: Vec<Attribute>,
    pub strings: String,
}

impl Dom {
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn tag(&self, node: NodeId) -> Tag {
        count_work(1);
        self.nodes[node].tag
    }

    /// Tells apart the elements that share a tag, such as `thead` and `tfoot`.
    pub fn is_named(&self, node: NodeId, name: &str) -> bool {
        Tag::spelled(name.as_bytes()) == Some((self.tag(node), self.nodes[node].spelling))
    }

    #[inline]
    pub fn look(&self, node: NodeId) -> Look {
        self.nodes[node].look
    }

    /// The root is its own parent.
    #[inline]
    pub fn parent(&self, node: NodeId) -> NodeId {
        count_work(1);
        self.nodes[node].parent as usize
    }

    #[inline]
    pub fn end(&self, node: NodeId) -> NodeId {
        count_work(1);
        self.nodes[node].end as usize
    }

    pub fn descendants(&self, node: NodeId) -> Range<NodeId> {
        node + 1..self.end(node)
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let within = move |child: NodeId| (child < self.end(node)).then_some(child);
        successors(within(node + 1), move |&child| within(self.end(child)))
    }

    /// The node and then its ancestors, without the root.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| Some(self.parent(node))).take_while(|&node| node != ROOT)
    }

    pub fn all(&self, tag: Tag) -> impl Iterator<Item = NodeId> {
        (0..self.len()).filter(move |&node| self.tag(node) == tag)
    }

    /// A text, formula or comment node's own text; empty for an element.
    #[inline]
    pub fn text(&self, node: NodeId) -> &str {
        let Node { tag, payload, .. } = self.nodes[node];
        if tag.holds_text() {
            count_work(payload.span.range().len());
            &self.strings[payload.span.range()]
        } else {
            ""
        }
    }

    #[inline]
    pub fn own_length(&self, node: NodeId) -> usize {
        self.nodes[node].length as usize
    }

    /// The text of a script, style sheet or other element that holds no markup.
    pub fn raw_text(&self, node: NodeId) -> &str {
        self.children(node)
            .next()
            .map_or("", |child| self.text(child))
    }

    /// The pieces of text in and under a node.
    pub fn texts(&self, node: NodeId) -> impl Iterator<Item = &str> {
        (node..self.end(node))
            .filter(|&inner| self.tag(inner).is_text())
            .map(|inner| self.text(inner))
    }

    /// Turns a node into a text or formula node.
    pub fn set_text(&mut self, node: NodeId, tag: Tag, text: &str) {
        let span = self.store(text);
        self.nodes[node].tag = tag;
        self.nodes[node].length = visible_length(text) as u32;
        self.nodes[node].payload = Payload { span, present: 0 };
    }

    fn store(&mut self, text: &str) -> Span {
        let start = self.strings.len();
        self.strings.push_str(text);
        Span::new(start, self.strings.len())
    }
}

/// Text with each run of white space made one space, and none at the ends.
pub(super) fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The number of characters that are not white space.
#[inline]
pub(super) fn visible_length(text: &str) -> usize {
    text.bytes()
        .filter(|&byte| byte > b' ' && byte & 0xC0 != 0x80)
        .count()
}
