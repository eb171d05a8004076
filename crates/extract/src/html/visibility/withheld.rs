//! Finds an article's body that a sheet holds back until the page's script has run.

use rustc_hash::FxHashMap;

use crate::html::dom::{Dom, Fate, Lengths, NodeId};
use crate::html::names::{Attr, Tag};
use crate::html::words::{Role, Roles};

const MIN_PARAGRAPHS: usize = 4;
/// Shorter paragraphs are labels.
const MIN_PARAGRAPH_LENGTH: usize = 80;

/// Those of `hidden` that are the body: siblings under the main heading, with more in their
/// paragraphs than all that the page shows. `hidden` is in order, and none holds another.
pub(super) fn body(dom: &Dom, hidden: &[NodeId], fates: &[Fate], lengths: &Lengths) -> Vec<NodeId> {
    let is_paragraph =
        |&node: &NodeId| dom.tag(node) == Tag::P && lengths.of(node) >= MIN_PARAGRAPH_LENGTH;
    let mut by_parent: FxHashMap<NodeId, (usize, usize)> = FxHashMap::default();
    for &node in hidden {
        for paragraph in (node..dom.end(node)).filter(is_paragraph) {
            let (length, count) = by_parent.entry(dom.parent(node)).or_default();
            (*length, *count) = (*length + lengths.of(paragraph), *count + 1);
        }
    }
    let groups = by_parent.into_iter().map(|(parent, size)| (size, parent));
    let Some(((length, MIN_PARAGRAPHS..), parent)) = groups.max() else {
        return Vec::new();
    };
    let mut body = hidden.to_vec();
    body.retain(|&node| dom.parent(node) == parent);

    let (mut node, mut shown, mut has_heading) = (1, 0, false);
    while node < dom.len() {
        if fates[node] != Fate::Keep {
            node = dom.end(node);
            continue;
        }
        has_heading |= dom.tag(node) == Tag::H1 && node < body[0];
        shown += usize::from(is_paragraph(&node)) * lengths.of(node);
        node += 1;
    }
    let mut roles = Roles::default();
    let is_notice = |&node: &NodeId| {
        roles.of(dom, node) & (Role::Dialog.bit() | Role::Consent.bit() | Role::Comment.bit()) != 0
    };
    let is_in_article = dom.lineage(parent).any(|node| {
        dom.tag(node) == Tag::Article
            || Role::find(dom.attr(node, Attr::Class)) & Role::Article.bit() != 0
    });
    let is_body = length > shown
        && has_heading
        && is_in_article
        && dom.all(Tag::Script).next().is_some()
        && !body.iter().any(is_notice);
    if is_body { body } else { Vec::new() }
}
