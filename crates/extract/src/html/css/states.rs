//! Tells the classes and attributes that scripts switch on and off.

use crate::html::dom::name_words;

/// By words such as those in `is-open`, `menuActive` and `aria-expanded`.
pub(super) fn is_named_by(name: &str) -> bool {
    name_words(name).any(|word| {
        cssparser::match_ignore_ascii_case! { word,
            "is" | "has" | "js" | "on" | "in" | "state" | "open" | "opened" | "active" | "activated"
            | "show" | "shown" | "showing" | "visible" | "expanded" | "expand" | "selected"
            | "current" | "checked" | "toggled" | "loaded" | "ready" | "initialized" | "enabled"
            | "focus" | "focused" | "hover" | "revealed" | "animated" | "collapsed" => true,
            _ => false,
        }
    })
}
