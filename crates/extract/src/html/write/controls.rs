//! What the controls in a table's cell show. Without them, a filled-in table reads as empty.

use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};
use crate::markdown::strip_invisible;

/// The kinds of `input` that show their value as text. One without a type does too.
const TYPED: [&str; 8] = ["", "text", "number", "date", "time", "email", "tel", "url"];

/// The text in a field.
pub(super) fn value(dom: &Dom, node: NodeId) -> Option<String> {
    let is_field =
        dom.tag(node) == Tag::Input && TYPED.iter().any(|kind| dom.attr_is(node, Attr::Type, kind));
    is_field.then(|| strip_invisible(dom.attr(node, Attr::Value), &mut 0).into_owned())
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
        let is_chosen =
            |node| dom.tag(node) == Tag::Option && dom.attr_named(node, "selected").is_some();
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
