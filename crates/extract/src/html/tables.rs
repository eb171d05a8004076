//! Tells tables of data from tables that only lay out a page.

use super::dom::{Dom, Edits, NodeId};
use super::names::{Attr, Tag};

/// Turns layout tables into plain blocks, so that every table left can be a pipe table.
pub(super) fn dissolve_layout_tables(dom: &mut Dom) {
    // The tables that enclose the current node, and whether each holds data.
    let mut open: Vec<(NodeId, bool)> = Vec::new();
    for node in 0..dom.len() {
        let tag = dom.tag(node);
        if !matches!(tag, Tag::Table | Tag::Tr | Tag::Td | Tag::Th) {
            continue;
        }
        while open.pop_if(|(end, _)| *end <= node).is_some() {}
        if tag == Tag::Table {
            open.push((dom.end(node), holds_data(dom, node)));
        }
        if open.last().is_none_or(|&(_, holds_data)| !holds_data) {
            let is_cell = matches!(tag, Tag::Td | Tag::Th);
            dom.nodes[node].tag = if is_cell { Tag::LayoutCell } else { Tag::Div };
        }
    }
}

/// Moves the caption of a figure that is one table to directly before that table.
pub(super) fn lead_with_captions(dom: &mut Dom) {
    let mut edits = Edits::new(dom);
    for figure in dom.all(Tag::Figure) {
        let (mut tables, mut captions) = (Vec::new(), Vec::new());
        let mut node = figure + 1;
        while node < dom.end(figure) {
            let tag = dom.tag(node);
            match tag {
                Tag::Table | Tag::Figure | Tag::Img => tables.push(node),
                Tag::Figcaption => captions.push(node),
                _ => {}
            }
            let is_whole = matches!(tag, Tag::Table | Tag::Figure | Tag::Figcaption);
            node = if is_whole { dom.end(node) } else { node + 1 };
        }
        if let (&[table], &[caption]) = (&tables[..], &captions[..])
            && dom.tag(table) == Tag::Table
            && caption > table
        {
            edits.insert_before(table, caption);
        }
    }
    dom.apply(edits);
}

/// Stops at the first nested table, so that all the calls together read each node once.
fn holds_data(dom: &Dom, table: NodeId) -> bool {
    let (mut rows, mut widest, mut filled, mut headers) = (0, 0, 0, 0);
    let (mut length, mut blocks, mut cell_end, mut code_end) = (0, 0, 0, 0);
    let mut has_page_sized_cell = false;
    for node in dom.descendants(table) {
        match dom.tag(node) {
            Tag::Table => return false,
            Tag::Pre => code_end = dom.end(node),
            Tag::Br if node < code_end => return false,
            Tag::Tr => (rows, filled) = (rows + 1, 0),
            tag @ (Tag::Td | Tag::Th) => {
                headers += usize::from(tag == Tag::Th);
                (length, blocks, cell_end) = (0, 0, dom.end(node));
            }
            Tag::P | Tag::Br | Tag::Li | Tag::Div => blocks += 1,
            Tag::H1 | Tag::H2 | Tag::Form | Tag::Blockquote => blocks += 3,
            tag if (tag.is_text() || tag == Tag::Img) && node < cell_end => {
                let text = dom.text(node).trim();
                // A pipe table can't hold lines of code as they are.
                if node < code_end && text.contains('\n') {
                    return false;
                }
                let added = text.len() + dom.attr(node, Attr::Alt).len();
                filled += usize::from(length == 0 && added > 0);
                widest = widest.max(filled);
                length += added;
                has_page_sized_cell |= length > 600 && blocks > 3;
            }
            _ => {}
        }
    }
    let is_presentation = matches!(dom.attr(table, Attr::Role), "presentation" | "none");
    if headers > 0 {
        widest > 1 || (rows > 2 && !has_page_sized_cell)
    } else {
        rows > 1 && widest > 1 && !has_page_sized_cell && !is_presentation
    }
}
