//! Removes decoration, and gives elements the tags that say what they are.

use super::dom::{Dom, Fate, Lengths, NodeId};
use super::names::{Attr, Tag};

pub(super) fn tidy(dom: &mut Dom) {
    let lengths = Lengths::new(dom, |_| true);
    let mut fates = vec![Fate::Keep; dom.len()];
    let mut new_tags = Vec::new();
    let (mut node, mut code_until) = (1, 0);
    while node < dom.len() {
        let tag = dom.tag(node);
        if tag.is_text() {
            node += 1;
            continue;
        }
        let in_code = node < code_until;
        if is_decoration(dom, node, lengths.of(node), in_code) {
            // Cells and anchors stay, for their place in a row and for their ids.
            fates[node] = Fate::Empty;
            node = dom.end(node);
            continue;
        }
        let new_tag = if in_code {
            None
        } else {
            true_tag(dom, node, &lengths)
        };
        new_tags.extend(new_tag.map(|tag| (node, tag)));
        if !in_code && new_tag.unwrap_or(tag) == Tag::Pre {
            code_until = dom.end(node);
        }
        node += 1;
    }
    for (node, tag) in new_tags {
        dom.nodes[node].tag = tag;
    }
    dom.prune(&fates);
}

fn is_decoration(dom: &Dom, node: NodeId, length: usize, in_code: bool) -> bool {
    let tag = dom.tag(node);
    let is_small = length <= 24 && dom.end(node) - node <= 16;
    let text = || dom.texts(node).collect::<String>();
    match tag {
        Tag::Svg if length == 0 => return true,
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
        dom.descendants(node).take(8).any(|inner| {
            dom.text(inner)
                .trim_ascii_start()
                .starts_with(|c: char| c.is_ascii_digit())
        })
    };
    length > 0
        && dom.has(node, Attr::Class)
        && (length <= 32 || starts_with_digit())
        && dom.classes(node).any(|class| match class {
            "headerlink" | "hash-link" | "header-anchor" | "mw-editsection" | "copybutton" => {
                is_small || class == "mw-editsection"
            }
            // An icon font draws the icon's name as one glyph.
            "material-icons" | "material-icons-outlined" | "material-symbols-outlined" => is_small,
            "ln" | "hljs-ln-numbers" | "cm-gutters" | "gutter" | "lnt" | "blob-num" | "lnr" => {
                holds_only_numbers(dom, node)
            }
            _ => names_line_numbers(class) && holds_only_numbers(dom, node),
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

fn true_tag(dom: &Dom, node: NodeId, lengths: &Lengths) -> Option<Tag> {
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
