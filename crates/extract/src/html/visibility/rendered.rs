//! The elements whose text is never drawn, whatever their style.

use crate::html::dom::{Dom, Lengths, NodeId};
use crate::html::names::{Attr, Tag};

/// Whether a browser draws none of the element's children.
pub(in crate::html) fn is_never_rendered(dom: &Dom, node: NodeId) -> bool {
    match dom.tag(node) {
        Tag::Template => !dom.has(node, Attr::ShadowRoot),
        Tag::Head | Tag::Title | Tag::Meta | Tag::Link | Tag::Base | Tag::Comment => true,
        Tag::Script | Tag::Style | Tag::Noscript | Tag::Frame | Tag::Unrendered => true,
        _ => false,
    }
}

/// Lengths of text, without scripts and the like.
pub(super) fn rendered_lengths(dom: &Dom) -> Lengths<'_> {
    let mut unrendered_until = 0;
    Lengths::new(dom, |node| {
        if node >= unrendered_until && is_never_rendered(dom, node) {
            unrendered_until = dom.end(node);
        }
        node >= unrendered_until
    })
}
