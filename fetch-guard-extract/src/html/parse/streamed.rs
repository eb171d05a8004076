//! Does what the scripts of a page streamed by React do: moves each late part into its place.

use rustc_hash::FxHashMap;

use super::tree::{NONE, Tree};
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

/// Reads calls such as `$RC("B:0","S:0")` and `$RS("S:1","P:1")`.
fn moves(tree: &Tree) -> Vec<(u32, u32)> {
    let mut by_id = FxHashMap::default();
    for (place, node) in tree.nodes.iter().enumerate() {
        if node.payload.has(Attr::Id) {
            let attributes = tree.attributes[node.payload.span.range()].iter();
            for (_, id) in attributes.filter(|(name, _)| *name == Attr::Id) {
                by_id.insert(&tree.strings[id.range()], place as u32);
            }
        }
    }
    let is_template = |node: u32| tree.nodes[node as usize].tag == Tag::Template;
    let calls = memchr::memmem::Finder::new("$R");
    let mut moves = Vec::new();
    for script in tree.nodes.iter().filter(|node| node.tag == Tag::Script) {
        let text = &tree.nodes[script.first_child as usize];
        if text.tag != Tag::Text {
            continue;
        }
        let code = &tree.strings[text.payload.span.range()];
        for at in calls.find_iter(code) {
            let call = &code[at..code.len().min(at + 100)];
            let mut arguments = call.split(|byte| b"\"'".contains(byte)).skip(1).step_by(2);
            let mut element = || by_id.remove(arguments.next()?);
            if call.get(3) == Some(&b'(')
                && let (Some(first), Some(second)) = (element(), element())
            {
                match (is_template(first), is_template(second)) {
                    (true, false) => moves.push((second, first)),
                    (false, true) => moves.push((first, second)),
                    _ => {}
                }
            }
        }
    }
    moves
}

/// What shows while a part loads stands between its template and a `/$` comment.
fn remove_placeholder(tree: &mut Tree, template: u32) {
    const MAX_SIBLINGS: usize = 64;
    let mut placeholder = Vec::new();
    let mut sibling = tree.nodes[template as usize].next;
    while sibling != NONE && placeholder.len() < MAX_SIBLINGS {
        let node = tree.nodes[sibling as usize];
        if node.tag == Tag::Comment {
            match &tree.strings[node.payload.span.range()] {
                b"/$" => return placeholder.into_iter().for_each(|node| tree.detach(node)),
                [b'$', ..] => return,
                _ => {}
            }
        }
        placeholder.push(sibling);
        sibling = node.next;
    }
}
