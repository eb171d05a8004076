//! Lets html5ever's tree construction build our tree.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, ExpandedName, LocalName, Namespace, QualName, local_name, ns};

use super::tree::Tree;
use crate::html::dom::Payload;
use crate::html::names::{Attr, Tag};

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
    /// How many more bytes of attributes formatting elements may have. Each paragraph reopens those
    /// that were left open, and later passes would read and write their attributes each time.
    attribute_budget: Cell<usize>,
}

impl Sink {
    pub fn new(html_length: usize) -> Self {
        Self {
            tree: RefCell::new(Tree::new(html_length)),
            attribute_budget: Cell::new(html_length + 16_384),
        }
    }

    /// The attributes of a formatting element, or past the budget a mere reference to them.
    fn within_budget(&self, tree: &Tree, mut attributes: Payload) -> Payload {
        let left = self.attribute_budget.get();
        let all = &tree.attributes[attributes.span.range()];
        let bytes = (all.iter()).try_fold(0, |sum, attribute| {
            Some(sum + 1 + attribute.value.range().len()).filter(|&sum| sum <= left)
        });
        self.attribute_budget.set(left - bytes.unwrap_or(left));
        if bytes.is_none() {
            attributes.present = 1 << Attr::Copied as u8;
        }
        attributes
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
        let place = shared
            .first()
            .and_then(|number| number.value.parse::<usize>().ok());
        let attributes = place.map(|at| self.within_budget(&tree, tree.shared_attributes[at]));
        let node = tree.create_element(name.local.as_bytes(), attributes.unwrap_or_default());
        if name.local == local_name!("title") && name.ns != ns!(html) {
            tree.nodes[node as usize].tag = Tag::Unrendered;
            tree.nodes[node as usize].spelling = u8::MAX;
        }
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
        if self.tree.borrow().links.is_detached(table.node) {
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
        self.tree.borrow_mut().links.detach(target.node);
    }

    fn reparent_children(&self, from: &Handle, to: &Handle) {
        let mut tree = self.tree.borrow_mut();
        while let child @ 1.. = tree.links.first_child(from.node) {
            tree.append(to.node, child);
        }
    }

    fn finish(self) {}
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
}
