//! Removes decoration, and gives elements the tags that say what they are.

mod characters;
mod decoration;
mod grids;
mod icons;
mod roles;
mod scripts;
mod tags;

use super::dom::{Dom, Fate, Lengths};
use super::names::Tag;
use super::visibility::Hidden;
use decoration::is_decoration;
use tags::true_tag;

pub(super) fn tidy(dom: &mut Dom, hidden: &mut Hidden) {
    retag_and_prune(dom);
    characters::clean(dom, hidden);
    scripts::join(dom);
    icons::write(dom);
}

fn retag_and_prune(dom: &mut Dom) {
    let lengths = Lengths::new(dom, |_| true);
    let mut fates = vec![Fate::Keep; dom.len()];
    let mut new_tags = Vec::new();
    let (mut node, mut code_until) = (1, 0);
    while node < dom.len() {
        let tag = dom.tag(node);
        if tag.is_text() {
            node += 1;
            continue;
        }
        let in_code = node < code_until;
        if is_decoration(dom, node, lengths.of(node), in_code) {
            // Cells and anchors stay, for their place in a row and for their ids.
            fates[node] = Fate::Empty;
            node = dom.end(node);
            continue;
        }
        let new_tag = if in_code {
            None
        } else {
            true_tag(dom, node, &lengths)
        };
        new_tags.extend(new_tag.map(|tag| (node, tag)));
        if !in_code && new_tag.unwrap_or(tag) == Tag::Pre {
            code_until = dom.end(node);
        }
        node += 1;
    }
    new_tags.extend(roles::table_tags(dom, &lengths));
    for (node, tag) in new_tags {
        dom.nodes[node].tag = tag;
    }
    dom.prune(&fates);
}
