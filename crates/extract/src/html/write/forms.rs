//! Tells the controls of a filled-in form from search boxes, logins and the switches of menus.

use super::controls;
use super::inline::is_task;
use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};

/// How many nodes away a control's label, or the password of its login, may be.
const REACH: usize = 32;
const MAX_DEPTH: usize = 12;

/// What a control outside a table says.
pub(super) fn entry(dom: &Dom, node: NodeId) -> Option<String> {
    let text = match dom
        .has(node, Attr::Value)
        .then(|| controls::value(dom, node))
    {
        Some(Some(value)) if value.trim().is_empty() || is_prompt(dom, node) => return None,
        Some(Some(value)) => value,
        _ => choice(dom, node)?.to_owned(),
    };
    (!is_search(dom, node) && !is_login(dom, node)).then_some(text)
}

/// The state of a box that answers a question. Tabs and menus are built of bare boxes beside labels.
pub(super) fn choice(dom: &Dom, node: NodeId) -> Option<&'static str> {
    let tick = controls::tick(dom, node)?;
    let next = node + 1;
    let has_words = next < dom.end(dom.parent(node)) && dom.own_length(next) > 0;
    let is_asked = has_words
        || dom.attr_named(node, "disabled").is_some()
        || dom.lineage(node).take(MAX_DEPTH).any(|above| {
            matches!(dom.tag(above), Tag::Form | Tag::Label) || dom.is_named(above, "fieldset")
        });
    let is_written = dom.attr_is(node, Attr::Type, "checkbox") && is_task(dom, node);
    (is_asked && !is_written && beside(dom, node).is_some()).then_some(tick)
}

/// The text that a control is kept or dropped with: that of its line, or else of the line before.
pub(super) fn label(dom: &Dom, node: NodeId) -> Option<NodeId> {
    let mut before = (0..node).rev().take(REACH);
    beside(dom, node).or_else(|| before.find(|&text| dom.own_length(text) > 0))
}

fn beside(dom: &Dom, node: NodeId) -> Option<NodeId> {
    let mut above = dom.lineage(node).take(MAX_DEPTH);
    let block = above.find(|&above| dom.tag(above).is_block())?;
    let before = (block..node).rev().take(REACH);
    let after = (node..dom.end(block)).take(REACH);
    let is_text = |&text: &NodeId| dom.own_length(text) > 0;
    // A box comes before its words, and a field after them.
    match controls::tick(dom, node) {
        Some(_) => after.chain(before).find(is_text),
        None => before.chain(after).find(is_text),
    }
}

/// A value that a script clears at the first click.
fn is_prompt(dom: &Dom, field: NodeId) -> bool {
    let script = dom.attr_named(field, "onfocus");
    script.is_some_and(|script| script.contains("value"))
}

fn is_search(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.attr(node, Attr::Name), "q" | "s" | "query" | "search")
        && controls::tick(dom, node).is_none()
        || dom.lineage(node).take(MAX_DEPTH).any(|above| {
            matches!(dom.attr(above, Attr::Role), "search" | "searchbox")
                || dom.is_named(above, "search")
        })
}

/// Some sites put a whole page in one form, so only a password close by counts.
fn is_login(dom: &Dom, node: NodeId) -> bool {
    let mut above = dom.lineage(node).take(MAX_DEPTH);
    let form = above.find(|&above| dom.tag(above) == Tag::Form);
    let form = form.unwrap_or(dom.parent(node));
    let near = form.max(node.saturating_sub(REACH))..dom.end(form).min(node + REACH);
    near.into_iter()
        .any(|other| dom.tag(other) == Tag::Input && dom.attr_is(other, Attr::Type, "password"))
}
