//! The style that markup implies: by the browser's own rules, or by the class names that CSS
//! frameworks define in sheets that we don't fetch. Any rule of the page overrides it.

use super::effect::{Effect, Means, Property as P};
use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};

pub(super) fn by_classes(list: &str) -> Effect {
    let mut on = 0;
    for class in list.split_ascii_whitespace() {
        on |= match class {
            "hidden" | "d-none" | "is-hidden" | "hide" | "u-hidden" => Means::DISPLAY.into(),
            "sr-only" | "visually-hidden" | "visuallyhidden" | "screen-reader-text"
            | "screen-reader-only" | "show-for-sr" | "element-invisible" | "offscreen" => {
                Means::POSITION.into()
            }
            "flex" | "grid" | "d-flex" | "d-grid" | "is-flex" | "md:flex" | "md:grid"
            | "lg:flex" | "lg:grid" => P::BLOCK | P::ITEMS,
            "inline-flex" | "d-inline-flex" => P::INLINE_BLOCK | P::ITEMS,
            "block" | "d-block" | "is-block" => P::BLOCK,
            "line-through"
            | "text-decoration-line-through"
            | "strike"
            | "strikethrough"
            | "strike-through"
            | "struck" => P::STRUCK,
            "sup" | "superscript" | "align-super" => P::SUPER,
            "subscript" | "align-sub" => P::SUB,
            "align-top" | "align-text-top" => P::TOP,
            "text-xs" | "text-sm" | "small" => P::SMALL,
            _ => 0,
        };
    }
    if on as u8 != 0 && list.split_ascii_whitespace().any(shows_on_some_screen) {
        on &= !u64::from(u8::MAX);
    }
    Effect {
        declared: on,
        on,
        important: 0,
    }
}

/// Such as `md:block` or `d-lg-flex`.
fn shows_on_some_screen(class: &str) -> bool {
    let shown = class.rsplit_once(':').map(|(_, shown)| shown);
    let shown = shown.or_else(|| Some(class.strip_prefix("d-")?.split_once('-')?.1));
    let displays = [
        "block",
        "flex",
        "grid",
        "inline",
        "table",
        "contents",
        "not-sr-only",
    ];
    shown.is_some_and(|shown| {
        displays
            .iter()
            .any(|d| shown.trim_start_matches('!').starts_with(d))
    })
}

pub(super) fn add_markup(effect: &mut Effect, dom: &Dom, node: NodeId) {
    let attr = |name| dom.has(node, name).then(|| dom.attr(node, name));
    // This is asked once for all the copies of a reopened element.
    let attr = |name| {
        attr(name).or_else(|| {
            dom.has(node, Attr::Copied)
                .then(|| dom.whole_attr(node, name))?
        })
    };
    let is_closed_dialog = dom.tag(node) == Tag::Dialog && !dom.has(node, Attr::Open);
    if is_closed_dialog || attr(Attr::Hidden).is_some() || attr(Attr::Display) == Some("none") {
        effect.choose(u8::MAX.into(), Means::DISPLAY.into());
    }
    if let Some(face) = attr(Attr::Face) {
        effect.set_font(face);
    }
    if let Some("cell" | "gridcell" | "columnheader" | "rowheader" | "row" | "listitem" | "tab") =
        attr(Attr::Role)
    {
        effect.set(P::CELL, true);
    }
    if dom.tag(node) == Tag::Small {
        effect.set(P::SMALL, true);
    }
}
