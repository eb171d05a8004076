//! Makes tables of boxes that are laid out in rows.

use super::roles::{MAX_CELL_LENGTH, is_box};
use crate::html::dom::{Dom, Edits, Lengths, NodeId};
use crate::html::names::Tag;

const MAX_COLUMNS: usize = 12;

/// Makes tables of the `items`, which are sorted, and of their like. `lines` gets the blocks inside
/// a row that stands alone. Returns whether any item is a row.
pub(super) fn tabulate(
    dom: &Dom,
    edits: &mut Edits,
    items: &[NodeId],
    lengths: &Lengths,
    lines: &mut Vec<NodeId>,
) -> bool {
    let rows: Vec<_> = items
        .iter()
        .filter_map(|&item| Some((item, cells(dom, item, lengths)?)))
        .collect();
    match &rows[..] {
        [] => return false,
        [(_, cells)] if let Some(width) = columns(cells, lengths) => {
            build(edits, cells[0], cells.chunks(width))
        }
        _ => {
            let parent = dom.parent(rows[0].0);
            let siblings = dom
                .children(parent)
                .filter(|&child| dom.tag(child) != Tag::Text || dom.own_length(child) > 0);
            let siblings: Vec<_> = siblings
                .map(|row| (row, cells(dom, row, lengths).unwrap_or_default()))
                .collect();
            let mut tabled = Vec::new();
            for run in siblings.chunk_by(|(_, one), (_, next)| one.len() == next.len()) {
                if run.len() > 1
                    && !run[0].1.is_empty()
                    && run.iter().any(|(row, _)| items.binary_search(row).is_ok())
                {
                    build(edits, run[0].0, run.iter().map(|(_, cells)| &cells[..]));
                    tabled.extend(run.iter().map(|&(row, _)| row));
                }
            }
            for (row, _) in rows
                .iter()
                .filter(|(row, _)| tabled.binary_search(row).is_err())
            {
                lines.extend(
                    dom.descendants(*row)
                        .take(256)
                        .filter(|&inner| matches!(dom.tag(inner), Tag::Div | Tag::P | Tag::Li)),
                );
            }
        }
    }
    true
}

/// An element's children, if they can be the cells of a row.
fn cells(dom: &Dom, row: NodeId, lengths: &Lengths) -> Option<Vec<NodeId>> {
    let fits = |child| dom.own_length(child) == 0 && lengths.of(child) <= MAX_CELL_LENGTH;
    let cells: Vec<_> = dom
        .children(row)
        .filter(|&child| !dom.tag(child).is_text())
        .collect();
    (cells.len() > 1 && is_box(dom, row) && dom.children(row).all(fits)).then_some(cells)
}

/// The width of a grid whose cells are all siblings: the least that starts each row with a name.
fn columns(cells: &[NodeId], lengths: &Lengths) -> Option<usize> {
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
fn build<'a>(edits: &mut Edits, place: NodeId, rows: impl Iterator<Item = &'a [NodeId]>) {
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
