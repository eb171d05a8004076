//! Keeps the pictures of kept text.

use super::Blocks;
use crate::html::names::{Attr, Tag};

/// An image stays if it stands within kept text and says something that its neighbours don't.
pub(super) fn attach(blocks: &Blocks, kept: &mut [bool]) {
    let list = &blocks.list;
    let alt = |at: usize| blocks.dom.attr(list[at].core, Attr::Alt).trim();
    for at in (0..list.len()).filter(|&at| list[at].words == 0 && list[at].images > 0) {
        let before = (0..at).rev().take(3).find(|&other| list[other].words > 0);
        let after = (at + 1..list.len())
            .take(3)
            .find(|&other| list[other].words > 0);
        let (Some(before), Some(after)) = (before, after) else {
            continue;
        };
        let repeats = |other: usize| blocks.text(&list[other]) == alt(at) || alt(other) == alt(at);
        let is_linked = blocks
            .dom
            .lineage(list[at].core)
            .take(5)
            .any(|node| blocks.dom.tag(node) == Tag::A);
        let is_teaser = is_linked && blocks.link_share(&list[after]) > 0.5;
        kept[at] = kept[before]
            && kept[after]
            && !is_teaser
            && ![before, at - 1, after].into_iter().any(repeats);
    }
}
