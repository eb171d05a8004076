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
    // The cells that hold something, each with its column.
    let mut rows: Vec<Vec<(usize, String)>> = Vec::new();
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
                    rows[row].push((column, text));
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
    blocks.push(pipe_table(&without_empty_columns(rows)));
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
    if inline.line.is_empty() {
        inline.line.text(
            dom.descendants(cell)
                .find_map(|node| icon_name(dom, node))
                .unwrap_or_default(),
        );
    }
    let text = inline.line.take_inline();
    if text.contains("\n\n") {
        text.replace("\n\n", "\n")
    } else {
        text
    }
}

fn without_empty_columns(rows: Vec<Vec<(usize, String)>>) -> Vec<Vec<String>> {
    let mut used: Vec<_> = rows.iter().flatten().map(|&(column, _)| column).collect();
    used.sort_unstable();
    used.dedup();
    let spread = |cells: Vec<(usize, String)>| {
        let mut row = Vec::with_capacity(cells.len());
        for (column, text) in cells {
            row.resize(used.partition_point(|&other| other < column), String::new());
            row.push(text);
        }
        row
    };
    rows.into_iter().map(spread).collect()
}

/// Comparison tables often answer with an icon alone.
fn icon_name(dom: &Dom, node: NodeId) -> Option<&str> {
    let label = dom.attr(node, Attr::AriaLabel);
    let names = |words: &[&str]| {
        dom.attr(node, Attr::Class)
            .split([' ', '-', '_'])
            .any(|word| words.contains(&word))
    };
    if (1..=16).contains(&label.len())
        && label
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || byte == b' ')
    {
        Some(label)
    } else if dom.tag(node) != Tag::Input && names(&["check", "checkmark", "tick"]) {
        Some("✓")
    } else {
        names(&["times", "xmark", "cross"]).then_some("✗")
    }
}
