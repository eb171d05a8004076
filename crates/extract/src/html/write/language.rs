//! The language of a code block.

use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};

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
