//! Tells the frames that are not there to be read.

use crate::html::dom::{Dom, NodeId, integer};
use crate::html::names::{Attr, Tag};

/// In pixels. A smaller frame is a counter or a button.
const MIN_SIDE: i64 = 64;
const MIN_ADVERT_PARAMETERS: usize = 20;
/// The standard units that nothing else uses.
const ADVERT_SIZES: [[i64; 2]; 7] = [
    [300, 250],
    [336, 280],
    [728, 90],
    [970, 90],
    [970, 250],
    [160, 600],
    [300, 600],
];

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
    // An advert's server is told all about the page and the screen. Content needs only a name.
    let is_bid = || {
        let address = dom.attr(node, Attr::Src);
        !dom.has(node, Attr::Title) && address.matches('&').count() >= MIN_ADVERT_PARAMETERS
    };
    let has_advert_size = || {
        let size = [Attr::Width, Attr::Height].map(|side| integer(dom.attr(node, side)));
        ADVERT_SIZES.iter().any(|advert| advert.map(Some) == size)
    };
    matches!(dom.tag(node), Tag::Frame | Tag::Object)
        && ([Attr::Width, Attr::Height].into_iter().any(is_small)
            || [Attr::Title, Attr::AriaLabel].into_iter().any(is_advert)
            || is_bid()
            || has_advert_size()
            || dom.attr_is(node, Attr::AriaHidden, "true"))
}
