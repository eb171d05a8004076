//! Joins the pieces that editors split an exponent or an index into.

use crate::html::dom::{Dom, Edits, NodeId};
use crate::html::names::Tag;

pub(super) fn join(dom: &mut Dom) {
    let is_piece = |node: NodeId| dom.end(node) == node + 2 && dom.tag(node + 1) == Tag::Text;
    let mut edits = Edits::new(dom);
    // The first piece of the latest script, and the end of its last.
    let (mut first, mut end) = (0, 0);
    for node in (0..dom.len())
        .filter(|&node| matches!(dom.tag(node), Tag::Sup | Tag::Sub) && is_piece(node))
    {
        if node == end && dom.tag(node) == dom.tag(first) && dom.parent(node) == dom.parent(first) {
            edits.append(first, node + 1);
            edits.detach(node);
        } else {
            first = node;
        }
        end = dom.end(node);
    }
    dom.apply(edits);
}
