//! Tells the frames that are not there to be read.

use crate::html::dom::{Dom, NodeId, integer};
use crate::html::names::{Attr, Tag};

/// In pixels. A smaller frame is a counter or a button.
const MIN_SIDE: i64 = 64;

pub(super) fn holds_no_content(dom: &Dom, node: NodeId) -> bool {
    let is_small = |side| {
        let size = dom.attr(node, side);
        !size.ends_with('%') && integer(size).is_some_and(|size| size < MIN_SIDE)
    };
    let is_advert = |name| {
        let label = dom.attr(node, name).to_ascii_lowercase();
        ["advertisement", "ad content", "tracking", "consent"]
            .iter()
            .any(|word| label.ends_with(word))
    };
    matches!(dom.tag(node), Tag::Frame | Tag::Object)
        && ([Attr::Width, Attr::Height].into_iter().any(is_small)
            || [Attr::Title, Attr::AriaLabel].into_iter().any(is_advert)
            || dom.attr_is(node, Attr::AriaHidden, "true"))
}
