//! Makes tables of the boxes that a page lays out as one.

use crate::html::dom::{Dom, Edits, Lengths, NodeId};
use crate::html::names::{Attr, Tag};

/// Boxes with more text than this are cards, and no cells.
const MAX_CELL_LENGTH: usize = 400;
const MAX_COLUMNS: usize = 12;

/// The new tags of elements whose ARIA roles make them a table, a row or a cell.
pub(super) fn by_roles(dom: &Dom, lengths: &Lengths) -> Vec<(NodeId, Tag)> {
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
fn is_box(dom: &Dom, node: NodeId) -> bool {
    use Tag::*;
    matches!(
        dom.tag(node),
        Div | Span | P | Ul | Li | Section | Header | Unknown
    )
}

/// An element's children, if they can be the cells of a row.
pub(super) fn cells(dom: &Dom, row: NodeId, lengths: &Lengths) -> Option<Vec<NodeId>> {
    let fits = |child| dom.own_length(child) == 0 && lengths.of(child) <= MAX_CELL_LENGTH;
    let cells: Vec<_> = dom
        .children(row)
        .filter(|&child| !dom.tag(child).is_text())
        .collect();
    (cells.len() > 1 && is_box(dom, row) && dom.children(row).all(fits)).then_some(cells)
}

/// The width of a grid whose cells are all siblings: the least that starts each row with a name.
pub(super) fn columns(cells: &[NodeId], lengths: &Lengths) -> Option<usize> {
    (2..=MAX_COLUMNS.min(cells.len() / 2)).find(|&width| {
        cells.len() >= 6
            && cells.len().is_multiple_of(width)
            && cells
                .iter()
                .step_by(width)
                .skip(1)
                .all(|&name| lengths.of(name) > 0)
    })
}

/// Moves the cells into a new table, which stands where the node `place` does.
pub(super) fn build<'a>(
    edits: &mut Edits,
    place: NodeId,
    rows: impl Iterator<Item = &'a [NodeId]>,
) {
    let table = edits.create(Tag::Table);
    edits.insert_before(place, table);
    for cells in rows {
        let row = edits.create(Tag::Tr);
        edits.append(table, row);
        for &content in cells {
            let cell = edits.create(Tag::Td);
            edits.append(row, cell);
            edits.append(cell, content);
        }
    }
}
