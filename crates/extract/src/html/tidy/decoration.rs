//! Tells line numbers, copy buttons and permalinks.

use crate::html::dom::{Dom, Look, NodeId, Sign};
use crate::html::names::{Attr, Tag};

pub(super) fn is_decoration(dom: &Dom, node: NodeId, length: usize, in_code: bool) -> bool {
    let tag = dom.tag(node);
    let is_small = length <= 24 && dom.end(node) - node <= 16;
    let text = || dom.texts(node).collect::<String>();
    match tag {
        Tag::Svg if length == 0 => return true,
        // The name of an icon, in a font that draws it.
        _ if is_small
            && dom.look(node).has(Look::TICK | Look::CROSS)
            && Sign::of_ligature(dom, node).is_some() =>
        {
            return true;
        }
        Tag::Button | Tag::Select if in_code => return true,
        Tag::A if is_small && length <= 2 && dom.attr(node, Attr::Href).contains('#') => {
            if matches!(
                text().trim(),
                "¶" | "#" | "§" | "🔗" | "↩" | "↩︎" | "↑" | "^"
            ) {
                return true;
            }
        }
        Tag::Button if is_small => {
            let label = text().trim().to_ascii_lowercase();
            if matches!(
                &*label,
                "copy"
                    | "copy code"
                    | "copied"
                    | "copied!"
                    | "copy to clipboard"
                    | "copy item path"
            ) {
                return true;
            }
        }
        _ => {}
    }
    // Line numbers start with a digit, and all other decoration is short.
    let starts_with_digit = || {
        let first = dom
            .descendants(node)
            .take(8)
            .find(|&inner| dom.own_length(inner) > 0);
        first.is_some_and(|first| {
            dom.text(first)
                .trim_start()
                .starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let is_numbered = length > 0 && dom.has(node, Attr::Class) && starts_with_digit();
    length > 0
        && dom.has(node, Attr::Class)
        && (length <= 32 || is_numbered)
        && dom.classes(node).any(|class| match class {
            "headerlink" | "hash-link" | "header-anchor" | "mw-editsection" | "copybutton" => {
                is_small || class == "mw-editsection"
            }
            // An icon font draws the icon's name as one glyph.
            "material-icons" | "material-icons-outlined" | "material-symbols-outlined" => is_small,
            "ln" | "hljs-ln-numbers" | "cm-gutters" | "gutter" | "lnt" | "blob-num" | "lnr" => {
                holds_only_numbers(dom, node)
            }
            _ => is_numbered && names_line_numbers(class) && holds_only_numbers(dom, node),
        })
        || (in_code && tag == Tag::A && is_small && is_own_line_number(dom, node))
}

fn names_line_numbers(class: &str) -> bool {
    let is_named = |(at, _)| {
        let rest = class[at + 1..]
            .trim_start_matches("ine")
            .trim_start_matches(['-', '_']);
        class[at + 1..].starts_with("ine") && rest.starts_with(['n', 'N'])
    };
    class.len() > 5
        && class
            .bytes()
            .enumerate()
            .filter(|(_, byte)| byte | 32 == b'l')
            .any(is_named)
}

fn holds_only_numbers(dom: &Dom, node: NodeId) -> bool {
    // A wrapper of code that is all digits is told from a gutter by its depth.
    let is_flat = |inner: NodeId| dom.lineage(inner).take(6).any(|above| above == node);
    dom.tag(node) != Tag::Code
        && dom.descendants(node).all(|inner| {
            is_flat(inner)
                && dom.tag(inner) != Tag::Code
                && dom
                    .text(inner)
                    .chars()
                    .all(|c| c.is_ascii_digit() || c.is_whitespace() || ":.|".contains(c))
        })
}

/// A number in a code listing that links to its own line.
fn is_own_line_number(dom: &Dom, link: NodeId) -> bool {
    let number = dom.raw_text(link).trim();
    let target = dom.attr(link, Attr::Href);
    number.parse::<u32>().is_ok() && target.starts_with('#') && target.ends_with(number)
}
