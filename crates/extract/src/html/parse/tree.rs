//! The linked tree that tree construction edits, until it is flattened.

use std::borrow::Cow;
use std::cell::RefCell;

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, ExpandedName, LocalName, Namespace, QualName, local_name, ns};

use crate::html::dom::{Dom, Node, Payload, Span, visible_length};
use crate::html::names::{Attr, Tag};

/// The document is no node's child or sibling, so in those links its number means "none".
pub(super) const NONE: u32 = 0;
const DETACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Linked {
    pub tag: Tag,
    pub payload: Payload,
    /// As it was when the node was last inserted.
    pub depth: u32,
    pub first_child: u32,
    pub next: u32,
    parent: u32,
    last_child: u32,
    previous: u32,
}

pub(super) struct Tree {
    pub nodes: Vec<Linked>,
    pub attributes: Vec<(Attr, Span)>,
    pub strings: Vec<u8>,
    /// The attributes of formatting elements, by the number that their tags carry.
    pub shared_attributes: Vec<Payload>,
    /// The element that the latest start tag made or named.
    pub last_element: Option<u32>,
    /// The element that tree construction last put text at the end of.
    pub last_text_parent: Option<u32>,
}

impl Tree {
    #[inline]
    fn at(&mut self, node: u32) -> &mut Linked {
        &mut self.nodes[node as usize]
    }

    pub fn create(&mut self, tag: Tag, payload: Payload) -> u32 {
        self.nodes.push(Linked {
            tag,
            payload,
            depth: 0,
            parent: DETACHED,
            first_child: NONE,
            last_child: NONE,
            previous: NONE,
            next: NONE,
        });
        self.nodes.len() as u32 - 1
    }

    fn create_text(&mut self, tag: Tag, text: &[u8]) -> u32 {
        let span = Span::new(self.strings.len(), self.strings.len() + text.len());
        self.strings.extend_from_slice(text);
        self.create(tag, Payload { span, present: 0 })
    }

    #[inline]
    pub fn extend_last_attribute(&mut self, bytes: &[u8]) {
        self.strings.extend_from_slice(bytes);
        if let Some((_, value)) = self.attributes.last_mut() {
            value.end = self.strings.len() as u32;
        }
    }

    pub fn append(&mut self, parent: u32, child: u32) {
        self.insert(parent, child, NONE);
    }

    pub fn append_text(&mut self, parent: u32, text: &[u8]) {
        let (last, end) = (self.at(parent).last_child, self.strings.len() as u32);
        let last = self.at(last);
        if last.tag == Tag::Text && last.payload.span.end == end {
            last.payload.span.end += text.len() as u32;
            self.strings.extend_from_slice(text);
        } else {
            let child = self.create_text(Tag::Text, text);
            self.append(parent, child);
        }
    }

    pub fn insert_before(&mut self, sibling: u32, child: u32) {
        let parent = self.at(sibling).parent;
        if parent != DETACHED && sibling != child {
            self.insert(parent, child, sibling);
        }
    }

    fn insert(&mut self, parent: u32, child: u32, next: u32) {
        self.detach(child);
        let previous = match next {
            NONE => std::mem::replace(&mut self.at(parent).last_child, child),
            _ => std::mem::replace(&mut self.at(next).previous, child),
        };
        match previous {
            NONE => self.at(parent).first_child = child,
            _ => self.at(previous).next = child,
        }
        let depth = self.at(parent).depth + 1;
        let node = self.at(child);
        (node.parent, node.previous, node.next, node.depth) = (parent, previous, next, depth);
    }

    pub fn detach(&mut self, node: u32) {
        let Linked {
            parent,
            previous,
            next,
            ..
        } = *self.at(node);
        if parent == DETACHED {
            return;
        }
        match previous {
            NONE => self.at(parent).first_child = next,
            _ => self.at(previous).next = next,
        }
        match next {
            NONE => self.at(parent).last_child = previous,
            _ => self.at(next).previous = previous,
        }
        let node = self.at(node);
        (node.parent, node.previous, node.next) = (DETACHED, NONE, NONE);
    }

    pub fn flatten(self) -> Dom {
        let strings = String::from_utf8(self.strings)
            .expect("the tokenizer keeps the characters of its UTF-8 input whole");
        let mut nodes: Vec<Node> = Vec::with_capacity(self.nodes.len());
        let (mut current, mut parent) = (0, 0);
        'nodes: loop {
            let Linked {
                tag,
                payload,
                first_child,
                ..
            } = self.nodes[current as usize];
            let mut flat = nodes.len();
            let is_shown =
                tag == Tag::Text && !matches!(nodes[parent as usize].tag, Tag::Script | Tag::Style);
            let length = match is_shown {
                true => visible_length(&strings[payload.span.range()]) as u32,
                false => 0,
            };
            nodes.push(Node {
                tag,
                parent,
                end: 0,
                length,
                payload,
            });
            if first_child != NONE {
                (current, parent) = (first_child, flat as u32);
                continue;
            }
            loop {
                nodes[flat].end = nodes.len() as u32;
                let linked = &self.nodes[current as usize];
                if flat == 0 {
                    break 'nodes;
                } else if linked.next != NONE {
                    (current, parent) = (linked.next, nodes[flat].parent);
                    break;
                }
                (current, flat) = (linked.parent, nodes[flat].parent as usize);
            }
        }
        Dom {
            nodes,
            attributes: self.attributes,
            strings,
        }
    }
}

/// Carries its name, which tree construction asks for far more often than for anything else.
#[derive(Clone)]
pub(super) struct Handle {
    node: u32,
    namespace: Namespace,
    name: LocalName,
}

impl Handle {
    fn nameless(node: u32) -> Self {
        Self {
            node,
            namespace: ns!(),
            name: local_name!(""),
        }
    }
}

pub(super) struct Sink {
    pub tree: RefCell<Tree>,
}

impl Sink {
    pub fn new(html_length: usize) -> Self {
        let mut tree = Tree {
            nodes: Vec::with_capacity(html_length / 48),
            attributes: Vec::with_capacity(html_length / 96),
            strings: Vec::with_capacity(html_length),
            shared_attributes: Vec::new(),
            last_element: None,
            last_text_parent: None,
        };
        tree.create(Tag::Document, Payload::default());
        Self {
            tree: RefCell::new(tree),
        }
    }
}

impl TreeSink for Sink {
    type Handle = Handle;
    type Output = ();
    type ElemName<'a> = ExpandedName<'a>;

    fn get_document(&self) -> Handle {
        Handle::nameless(0)
    }

    #[inline]
    fn elem_name<'a>(&'a self, target: &'a Handle) -> ExpandedName<'a> {
        ExpandedName {
            ns: &target.namespace,
            local: &target.name,
        }
    }

    fn create_element(&self, name: QualName, shared: Vec<Attribute>, _: ElementFlags) -> Handle {
        let mut tree = self.tree.borrow_mut();
        let tag = match Tag::named(name.local.as_bytes()) {
            Some(Tag::Title) if name.ns != ns!(html) => Tag::Unrendered,
            tag => tag.unwrap_or(Tag::Unknown),
        };
        let place = shared
            .first()
            .and_then(|number| number.value.parse::<usize>().ok());
        let attributes = place.map_or_else(Payload::default, |at| tree.shared_attributes[at]);
        let node = tree.create(tag, attributes);
        tree.last_element = Some(node);
        Handle {
            node,
            namespace: name.ns,
            name: name.local,
        }
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        Handle::nameless(
            self.tree
                .borrow_mut()
                .create_text(Tag::Comment, text.as_bytes()),
        )
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        let mut tree = self.tree.borrow_mut();
        match child {
            NodeOrText::AppendNode(child) => tree.append(parent.node, child.node),
            NodeOrText::AppendText(text) => {
                tree.append_text(parent.node, text.as_bytes());
                tree.last_text_parent = (parent.namespace == ns!(html)).then_some(parent.node);
            }
        }
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let mut tree = self.tree.borrow_mut();
        let child = match child {
            NodeOrText::AppendNode(child) => child.node,
            NodeOrText::AppendText(text) => tree.create_text(Tag::Text, text.as_bytes()),
        };
        tree.insert_before(sibling.node, child);
    }

    fn append_based_on_parent_node(
        &self,
        table: &Handle,
        above: &Handle,
        child: NodeOrText<Handle>,
    ) {
        if self.tree.borrow().nodes[table.node as usize].parent == DETACHED {
            self.append(above, child);
        } else {
            self.append_before_sibling(table, child);
        }
    }

    fn get_template_contents(&self, template: &Handle) -> Handle {
        template.clone()
    }

    #[inline]
    fn same_node(&self, one: &Handle, other: &Handle) -> bool {
        one.node == other.node
    }

    fn add_attrs_if_missing(&self, target: &Handle, _: Vec<Attribute>) {
        self.tree.borrow_mut().last_element = Some(target.node);
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.tree.borrow_mut().detach(target.node);
    }

    fn reparent_children(&self, from: &Handle, to: &Handle) {
        let mut tree = self.tree.borrow_mut();
        while let child @ 1.. = tree.at(from.node).first_child {
            tree.append(to.node, child);
        }
    }

    fn finish(self) {}
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
}
