//! What controls show. Without them, a filled-in form or table reads as empty.

use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};
use crate::markdown::strip_invisible;

/// The kinds of `input` that show their value as text. One without a type does too.
#[rustfmt::skip]
const TYPED: [&str; 11] = [
    "", "text", "number", "date", "time", "datetime-local", "month", "week", "email", "tel", "url",
];

/// The text in a field, or the reading of a gauge.
pub(super) fn value(dom: &Dom, node: NodeId) -> Option<String> {
    if dom.tag(node) != Tag::Input {
        return gauge(dom, node);
    }
    let is_field = TYPED.iter().any(|kind| dom.attr_is(node, Attr::Type, kind));
    is_field.then(|| strip_invisible(dom.attr(node, Attr::Value), &mut 0).into_owned())
}

/// The state of a checkbox or a radio button.
pub(super) fn tick(dom: &Dom, node: NodeId) -> Option<&'static str> {
    let is_kind = |kind| dom.attr_is(node, Attr::Type, kind);
    (dom.tag(node) == Tag::Input && (is_kind("checkbox") || is_kind("radio"))).then(|| {
        if dom.has(node, Attr::Checked) {
            "☑"
        } else {
            "☐"
        }
    })
}

pub(super) fn is_chosen(dom: &Dom, node: NodeId) -> bool {
    dom.tag(node) == Tag::Option && dom.attr_named(node, "selected").is_some()
}

/// A `progress` or `meter`, unless its own text gives the figure.
fn gauge(dom: &Dom, node: NodeId) -> Option<String> {
    let is_kind = |kind| dom.attr_is(node, Attr::UnknownName, kind);
    let number = |name| {
        let number: f64 = dom.attr_named(node, name)?.trim().parse().ok()?;
        (number.abs() < 1e15).then_some(number)
    };
    let has_figure = |inner| dom.text(inner).contains(|c: char| c.is_ascii_digit());
    if !(is_kind("progress") || is_kind("meter")) || dom.descendants(node).take(8).any(has_figure) {
        return None;
    }
    let min = number("min").filter(|_| is_kind("meter")).unwrap_or(0.0);
    let max = number("max").unwrap_or(1.0).max(min);
    let value = number("value")?.clamp(min, max);
    Some(if min != 0.0 {
        format!("{value} (from {min} to {max})")
    } else if max == 1.0 {
        format!("{}%", (value * 1e4).round() / 100.0)
    } else {
        format!("{value} of {max}")
    })
}

/// Follows a walk, and tells the options that a drop-down has besides its choice.
#[derive(Default)]
pub(super) struct Choices {
    select_end: NodeId,
    has_choice: bool,
    other_end: NodeId,
}

impl Choices {
    pub fn hides(&mut self, dom: &Dom, node: NodeId) -> bool {
        let is_chosen = |node| is_chosen(dom, node);
        match dom.tag(node) {
            Tag::Select if node >= self.select_end => {
                self.select_end = dom.end(node);
                self.has_choice = dom.descendants(node).any(is_chosen);
            }
            Tag::Option if node < self.select_end && self.has_choice && !is_chosen(node) => {
                self.other_end = dom.end(node);
            }
            _ => {}
        }
        dom.tag(node) == Tag::Text && node < self.other_end
    }
}
