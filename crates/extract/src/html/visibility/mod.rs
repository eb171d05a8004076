//! Removes what a reader can neither see nor open, and records how the rest is set.

mod count;
mod frames;
mod judge;
mod looks;
mod rendered;
mod twins;

use super::dom::{Dom, NodeId};
use super::names::{Attr, Tag};
pub(super) use count::Hidden;
pub(super) use judge::judge;
pub(super) use rendered::is_never_rendered;

pub(super) fn remove_hidden(dom: &mut Dom) -> Hidden {
    let mut verdict = judge(dom);
    for (node, look) in verdict.looks {
        dom.nodes[node as NodeId].look = look;
    }
    twins::keep_one(dom, &mut verdict.fates);
    for node in verdict.closed {
        dom.nodes[node].payload.present |= 1 << Attr::Hidden as u8;
    }
    for node in verdict.keep_lines {
        dom.nodes[node].tag = Tag::Lines;
    }
    for (node, font) in verdict.in_symbol_font {
        if !looks::is_pasted_prose(dom.text(node)) {
            dom.set_text(node, Tag::Text, &font.decode(dom.text(node)));
        }
    }
    dom.prune(&verdict.fates);
    verdict.hidden
}
