//! Tells the listings, signatures and headings that are marked up as something else.

use crate::html::dom::{Dom, Lengths, NodeId};
use crate::html::names::{Attr, Tag};

pub(super) fn true_tag(dom: &Dom, node: NodeId, lengths: &Lengths) -> Option<Tag> {
    let tag = dom.tag(node);
    let parent = dom.parent(node);
    let has_class = |names: &[&str]| dom.classes(node).any(|class| names.contains(&class));
    match tag {
        Tag::Pre if is_file_index(dom, node) => Some(Tag::Lines),
        Tag::Dt if has_class(&["sig"]) => Some(Tag::Signature),
        Tag::Code if lengths.of(node) == lengths.of(parent) && dom.tag(parent).is_block() => {
            let breaks_line = |inner| {
                dom.tag(inner) == Tag::Br
                    || dom.tag(inner) == Tag::Div
                    || dom.text(inner).trim().contains('\n')
            };
            let is_alone = !matches!(dom.tag(parent), Tag::Td | Tag::Th | Tag::Dt | Tag::Li);
            (is_alone && dom.descendants(node).take(200).any(breaks_line)).then_some(Tag::Pre)
        }
        Tag::Div | Tag::Lines | Tag::Table | Tag::Td => {
            let editors = [
                "cm-content",
                "CodeMirror-code",
                "syntaxhighlighter",
                "w3-code",
                "js-file-line-container",
                "fragment",
            ];
            let is_listing = has_class(&editors)
                && (!has_class(&["fragment"])
                    || dom
                        .children(node)
                        .take(2)
                        .any(|line| dom.has_class(line, "line")));
            let is_code = tag == Tag::Lines && dom.attr(node, Attr::Style).contains("monospace");
            if is_listing || is_code {
                return Some(Tag::Pre);
            }
            match dom.attr(node, Attr::Role) {
                "heading" if tag == Tag::Div => {
                    Tag::named(format!("h{}", dom.attr(node, Attr::AriaLevel)).as_bytes())
                        .filter(|tag| tag.heading_level().is_some())
                        .or(Some(Tag::H2))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// A server's directory listing: preformatted lines that each link to the file that they name.
fn is_file_index(dom: &Dom, pre: NodeId) -> bool {
    let lines: usize = dom.texts(pre).map(|text| text.matches('\n').count()).sum();
    let names_target = |&link: &NodeId| {
        let name = dom.raw_text(link).trim_start();
        let start = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .next()
            .unwrap_or_default();
        let target = dom.attr(link, Attr::Href);
        dom.tag(link) == Tag::A
            && !name.is_empty()
            && !target.contains('#')
            && !dom.has(link, Attr::Class)
            && target.contains(start)
    };
    let files = dom.children(pre).filter(names_target).count();
    files > 0 && files * 10 >= lines.saturating_sub(2) * 8 && (files > 1 || lines > 0)
}
