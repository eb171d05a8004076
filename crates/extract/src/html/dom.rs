//! A document as one array in document order, so that no pass needs recursion.

use std::iter::successors;
use std::ops::Range;

use super::names::{Attr, Tag};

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
    pub parent: u32,
    /// One past the last descendant.
    pub end: u32,
    /// The [`visible_length`] of its own text, which most passes ask for. Scripts and styles have none.
    pub length: u32,
    pub payload: Payload,
}

pub(super) struct Dom {
    pub nodes: Vec<Node>,
    pub attributes: Vec<(Attr, Span)>,
    pub strings: String,
}

/// What `Dom::prune` does with a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fate {
    Keep,
    /// The element stays, because a fragment may name it. Its children go.
    Empty,
    Drop,
}

impl Dom {
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn tag(&self, node: NodeId) -> Tag {
        self.nodes[node].tag
    }

    /// The root is its own parent.
    #[inline]
    pub fn parent(&self, node: NodeId) -> NodeId {
        self.nodes[node].parent as usize
    }

    #[inline]
    pub fn end(&self, node: NodeId) -> NodeId {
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

    #[inline]
    pub fn has(&self, node: NodeId, name: Attr) -> bool {
        self.nodes[node].payload.has(name)
    }

    /// An attribute's value, empty if it is absent.
    #[inline(always)]
    pub fn attr(&self, node: NodeId, name: Attr) -> &str {
        match self.has(node, name) {
            true => self.present_attr(node, name),
            false => "",
        }
    }

    fn present_attr(&self, node: NodeId, name: Attr) -> &str {
        self.attributes[self.nodes[node].payload.span.range()]
            .iter()
            .find(|(found, _)| *found == name)
            .map_or("", |(_, value)| &self.strings[value.range()])
    }

    pub fn attr_is(&self, node: NodeId, name: Attr, value: &str) -> bool {
        self.attr(node, name).eq_ignore_ascii_case(value)
    }

    pub fn classes(&self, node: NodeId) -> impl Iterator<Item = &str> {
        self.attr(node, Attr::Class).split_ascii_whitespace()
    }

    pub fn has_class(&self, node: NodeId, class: &str) -> bool {
        self.classes(node).any(|found| found == class)
    }

    /// A text, formula or comment node's own text; empty for an element.
    #[inline]
    pub fn text(&self, node: NodeId) -> &str {
        let Node { tag, payload, .. } = self.nodes[node];
        if tag.is_text() || tag == Tag::Comment {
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

    /// Removes nodes. `fates` has an entry for each.
    pub fn prune(&mut self, fates: &[Fate]) {
        // For each old place, the number of nodes kept before it, which is its new place.
        let mut moved = Vec::with_capacity(self.len() + 1);
        let (mut kept, mut skip_to) = (0, 0);
        for (node, &fate) in fates.iter().enumerate() {
            moved.push(kept as u32);
            if node < skip_to {
                continue;
            }
            if fate != Fate::Keep {
                skip_to = self.end(node);
            }
            if fate != Fate::Drop {
                self.nodes[kept] = self.nodes[node];
                kept += 1;
            }
        }
        moved.push(kept as u32);
        self.nodes.truncate(kept);
        for node in &mut self.nodes {
            node.parent = moved[node.parent as usize];
            node.end = moved[node.end as usize];
        }
    }

    /// Adds another document's nodes after this one's.
    pub fn append(&mut self, other: Dom) {
        let shift =
            |span: Span, by: usize| Span::new(span.range().start + by, span.range().end + by);
        let (strings, attributes) = (self.strings.len(), self.attributes.len());
        let nodes = self.len() as u32 - 1;
        self.strings.push_str(&other.strings);
        self.attributes.extend(
            other
                .attributes
                .iter()
                .map(|&(name, value)| (name, shift(value, strings))),
        );
        self.nodes
            .extend(other.nodes.into_iter().skip(1).map(|mut node| {
                let by = if node.tag.is_text() {
                    strings
                } else {
                    attributes
                };
                node.payload.span = shift(node.payload.span, by);
                node.parent += if node.parent == 0 { 0 } else { nodes };
                node.end += nodes;
                node
            }));
        self.nodes[ROOT].end = self.len() as u32;
    }

    pub fn walk(&self, root: NodeId) -> Walk<'_> {
        Walk {
            dom: self,
            root,
            next: root,
            open: None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Enter(NodeId),
    Leave(NodeId),
}

/// Enters and leaves every node of a subtree, in document order.
pub(super) struct Walk<'a> {
    dom: &'a Dom,
    root: NodeId,
    next: NodeId,
    open: Option<NodeId>,
}

impl Walk<'_> {
    /// Makes the next step leave the node that was just entered.
    pub fn skip_children(&mut self) {
        if let Some(open) = self.open {
            self.next = self.dom.end(open);
        }
    }
}

impl Iterator for Walk<'_> {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        match self.open {
            Some(open) if self.dom.end(open) <= self.next => {
                self.open = (open != self.root).then(|| self.dom.parent(open));
                Some(Step::Leave(open))
            }
            None if self.next != self.root => None,
            _ => {
                self.open = Some(self.next);
                self.next += 1;
                self.open.map(Step::Enter)
            }
        }
    }
}

/// Text with each run of white space made one space, and none at the ends.
pub(super) fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The number of visible characters under any node, in constant time.
pub(super) struct Lengths<'a> {
    dom: &'a Dom,
    before: Vec<u32>,
}

impl<'a> Lengths<'a> {
    /// Counts the text of the nodes that `counts` accepts.
    pub fn new(dom: &'a Dom, mut counts: impl FnMut(NodeId) -> bool) -> Self {
        let mut before = Vec::with_capacity(dom.len() + 1);
        let mut total = 0;
        for node in 0..dom.len() {
            before.push(total);
            total += u32::from(counts(node)) * dom.nodes[node].length;
        }
        before.push(total);
        Self { dom, before }
    }

    /// Counts the text inside links, or inside any other kind of element.
    pub fn inside(dom: &'a Dom, is_kind: impl Fn(NodeId) -> bool) -> Self {
        let mut until = 0;
        Self::new(dom, |node| {
            if node >= until && is_kind(node) {
                until = dom.end(node);
            }
            node < until
        })
    }

    #[inline]
    pub fn of(&self, node: NodeId) -> usize {
        self.within(node..self.dom.end(node))
    }

    #[inline]
    pub fn within(&self, nodes: Range<NodeId>) -> usize {
        (self.before[nodes.end] - self.before[nodes.start]) as usize
    }
}

/// The number of characters that are not white space.
#[inline]
pub(super) fn visible_length(text: &str) -> usize {
    text.bytes()
        .filter(|&byte| byte > b' ' && byte & 0xC0 != 0x80)
        .count()
}
