//! Finds which post answers which.

use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};

/// For each post, the place of the one that it replies to. `posts` are in the order of the document.
pub(super) fn parents(dom: &Dom, posts: &[NodeId]) -> Vec<Option<usize>> {
    let mut depths = vec![0u32; dom.len()];
    (1..dom.len()).for_each(|node| depths[node] = depths[dom.parent(node)] + 1);
    let indents = Vec::from_iter(posts.iter().map(|&post| indent(dom, post)));
    // An opening post that stands apart from the rest makes no reply of them.
    let is_apart = |at: usize| {
        at == 0
            && posts[1..]
                .iter()
                .all(|&post| depths[post] != depths[posts[0]])
    };
    let stands_apart = !posts.is_empty() && is_apart(0);
    let answers = |reply: usize, at: usize| {
        let is_beside = posts[reply] < dom.end(dom.parent(posts[at])) && !(at == 0 && stands_apart);
        posts[reply] < dom.end(posts[at])
            || (depths[posts[reply]] > depths[posts[at]]
                && is_beside
                && is_in_replies(dom, posts[reply], posts[at]))
            || (depths[posts[reply]] == depths[posts[at]] && indents[reply] > indents[at])
    };
    let mut open: Vec<usize> = Vec::new();
    let parents = (0..posts.len()).map(|reply| {
        while open.pop_if(|&mut at| !answers(reply, at)).is_some() {}
        let parent = open.last().copied();
        open.push(reply);
        parent
    });
    parents.collect()
}

/// Whether a wrapper between a post and an earlier one's level is a list, or is named as replies.
fn is_in_replies(dom: &Dom, reply: NodeId, post: NodeId) -> bool {
    let mut wrappers = dom
        .lineage(reply)
        .skip(1)
        .take(6)
        .take_while(|&node| node > post);
    wrappers.any(|node| {
        let class = dom.attr(node, Attr::Class).to_ascii_lowercase();
        matches!(dom.tag(node), Tag::Ul | Tag::Ol)
            || [
                "child", "repl", "indent", "nest", "sub", "comment", "thread",
            ]
            .iter()
            .any(|word| class.contains(word))
    })
}

/// Flat markup shows depth by an attribute, a class, a margin or the width of a spacer.
fn indent(dom: &Dom, post: NodeId) -> u32 {
    let number = |text: &str| {
        text.trim_start()
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse::<u32>()
            .ok()
    };
    let of_node = |node: NodeId| {
        let after = |name: Attr, starts: &[&str]| {
            starts
                .iter()
                .find_map(|start| number(dom.attr(node, name).split_once(start)?.1))
        };
        let is_spacer = dom.tag(node) == Tag::Img && dom.attr(node, Attr::Height) == "1";
        let mut declared = [
            "indent",
            "depth",
            "data-depth",
            "data-level",
            "data-indent",
            "aria-level",
        ]
        .into_iter();
        declared
            .find_map(|name| number(dom.attr_named(node, name)?))
            .or_else(|| after(Attr::Class, &["depth-", "level-", "indent-"]))
            .or_else(|| {
                after(Attr::Style, &["margin-left:", "padding-left:"]).filter(|_| node <= post + 2)
            })
            .or_else(|| number(dom.attr(node, Attr::Width)).filter(|_| is_spacer))
    };
    (post..dom.end(post))
        .take(12)
        .filter(|&node| !dom.tag(node).is_text())
        .find_map(of_node)
        .unwrap_or(0)
}
