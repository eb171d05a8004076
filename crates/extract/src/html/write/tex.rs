//! Finds the TeX in a page's text that a script would render, which must keep its backslashes.

use super::line::Line;
use crate::html::dom::{Dom, NodeId, collapse};
use crate::html::names::Attr;

/// Adds a text node to the line.
pub(super) fn write_text(line: &mut Line, dom: &Dom, node: NodeId) {
    let mut rest = dom.text(node);
    if memchr::memchr2(b'\\', b'$', rest.as_bytes()).is_none() {
        return line.text(rest);
    }
    let class = dom.attr(dom.parent(node), Attr::Class);
    let is_marked = class.contains("math") || class.contains("tex2jax");
    if is_marked && rest.trim_start().starts_with("\\begin") {
        let tex = collapse(rest);
        return line.ready(&tex, format!("$${}$$", inert_tex(&tex)));
    }
    while let Some((before, tex, fence, after)) = split_at_tex(rest) {
        let looks_like_tex = tex.contains('\\')
            || (tex.contains(['^', '_']) && (fence == "$$" || !tex.contains(' ')));
        let is_dollars = rest[before.len()..].starts_with('$');
        if is_marked || looks_like_tex || (!is_dollars && tex.len() < 40 && !tex.trim().is_empty())
        {
            line.text(before);
            let tex = collapse(tex);
            line.ready(&tex, [fence, &inert_tex(&tex), fence].concat());
        } else {
            line.text(&rest[..rest.len() - after.len()]);
        }
        rest = after;
    }
    line.text(rest);
}

/// In TeX a space after `<` or `]` changes nothing, and keeps Markdown from seeing a tag or link.
pub(super) fn inert_tex(tex: &str) -> String {
    tex.replace('<', "< ")
        .replace("<  ", "< ")
        .replace("](", "] (")
        .replace('`', "'")
}

/// The text before the first delimited formula, the formula, its Markdown fence, and the rest.
fn split_at_tex(text: &str) -> Option<(&str, &str, &'static str, &str)> {
    let delimiters = [
        ("$$", "$$", "$$"),
        ("\\[", "\\]", "$$"),
        ("\\(", "\\)", "$"),
        ("$", "$", "$"),
    ];
    let (start, (open, close, fence)) = text.match_indices(['\\', '$']).find_map(|(at, _)| {
        Some((
            at,
            delimiters
                .into_iter()
                .find(|(open, ..)| text[at..].starts_with(open))?,
        ))
    })?;
    let (tex, after) = text[start + open.len()..].split_once(close)?;
    Some((&text[..start], tex, fence, after))
}
