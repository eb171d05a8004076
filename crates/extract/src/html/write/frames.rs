//! Finds the frames to link to, since the page's own text doesn't include theirs.

use crate::html::dom::{Dom, Lengths, NodeId, ROOT};
use crate::html::names::{Attr, Tag};

/// A page that keeps less text than this may be no more than a wrapper for its frame.
const WRAPPER_LENGTH: usize = 1200;

/// The address of a frame or an embedded file.
pub(super) fn source(dom: &Dom, node: NodeId) -> Option<&str> {
    match dom.tag(node) {
        Tag::Object => dom.attr_named(node, "data"),
        _ => [Attr::LazySrc, Attr::Src]
            .map(|name| dom.attr(node, name))
            .into_iter()
            .find(|url| !url.is_empty()),
    }
}

/// A frame has no text to be selected by, so it goes with the text around it.
pub(super) fn is_kept(dom: &Dom, frame: NodeId, all: &Lengths, kept: &Lengths) -> bool {
    let around = dom
        .lineage(frame)
        .take(32)
        .find(|&above| all.of(above) > 0)
        .unwrap_or(ROOT);
    let is_beside = dom
        .lineage(frame)
        .take(32)
        .any(|above| matches!(dom.tag(above), Tag::Nav | Tag::Footer | Tag::Aside));
    kept.of(around) * 2 >= all.of(around) || (kept.of(ROOT) < WRAPPER_LENGTH && !is_beside)
}
