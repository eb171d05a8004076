//! Creates, moves and detaches nodes.

use super::{Dom, Links, Node, NodeId, Payload};
use crate::html::names::Tag;

enum Move {
    Append { parent: NodeId },
    Before { sibling: NodeId },
    Detach,
}

/// Changes that wait for [`Dom::apply`]. Until then the document can be read as it was, and every
/// node keeps its number. A node moves with its descendants.
pub(in crate::html) struct Edits {
    old_nodes: usize,
    created: Vec<(Tag, String)>,
    moves: Vec<(NodeId, Move)>,
}

impl Edits {
    pub fn new(dom: &Dom) -> Self {
        Self {
            old_nodes: dom.len(),
            created: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// An element that is nowhere yet.
    pub fn create(&mut self, tag: Tag) -> NodeId {
        self.created.push((tag, String::new()));
        self.old_nodes + self.created.len() - 1
    }

    pub fn create_text(&mut self, text: &str) -> NodeId {
        self.created.push((Tag::Text, text.to_owned()));
        self.old_nodes + self.created.len() - 1
    }

    /// Makes `node` the last child of `parent`.
    pub fn append(&mut self, parent: NodeId, node: NodeId) {
        self.moves.push((node, Move::Append { parent }));
    }

    pub fn insert_before(&mut self, sibling: NodeId, node: NodeId) {
        self.moves.push((node, Move::Before { sibling }));
    }

    pub fn detach(&mut self, node: NodeId) {
        self.moves.push((node, Move::Detach));
    }
}

impl Dom {
    /// Makes the changes in their order, and numbers the nodes anew. That reads the whole document,
    /// so a pass gathers all its changes in one call.
    pub fn apply(&mut self, edits: Edits) {
        if edits.moves.is_empty() {
            return;
        }
        for (tag, text) in edits.created {
            self.nodes.push(Node::new(tag, Payload::default()));
            if tag.is_text() {
                self.set_text(self.len() - 1, tag, &text);
            }
        }
        let mut links = Links::with_capacity(self.len());
        for node in 0..self.len() {
            links.add();
            if (1..edits.old_nodes).contains(&node) {
                links.append(self.parent(node) as u32, node as u32);
            }
        }
        for (node, step) in edits.moves {
            match step {
                Move::Append { parent } => links.append(parent as u32, node as u32),
                Move::Before { sibling } => links.insert_before(sibling as u32, node as u32),
                Move::Detach => links.detach(node as u32),
            }
        }
        links.put_in_order(&mut self.nodes);
    }
}
