//! Keeps one of a pair: a value drawn for the eye, and the same value spelled for screen readers.

use crate::html::dom::{Dom, Fate, Look, NodeId};
use crate::html::names::{Attr, Tag};

const MAX_NODES: usize = 24;
const MAX_BYTES: usize = 400;

pub(super) fn keep_one(dom: &mut Dom, fates: &mut [Fate]) {
    for drawn in 0..dom.len() {
        if !dom.attr_is(drawn, Attr::AriaHidden, "true") || fates[drawn] != Fate::Keep {
            continue;
        }
        let Some(shown) =
            text(dom, drawn, fates).filter(|text| text.contains(char::is_alphanumeric))
        else {
            continue;
        };
        let is_twin = |&other: &NodeId| {
            let is_leaf = dom.end(other) == other + 2 && dom.tag(other + 1) == Tag::Text;
            is_leaf
                && matches!(dom.tag(other), Tag::Span | Tag::Div | Tag::P)
                && !dom.has(other, Attr::AriaHidden)
                && fates[other + 1] == Fate::Keep
                && dom.text(other + 1).len() <= MAX_BYTES
                && says_as_much(
                    dom.text(other + 1),
                    &shown,
                    fates[other] == Fate::Keep && dom.has(other, Attr::Class),
                )
        };
        let Some(spoken) = neighbours(dom, drawn).find(is_twin) else {
            continue;
        };
        if (drawn..dom.end(drawn))
            .any(|inner| dom.tag(inner) == Tag::Del || dom.look(inner).has(Look::STRUCK))
        {
            dom.nodes[spoken].look.0 |= Look::STRUCK;
        }
        dom.nodes[spoken].look.0 |= dom.look(drawn).0 & Look::BLOCK | Look::MAYBE_BOXED;
        (fates[drawn], fates[spoken]) = (Fate::Empty, Fate::Keep);
    }
}

/// Hidden text comes back only if it adds nothing but punctuation to a number, as a price's point.
fn says_as_much(spoken: &str, shown: &str, is_visible: bool) -> bool {
    let characters = |text: &str| text.split_whitespace().collect::<String>();
    let letters = |text: &str| text.matches(char::is_alphanumeric).collect::<String>();
    let added = characters(spoken)
        .len()
        .checked_sub(characters(shown).len());
    if letters(spoken) == letters(shown) {
        return is_visible && added.is_some()
            || (added == Some(1) && shown.contains(char::is_numeric));
    }
    let is_number = shown.contains(char::is_numeric);
    is_visible && is_number && spoken.split_whitespace().any(|word| word == shown.trim())
}

fn text(dom: &Dom, root: NodeId, fates: &[Fate]) -> Option<String> {
    let (mut text, mut node) = (String::new(), root);
    while node < dom.end(root) {
        if node - root > MAX_NODES || text.len() + dom.text(node).len() > MAX_BYTES {
            return None;
        } else if fates[node] == Fate::Keep {
            text.push_str(dom.text(node));
            node += 1;
        } else {
            node = dom.end(node);
        }
    }
    (node - root <= MAX_NODES).then_some(text)
}

/// The siblings next to an element, but for white space, if they could be an element and its text.
fn neighbours(dom: &Dom, node: NodeId) -> impl Iterator<Item = NodeId> {
    let is_space = move |other: NodeId| {
        dom.tag(other) == Tag::Text
            && dom.own_length(other) == 0
            && dom.parent(other) == dom.parent(node)
    };
    let before = node.saturating_sub(2 + usize::from(is_space(node - 1)));
    let after = dom.end(node) + usize::from(dom.end(node) < dom.len() && is_space(dom.end(node)));
    let is_sibling = move |&other: &NodeId| {
        (1..dom.len()).contains(&other) && dom.parent(other) == dom.parent(node)
    };
    [before, after].into_iter().filter(is_sibling)
}
