//! The text and language of a code block.

use crate::html::dom::{Dom, NodeId, Step};
use crate::html::names::{Attr, Tag};

/// The code as a browser lays it out, without blank lines at its ends.
pub(super) fn text(dom: &Dom, pre: NodeId) -> String {
    let mut code = String::new();
    // Highlighters make each line an element, with or without a line break of its own.
    let mut line_ended = false;
    for step in dom.walk(pre) {
        let (Step::Enter(node) | Step::Leave(node)) = step;
        match (step, dom.tag(node)) {
            (Step::Enter(_), Tag::Br) => {
                code.push('\n');
                line_ended = false;
            }
            (Step::Enter(_), tag) if tag.is_text() => {
                let text = dom.text(node);
                if matches!(
                    dom.tag(dom.parent(node)),
                    Tag::Table | Tag::RowGroup | Tag::Tr
                ) {
                    continue;
                }
                if std::mem::take(&mut line_ended) && !text.starts_with('\n') {
                    code.push('\n');
                }
                code.push_str(text);
            }
            (Step::Enter(_), _)
                if is_line(dom, node) && dom.end(node) == node + 1 && line_ended =>
            {
                code.push('\n');
            }
            _ if is_line(dom, node) => line_ended |= !code.is_empty() && !code.ends_with('\n'),
            _ => {}
        }
    }
    let code = if code.contains('\u{A0}') {
        code.replace('\u{A0}', " ")
    } else {
        code
    };
    let blank_start = code.len() - code.trim_start().len();
    let start = code[..blank_start].rfind('\n').map_or(0, |at| at + 1);
    code[start..].trim_end().to_owned()
}

fn is_line(dom: &Dom, node: NodeId) -> bool {
    match dom.tag(node) {
        Tag::Div | Tag::P | Tag::Li | Tag::Tr | Tag::Pre | Tag::Lines => true,
        Tag::Span | Tag::Code => dom
            .classes(node)
            .any(|class| matches!(class, "line" | "code-line" | "token-line")),
        _ => false,
    }
}

/// The language that the block, its `code` element or a close wrapper names.
pub(super) fn language(dom: &Dom, pre: NodeId) -> String {
    let inner = dom
        .descendants(pre)
        .take(4)
        .filter(|&node| dom.tag(node) == Tag::Code);
    let named = inner
        .chain(dom.lineage(pre).take(7))
        .enumerate()
        .find_map(|(distance, node)| {
            let class = dom.attr(node, Attr::Class);
            // Further out, `lang-` may name the page's human language.
            let prefixes = [
                "language-",
                "highlight-source-",
                "mw-highlight-lang-",
                "highlight-",
                "lang-",
            ];
            let prefixes = &prefixes[..if distance < 3 { 5 } else { 4 }];
            let prefixed = || {
                prefixes.iter().find_map(|prefix| {
                    dom.classes(node)
                        .find_map(|class| class.strip_prefix(prefix))
                })
            };
            let after = |marker| {
                class
                    .split_once(marker)?
                    .1
                    .split([' ', ';'])
                    .find(|word| !word.is_empty())
            };
            Some(dom.attr(node, Attr::Language))
                .filter(|name| !name.is_empty() && distance < 4)
                .or_else(prefixed)
                .or_else(|| {
                    ["brush:", "sourceCode ", "hljs "]
                        .into_iter()
                        .find_map(after)
                })
                .or_else(|| {
                    dom.classes(node)
                        .find(|class| distance < 2 && BARE_NAMES.contains(class))
                })
        });
    let is_name = |name: &&str| {
        name.len() <= 20
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"+#-_.".contains(&byte))
            && !matches!(
                *name,
                "none" | "default" | "text" | "plain" | "plaintext" | "undefined" | "auto"
            )
    };
    named
        .filter(is_name)
        .unwrap_or_default()
        .to_ascii_lowercase()
}

/// Languages that pages name with a class and no prefix.
const BARE_NAMES: &[&str] = &[
    "bash",
    "cpp",
    "css",
    "go",
    "haskell",
    "html",
    "java",
    "javascript",
    "json",
    "perl",
    "php",
    "python",
    "ruby",
    "rust",
    "shell",
    "sql",
    "toml",
    "xml",
    "yaml",
];
