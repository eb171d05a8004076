//! Reads the microdata that describes the page itself.

use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};

/// An author's element holds a name, and maybe a picture and a title.
const MAX_NODES: usize = 40;

/// The types of the outermost items, and the first `itemprop:author` and `itemprop:datepublished`,
/// unless those belong to a comment, a review or one of a row of teasers.
pub(super) fn properties(dom: &Dom) -> Vec<(&'static str, String)> {
    let mut found = Vec::new();
    // The open items, and whether each is about something other than the page.
    let mut items: Vec<(NodeId, bool)> = Vec::new();
    let (mut author, mut date, mut works) = (None, None, 0);
    for node in (0..dom.len())
        .filter(|&node| dom.has(node, Attr::ItemProp) || dom.has(node, Attr::ItemType))
    {
        while items.pop_if(|(end, _)| *end <= node).is_some() {}
        let is_foreign = items.last().is_some_and(|&(_, is_foreign)| is_foreign);
        let has = |name: &str| {
            dom.attr(node, Attr::ItemProp)
                .split(' ')
                .any(|found| found == name)
        };
        if has("author") && !is_foreign {
            author = author.or(Some(node));
        } else if has("datePublished") && !is_foreign {
            date = date.or(Some(node));
        }
        if dom.has(node, Attr::ItemType) {
            let kind = dom.attr(node, Attr::ItemType);
            let is = |kinds: &[&str]| kinds.iter().any(|name| kind.ends_with(name));
            works += usize::from(is(&["Article", "BlogPosting", "CreativeWork"]));
            found.extend(
                (items.len() < 2 && found.len() < 32).then(|| ("itemtype", kind.to_owned())),
            );
            let is_foreign = is_foreign
                || is(&[
                    "Comment", "Comments", "Answer", "Review", "ListItem", "Object",
                ]);
            items.push((dom.end(node), is_foreign));
        }
    }
    if works <= 2 {
        let name = |author: NodeId| {
            let mut inside = dom.descendants(author).take(MAX_NODES);
            inside
                .find(|&node| dom.attr(node, Attr::ItemProp) == "name")
                .unwrap_or(author)
        };
        found.extend(author.map(|author| ("itemprop:author", value(dom, name(author)))));
        found.extend(date.map(|date| ("itemprop:datepublished", value(dom, date))));
    }
    found
}

fn value(dom: &Dom, node: NodeId) -> String {
    match [Attr::Content, Attr::DateTime]
        .into_iter()
        .find(|&name| dom.has(node, name))
    {
        Some(name) => dom.attr(node, name).to_owned(),
        None if dom.end(node) - node > MAX_NODES
            || dom.descendants(node).any(|inner| {
                matches!(dom.tag(inner), Tag::Script | Tag::Style | Tag::Noscript)
            }) =>
        {
            String::new()
        }
        None => dom.texts(node).collect(),
    }
}
