//! Removes invisible characters from text, and spells out those that change what code does.

use std::borrow::Cow;

use crate::html::dom::Dom;
use crate::html::names::{Attr, Tag};
use crate::html::visibility::Hidden;
use crate::markdown::{spell_out_controls, strip_invisible};

pub(super) fn clean(dom: &mut Dom, hidden: &mut Hidden) {
    let mut code_until = 0;
    for node in 0..dom.len() {
        let (tag, mut smuggled) = (dom.tag(node), 0);
        if matches!(tag, Tag::Pre | Tag::Code) {
            code_until = code_until.max(dom.end(node));
        } else if dom.has(node, Attr::Alt) {
            strip_invisible(dom.attr(node, Attr::Alt), &mut smuggled);
        } else if tag.is_text() {
            if node < code_until
                && let Cow::Owned(text) = spell_out_controls(dom.text(node))
            {
                dom.set_text(node, tag, &text);
            }
            if let Cow::Owned(text) = strip_invisible(dom.text(node), &mut smuggled) {
                dom.set_text(node, tag, &text);
            }
        }
        hidden.add(smuggled);
    }
}
