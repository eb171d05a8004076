//! Makes tables of the elements whose ARIA roles say so.

use crate::html::dom::{Dom, Lengths, NodeId};
use crate::html::names::{Attr, Tag};

/// Boxes with more text than this are cards, and no cells.
pub(super) const MAX_CELL_LENGTH: usize = 400;

/// The new tags of elements whose ARIA roles make them a table, a row or a cell.
pub(super) fn table_tags(dom: &Dom, lengths: &Lengths) -> Vec<(NodeId, Tag)> {
    let (mut tags, mut node) = (Vec::new(), 1);
    while node < dom.len() {
        if !matches!(dom.tag(node), Tag::Table | Tag::Pre)
            && !matches!(role(dom, node), Some(Tag::Table | Tag::Tr))
        {
            node += 1;
            continue;
        }
        let parts = || (node..dom.end(node)).filter_map(|inner| Some((inner, role(dom, inner)?)));
        let fits = |(part, tag)| {
            is_box(dom, part)
                && (matches!(tag, Tag::Table | Tag::Tr) || lengths.of(part) <= MAX_CELL_LENGTH)
        };
        let is_card = |inner| matches!(dom.tag(inner), Tag::Table | Tag::Pre | Tag::H2 | Tag::H3);
        if parts().all(fits)
            && parts().any(|(_, tag)| matches!(tag, Tag::Td | Tag::Th))
            && !(node..dom.end(node)).any(is_card)
        {
            tags.extend(parts());
            // A row's child without a role, often the row's name, still takes a column.
            for (row, _) in parts().filter(|&(_, tag)| tag == Tag::Tr) {
                let is_plain = |&child: &NodeId| {
                    is_box(dom, child)
                        && (child..dom.end(child))
                            .take(32)
                            .all(|inner| role(dom, inner).is_none())
                };
                tags.extend(
                    dom.children(row)
                        .filter(is_plain)
                        .map(|child| (child, Tag::Td)),
                );
            }
        }
        node = dom.end(node);
    }
    tags
}

fn role(dom: &Dom, node: NodeId) -> Option<Tag> {
    match dom.attr(node, Attr::Role) {
        "table" | "grid" | "treegrid" => Some(Tag::Table),
        "row" => Some(Tag::Tr),
        "cell" | "gridcell" | "rowheader" => Some(Tag::Td),
        "columnheader" => Some(Tag::Th),
        _ => None,
    }
}

/// An element that loses nothing with its tag.
pub(super) fn is_box(dom: &Dom, node: NodeId) -> bool {
    use Tag::*;
    matches!(
        dom.tag(node),
        Div | Span | P | Ul | Li | Section | Header | Unknown
    )
}
