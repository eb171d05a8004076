//! Writes the ticks and crosses that answer something, and leaves out those that only decorate.

use std::collections::BTreeMap;

use super::grids;
use crate::html::dom::{Dom, Edits, Lengths, Look, NodeId, Sign};
use crate::html::names::Tag;

/// An icon has no more wrappers than this.
const MAX_WRAPPERS: usize = 8;

#[derive(Clone, Copy)]
struct Icon {
    node: NodeId,
    sign: Sign,
    /// The nearest element around it that has text.
    item: NodeId,
    /// The item's first text after the icon, if it has none before.
    leads: Option<NodeId>,
}

pub(super) fn write(dom: &mut Dom) {
    let is_icon = |&node: &NodeId| dom.look(node).has(Look::TICK | Look::CROSS);
    if !(0..dom.len()).any(|node| is_icon(&node)) {
        return;
    }
    let lengths = Lengths::new(dom, |_| true);
    let mut edits = Edits::new(dom);
    // The icons outside tables, by the parent of their items.
    let mut groups: BTreeMap<NodeId, Vec<Icon>> = BTreeMap::new();
    let mut taken_until = 0;
    for node in (0..dom.len()).filter(is_icon) {
        if node < taken_until {
            continue;
        }
        taken_until = if lengths.of(node) == 0 {
            dom.end(node)
        } else {
            0
        };
        let above = || dom.lineage(node).take(MAX_WRAPPERS);
        let sign = if dom.look(node).has(Look::TICK) {
            Sign::Tick
        } else {
            Sign::Cross
        };
        let item = above().find(|&above| lengths.of(above) > 0).unwrap_or(node);
        let next_text = (node..dom.end(item))
            .take(32)
            .find(|&next| dom.own_length(next) > 0);
        let icon = Icon {
            node,
            sign,
            item,
            leads: next_text.filter(|_| lengths.within(item..node) == 0),
        };
        match above().any(|above| matches!(dom.tag(above), Tag::Td | Tag::Th)) {
            true => put(
                dom,
                &mut edits,
                Icon {
                    leads: None,
                    ..icon
                },
            ),
            false => {
                let is_wider = |&above: &NodeId| lengths.of(above) > lengths.of(item);
                let group = dom.lineage(item).take(3).find(is_wider);
                groups.entry(group.unwrap_or(item)).or_default().push(icon);
            }
        }
    }
    let mut lines = Vec::new();
    for icons in groups.values().filter(|icons| icons.len() > 1) {
        let has = |sign| icons.iter().any(|icon| icon.sign == sign);
        // A tick after each of some names may only mark what is chosen, as in a menu.
        let is_wide = |icon: &Icon| {
            dom.children(icon.item)
                .filter(|&cell| !dom.tag(cell).is_text())
                .nth(2)
                .is_some()
        };
        let is_grid = has(Sign::Tick)
            && (has(Sign::Cross) || is_wide(&icons[0]))
            && tabulate(dom, &mut edits, icons, &lengths, &mut lines);
        // Ticks alone are bullets, and crosses after their text close or remove it.
        let answers =
            has(Sign::Cross) && (has(Sign::Tick) || icons.iter().all(|icon| icon.leads.is_some()));
        for &icon in icons.iter().filter(|_| is_grid || answers) {
            put(dom, &mut edits, icon);
        }
    }
    // A row that is left without a table is one line, whatever its icons are wrapped in.
    for node in lines {
        dom.nodes[node].tag = Tag::LayoutCell;
    }
    dom.apply(edits);
}

fn put(dom: &Dom, edits: &mut Edits, icon: Icon) {
    let text = edits.create_text(&format!(" {} ", icon.sign.text()));
    match (icon.leads, dom.tag(icon.node)) {
        (Some(words), _) => edits.insert_before(words, text),
        (None, Tag::Img) => edits.insert_before(icon.node, text),
        (None, _) => edits.append(icon.node, text),
    }
    if dom.tag(icon.node) == Tag::Img {
        edits.detach(icon.node);
    }
}

/// Makes tables of the items in which icons have boxes of their own, after a name.
fn tabulate(
    dom: &Dom,
    edits: &mut Edits,
    icons: &[Icon],
    lengths: &Lengths,
    lines: &mut Vec<NodeId>,
) -> bool {
    let mut items: Vec<_> = icons
        .iter()
        .filter(|icon| icon.leads.is_none())
        .map(|icon| icon.item)
        .collect();
    items.sort_unstable();
    items.dedup();
    let rows: Vec<_> = items
        .iter()
        .filter_map(|&item| Some((item, grids::cells(dom, item, lengths)?)))
        .collect();
    match &rows[..] {
        [] => return false,
        [(_, cells)] if let Some(width) = grids::columns(cells, lengths) => {
            grids::build(edits, cells[0], cells.chunks(width))
        }
        _ => {
            let parent = dom.parent(rows[0].0);
            let siblings = dom
                .children(parent)
                .filter(|&child| dom.tag(child) != Tag::Text || dom.own_length(child) > 0);
            let siblings: Vec<_> = siblings
                .map(|row| (row, grids::cells(dom, row, lengths).unwrap_or_default()))
                .collect();
            let mut tabled = Vec::new();
            for run in siblings.chunk_by(|(_, one), (_, next)| one.len() == next.len()) {
                if run.len() > 1
                    && !run[0].1.is_empty()
                    && run.iter().any(|(row, _)| items.binary_search(row).is_ok())
                {
                    grids::build(edits, run[0].0, run.iter().map(|(_, cells)| &cells[..]));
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
