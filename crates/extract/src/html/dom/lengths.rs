//! Measures the text of subtrees.

use std::ops::Range;

use super::{Dom, NodeId};

/// The number of visible characters under any node, in constant time.
pub(in crate::html) struct Lengths<'a> {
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
