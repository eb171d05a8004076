//! Takes subtrees out of a document, and adds another document to it.

use super::{Attribute, Dom, ROOT, Span};

/// What `Dom::prune` does with a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::html) enum Fate {
    Keep,
    /// The element stays, because a fragment may name it. Its children go.
    Empty,
    Drop,
}

impl Dom {
    /// Removes nodes. `fates` has an entry for each.
    pub fn prune(&mut self, fates: &[Fate]) {
        let changes = |(node, fate): (usize, &Fate)| {
            *fate == Fate::Drop || (*fate == Fate::Empty && self.end(node) > node + 1)
        };
        if !fates.iter().enumerate().any(changes) {
            return;
        }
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
        self.attributes
            .extend(other.attributes.iter().map(|&attribute| Attribute {
                value: shift(attribute.value, strings),
                ..attribute
            }));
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
}
