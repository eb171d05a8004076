//! Does what the scripts of a page streamed by React do: moves each late part into its place.

use rustc_hash::FxHashMap;

use super::tree::Tree;
use crate::html::dom::NONE;
use crate::html::names::{Attr, Tag};

pub(super) fn move_into_place(tree: &mut Tree) {
    // Every place is marked by a template with an id.
    if !tree
        .nodes
        .iter()
        .any(|node| node.tag == Tag::Template && node.payload.has(Attr::Id))
    {
        return;
    }
    for (part, place) in moves(tree) {
        remove_placeholder(tree, place);
        tree.nodes[part as usize].payload.present &= !(1 << Attr::Hidden as u8);
        tree.insert_before(place, part);
    }
}

/// The hidden part `S:1` belongs where the template `B:1` or `P:1` stands.
fn moves(tree: &Tree) -> Vec<(u32, u32)> {
    let (mut places, mut parts) = (FxHashMap::default(), Vec::new());
    for (at, node) in tree
        .nodes
        .iter()
        .enumerate()
        .filter(|(_, node)| node.payload.has(Attr::Id))
    {
        let attributes = tree.attributes[node.payload.span.range()].iter();
        for id in attributes.filter(|attribute| attribute.kind == Attr::Id) {
            let id = &tree.strings[id.value.range()];
            let Some(colon) = memchr::memrchr(b':', id) else {
                continue;
            };
            match (&id[..colon], node.tag) {
                ([prefix @ .., b'B' | b'P'], Tag::Template) => {
                    places.insert((prefix, &id[colon..]), at as u32);
                }
                ([prefix @ .., b'S'], _) => parts.push((at as u32, (prefix, &id[colon..]))),
                _ => {}
            }
        }
    }
    parts
        .into_iter()
        .filter_map(|(part, key)| Some((part, places.remove(&key)?)))
        .collect()
}

/// What shows while a part loads stands between its template and a `/$` comment.
fn remove_placeholder(tree: &mut Tree, template: u32) {
    const MAX_SIBLINGS: usize = 64;
    let mut placeholder = Vec::new();
    let mut sibling = tree.links.next(template);
    while sibling != NONE && placeholder.len() < MAX_SIBLINGS {
        let node = tree.nodes[sibling as usize];
        if node.tag == Tag::Comment {
            match &tree.strings[node.payload.span.range()] {
                b"/$" => {
                    return placeholder
                        .into_iter()
                        .for_each(|node| tree.links.detach(node));
                }
                [b'$', ..] => return,
                _ => {}
            }
        }
        placeholder.push(sibling);
        sibling = tree.links.next(sibling);
    }
}
