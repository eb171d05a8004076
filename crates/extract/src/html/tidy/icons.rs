//! Writes the ticks and crosses that answer something, and leaves out those that only decorate.

use std::collections::BTreeMap;

use super::grids;
use crate::html::dom::{Dom, Edits, Lengths, Look, NodeId, Sign};
use crate::html::names::{Attr, Tag};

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
    // The icons outside tables, by the parent of their items. Answers come several at a time, each
    // in the same place in an item of the same kind.
    let mut groups: BTreeMap<_, Vec<Icon>> = BTreeMap::new();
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
        if above().any(|above| matches!(dom.tag(above), Tag::Td | Tag::Th)) {
            put(
                dom,
                &mut edits,
                Icon {
                    leads: None,
                    ..icon
                },
            );
        } else {
            let is_wider = |&above: &NodeId| lengths.of(above) > lengths.of(item);
            let group = dom.lineage(item).take(3).find(is_wider);
            let key = (
                group.unwrap_or(item),
                dom.tag(item) as u8,
                icon.leads.is_some(),
            );
            groups.entry(key).or_default().push(icon);
        }
    }
    let mut lines = Vec::new();
    for icons in groups.into_values().filter(|icons| icons.len() > 1) {
        let has = |sign| icons.iter().any(|icon| icon.sign == sign);
        let all_lead = icons.iter().all(|icon| icon.leads.is_some());
        let mut items: Vec<_> = icons.iter().map(|icon| icon.item).collect();
        items.sort_unstable();
        items.dedup();
        // Where every item has one tick, those are bullets, or marks that wait to be chosen.
        let class = |node| dom.attr(node, Attr::Class);
        let is_like = |&other: &NodeId| {
            dom.tag(other) == dom.tag(items[0]) && class(other) == class(items[0])
        };
        let differ = has(Sign::Cross)
            || icons.len() > items.len()
            || dom.children(dom.parent(items[0])).filter(is_like).count() > items.len();
        let is_grid = has(Sign::Tick)
            && differ
            && !all_lead
            && grids::tabulate(dom, &mut edits, &items, &lengths, &mut lines);
        // Crosses alone after their text close or remove it.
        if is_grid || (has(Sign::Cross) && (has(Sign::Tick) || (all_lead && items.len() > 1))) {
            icons
                .into_iter()
                .for_each(|icon| put(dom, &mut edits, icon));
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
