//! A table of data as a pipe table.

use super::inline::Inline;
use crate::html::dom::{Dom, NodeId, Step};
use crate::html::names::{Attr, Tag};
use crate::markdown::pipe_table;

/// Spans reach no further than this column, so that a few bytes can't ask for a huge grid.
const SPANNED_COLUMNS: usize = 64;

/// The table's caption, if it has one, and then the table.
pub(super) fn blocks(dom: &Dom, table: NodeId, inline: &mut Inline) -> Vec<String> {
    let mut blocks = Vec::new();
    let mut rows: Vec<Vec<String>> = Vec::new();
    // For each column, the first row that no cell above reaches into.
    let mut free_from = [0; SPANNED_COLUMNS];
    let (mut node, mut column) = (table + 1, 0);
    while node < dom.end(table) {
        let tag = dom.tag(node);
        match tag {
            Tag::RowGroup => free_from.fill(0),
            Tag::Tr => {
                rows.push(Vec::new());
                column = 0;
            }
            Tag::Td | Tag::Th if !rows.is_empty() => {
                let row = rows.len() - 1;
                while free_from.get(column).is_some_and(|&free| free > row) {
                    column += 1;
                }
                let text = cell(dom, node, inline, row == 0);
                if !text.is_empty() {
                    rows[row].resize(column, String::new());
                    rows[row].push(text);
                }
                let span = |name| {
                    dom.attr(node, name)
                        .trim()
                        .parse::<u32>()
                        .map_or(1, |span| span.max(1) as usize)
                };
                let end = (column + span(Attr::Colspan))
                    .min(SPANNED_COLUMNS)
                    .max(column + 1);
                if let Some(columns) = free_from.get_mut(column..end) {
                    columns.fill(row + span(Attr::Rowspan));
                }
                column = end;
            }
            Tag::Caption | Tag::Td | Tag::Th | Tag::Text => {
                blocks.push(cell(dom, node, inline, false))
            }
            _ => {}
        }
        let is_written = matches!(tag, Tag::Td | Tag::Th | Tag::Caption);
        node = if is_written { dom.end(node) } else { node + 1 };
    }
    remove_empty_columns(&mut rows);
    blocks.push(pipe_table(&rows));
    blocks.retain(|block| !block.is_empty());
    blocks
}

fn cell(dom: &Dom, cell: NodeId, inline: &mut Inline, is_header: bool) -> String {
    let was_heading = std::mem::replace(&mut inline.is_heading, is_header);
    for step in dom.walk(cell) {
        let (Step::Enter(node) | Step::Leave(node)) = step;
        if matches!(dom.tag(node), Tag::P | Tag::Li | Tag::Dt | Tag::Pre) && !is_header {
            inline.line.line_break();
        }
        match step {
            Step::Enter(node) => inline.enter(node),
            Step::Leave(node) if !dom.tag(node).is_text() => inline.leave(node),
            Step::Leave(_) => {}
        }
    }
    inline.is_heading = was_heading;
    let text = inline.line.take_cell();
    if text.contains("\n\n") {
        text.replace("\n\n", "\n")
    } else {
        text
    }
}

fn remove_empty_columns(rows: &mut [Vec<String>]) {
    let mut is_used = vec![false; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows.iter() {
        for (used, cell) in is_used.iter_mut().zip(row) {
            *used |= !cell.is_empty();
        }
    }
    for row in rows {
        let mut used = is_used.iter();
        row.retain(|_| used.next() == Some(&true));
    }
}
