//! Replaces rendered formulas with their TeX.

use super::dom::{Dom, Fate, NodeId, collapse};
use super::names::{Attr, Tag};

/// MathML nested deeper than this is written as its bare text.
const MAX_DEPTH: usize = 40;

pub(super) fn to_tex(dom: &mut Dom) {
    let mut dropped = Vec::new();
    let has_sources = dom
        .all(Tag::Script)
        .any(|script| is_tex_script(dom, script));
    let mut node = 1;
    while node < dom.len() {
        if has_sources && dom.attr(node, Attr::Class).starts_with("MathJax") {
            dropped.push(node);
        } else if !holds_formula(dom, node) {
            node += 1;
            continue;
        } else if let Some(tex) = source(dom, node) {
            let tag = if is_display(dom, node) {
                Tag::DisplayTex
            } else {
                Tag::InlineTex
            };
            // A wrapper stays, because its style may hide the formula.
            let is_leaf =
                matches!(dom.tag(node), Tag::Script | Tag::Img) || dom.end(node) == node + 1;
            let holder = if is_leaf { node } else { node + 1 };
            dropped.extend(
                dom.children(node)
                    .chain(dom.children(holder))
                    .filter(|&n| n != holder),
            );
            dom.set_text(holder, tag, &without_delimiters(&tex));
        }
        node = dom.end(node);
    }
    if !dropped.is_empty() {
        let mut fates = vec![Fate::Keep; dom.len()];
        dropped
            .into_iter()
            .for_each(|node| fates[node] = Fate::Drop);
        dom.prune(&fates);
    }
}

fn is_tex_script(dom: &Dom, script: NodeId) -> bool {
    dom.attr(script, Attr::Type).starts_with("math/tex")
}

fn holds_formula(dom: &Dom, node: NodeId) -> bool {
    let has_class = |names: &[&str]| dom.classes(node).any(|class| names.contains(&class));
    match dom.tag(node) {
        Tag::Math => true,
        Tag::Script => is_tex_script(dom, node),
        Tag::Img => {
            has_class(&["math", "latex", "tex"]) && !dom.attr(node, Attr::Style).contains("none")
        }
        Tag::Unknown => dom.attr(node, Attr::ElementName) == "mjx-container",
        Tag::Span | Tag::Div => {
            let class = dom.attr(node, Attr::Class);
            class.starts_with("katex")
                || class.starts_with("mwe-math-element")
                || dom.has(node, Attr::Tex)
        }
        _ => false,
    }
}

fn source(dom: &Dom, node: NodeId) -> Option<String> {
    let subtree = || node..dom.end(node);
    let annotation = subtree().find(|&inner| {
        dom.tag(inner) == Tag::Annotation
            && dom
                .attr(inner, Attr::Encoding)
                .to_ascii_lowercase()
                .contains("tex")
    });
    let attribute = |name| {
        subtree()
            .map(|inner| dom.attr(inner, name))
            .find(|tex| !tex.is_empty())
    };
    let tex = if dom.tag(node) == Tag::Script {
        dom.raw_text(node).to_owned()
    } else if let Some(annotation) = annotation {
        dom.texts(annotation).collect()
    } else if let Some(tex) = [Attr::Tex, Attr::AltText, Attr::Alt]
        .into_iter()
        .find_map(attribute)
    {
        tex.to_owned()
    } else {
        from_mathml(
            dom,
            subtree().find(|&inner| dom.tag(inner) == Tag::Math)?,
            0,
        )
    };
    (!tex.trim().is_empty()).then_some(tex)
}

fn is_display(dom: &Dom, node: NodeId) -> bool {
    dom.attr(node, Attr::Type).contains("display")
        || dom.has_class(node, "katex-display")
        || dom.tag(node) == Tag::Div
        || (node..dom.end(node))
            .any(|inner| matches!(dom.attr(inner, Attr::Display), "block" | "true"))
}

fn without_delimiters(tex: &str) -> String {
    // A comment runs to the end of its line, and the formula is about to become one line.
    let uncommented = tex.lines().map(|line| {
        let comment = line
            .match_indices('%')
            .find(|&(at, _)| !line[..at].ends_with('\\'));
        comment
            .filter(|_| tex.contains('\n'))
            .map_or(line, |(at, _)| &line[..at])
    });
    let tex = collapse(&uncommented.collect::<Vec<_>>().join(" "));
    let pairs = [
        ("{\\displaystyle", "}"),
        ("{\\textstyle", "}"),
        ("$$", "$$"),
        ("$", "$"),
        ("\\(", "\\)"),
        ("\\[", "\\]"),
    ];
    let inside = pairs
        .iter()
        .find_map(|(open, close)| tex.strip_prefix(open)?.strip_suffix(close));
    inside.unwrap_or(&tex).trim().to_owned()
}

fn from_mathml(dom: &Dom, node: NodeId, depth: usize) -> String {
    let tag = dom.tag(node);
    if tag == Tag::Text || depth > MAX_DEPTH {
        let text = collapse(&dom.texts(node).collect::<String>());
        return text
            .replace('{', "\\{")
            .replace('}', "\\}")
            .replace('%', "\\%");
    }
    let is_shown = |&child: &NodeId| {
        !matches!(
            dom.tag(child),
            Tag::Annotation | Tag::Unrendered | Tag::Comment
        ) && !dom.attr(child, Attr::Style).contains("none")
            && (dom.tag(child) != Tag::Text || !dom.text(child).trim().is_empty())
    };
    let parts: Vec<_> = dom
        .children(node)
        .filter(is_shown)
        .map(|child| from_mathml(dom, child, depth + 1))
        .collect();
    let group = |part: &String| match part.chars().count() {
        1 => part.clone(),
        _ => format!("{{{part}}}"),
    };
    match (tag, &parts[..]) {
        (Tag::Mfrac, [over, under]) => format!("\\frac{{{over}}}{{{under}}}"),
        (Tag::Mroot, [base, index]) => format!("\\sqrt[{index}]{{{base}}}"),
        (Tag::Msqrt, _) => format!("\\sqrt{{{}}}", parts.concat()),
        (Tag::Msup, [base, over]) => format!("{}^{}", group(base), group(over)),
        (Tag::Msub, [base, under]) => format!("{}_{}", group(base), group(under)),
        (Tag::Msubsup, [base, under, over]) => {
            format!("{}_{}^{}", group(base), group(under), group(over))
        }
        (Tag::Mi, [name]) if name.chars().count() > 1 => format!("\\operatorname{{{name}}}"),
        (Tag::Mtext, [text]) => format!("\\text{{{text}}}"),
        (Tag::Mfenced, _) => format!("({})", parts.join(",")),
        (Tag::Mtable, _) => format!("\\begin{{matrix}}{}\\end{{matrix}}", parts.join(" \\\\ ")),
        (Tag::Mtr, _) => parts.join(" & "),
        _ => parts.concat(),
    }
}
