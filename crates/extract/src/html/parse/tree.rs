//! The linked tree that tree construction edits, until it is flattened.

use crate::html::dom::{Attribute, Dom, Links, Node, Payload, Span, visible_length};
use crate::html::names::{Attr, Tag};

pub(super) struct Tree {
    /// Until the tree is flat, a node's `end` is its depth when it was last inserted.
    pub nodes: Vec<Node>,
    pub links: Links,
    pub attributes: Vec<Attribute>,
    pub strings: Vec<u8>,
    /// The attributes of formatting elements, by the number that their tags carry.
    pub shared_attributes: Vec<Payload>,
    /// The element that the latest start tag made or named.
    pub last_element: Option<u32>,
    /// The element that tree construction last put text at the end of.
    pub last_text_parent: Option<u32>,
}

impl Tree {
    pub fn new(html_length: usize) -> Self {
        let mut tree = Self {
            nodes: Vec::with_capacity(html_length / 48),
            links: Links::with_capacity(html_length / 48),
            attributes: Vec::with_capacity(html_length / 64),
            strings: Vec::with_capacity(html_length),
            shared_attributes: Vec::new(),
            last_element: None,
            last_text_parent: None,
        };
        tree.create(Tag::Document, Payload::default());
        tree
    }

    #[inline]
    pub fn create(&mut self, tag: Tag, payload: Payload) -> u32 {
        self.nodes.push(Node::new(tag, payload));
        self.links.add()
    }

    pub fn create_element(&mut self, name: &[u8], attributes: Payload) -> u32 {
        let (tag, spelling) = Tag::spelled(name).unwrap_or((Tag::Unknown, 0));
        let element = self.create(tag, attributes);
        self.nodes[element as usize].spelling = spelling;
        element
    }

    #[inline]
    pub fn create_text(&mut self, tag: Tag, text: &[u8]) -> u32 {
        let span = Span::new(self.strings.len(), self.strings.len() + text.len());
        self.strings.extend_from_slice(text);
        self.create(tag, Payload { span, present: 0 })
    }

    /// Starts an attribute of the tag that is being read, which has the attributes `so_far`.
    #[inline]
    pub fn add_attribute(&mut self, so_far: &mut Payload, kind: Attr, name: &[u8]) {
        let place = self.attributes.len() as u32;
        if so_far.span.start == so_far.span.end {
            so_far.span.start = place;
        }
        so_far.span.end = place + 1;
        so_far.present |= u64::from(kind != Attr::Other) << kind as u8;
        self.strings.extend_from_slice(name);
        self.attributes.push(Attribute {
            kind,
            name_length: name.len() as u8,
            value: Span::new(self.strings.len(), self.strings.len()),
        });
    }

    #[inline]
    pub fn extend_last_attribute(&mut self, bytes: &[u8]) {
        self.strings.extend_from_slice(bytes);
        if let Some(attribute) = self.attributes.last_mut() {
            attribute.value.end = self.strings.len() as u32;
        }
    }

    #[inline]
    pub fn depth(&self, node: u32) -> u32 {
        self.nodes[node as usize].end
    }

    #[inline]
    pub fn append(&mut self, parent: u32, child: u32) {
        self.links.append(parent, child);
        self.nodes[child as usize].end = self.depth(parent) + 1;
    }

    pub fn insert_before(&mut self, sibling: u32, child: u32) {
        self.links.insert_before(sibling, child);
        self.nodes[child as usize].end = self.depth(sibling);
    }

    pub fn append_text(&mut self, parent: u32, text: &[u8]) {
        // The white space between rows and cells is never drawn, and may be half a table's nodes.
        if matches!(
            self.nodes[parent as usize].tag,
            Tag::Table | Tag::RowGroup | Tag::Tr
        ) && text.trim_ascii().is_empty()
        {
            return;
        }
        let last = &mut self.nodes[self.links.last_child(parent) as usize];
        if last.tag == Tag::Text && last.payload.span.end == self.strings.len() as u32 {
            last.payload.span.end += text.len() as u32;
            self.strings.extend_from_slice(text);
        } else {
            let child = self.create_text(Tag::Text, text);
            self.append(parent, child);
        }
    }

    pub fn flatten(self) -> Dom {
        let strings = String::from_utf8(self.strings)
            .expect("the tokenizer keeps the characters of its UTF-8 input whole");
        let mut nodes = self.nodes;
        self.links.put_in_order(&mut nodes);
        for node in 0..nodes.len() {
            let Node {
                tag,
                parent,
                payload,
                ..
            } = nodes[node];
            if tag == Tag::Text && !matches!(nodes[parent as usize].tag, Tag::Script | Tag::Style) {
                nodes[node].length = visible_length(&strings[payload.span.range()]) as u32;
            }
        }
        Dom {
            nodes,
            attributes: self.attributes,
            strings,
        }
    }
}
