//! Rebuilds a thread for reading: one line for each post's header, its text, and its replies in a list.

use super::Thread;
use crate::html::dom::{Dom, Edits, NodeId};
use crate::html::names::Tag;

/// Deeper replies are written at this depth and name whom they answer, which leaves room for the
/// lists and quotes in their text.
const MAX_DEPTH: usize = 8;

impl Thread {
    /// Whether a node is in the text of the post that starts last before it, or of the opening post.
    pub fn holds(&self, dom: &Dom, node: NodeId) -> bool {
        let before = &self.posts[..self.posts.partition_point(|post| post.node < node)];
        let last = before.last().map(|post| post.node).or(self.opening);
        last.is_some_and(|post| (post..dom.end(post)).contains(&node))
    }

    /// `edits` may already take nodes out of the document.
    pub fn rewrite(&self, dom: &mut Dom, edits: &mut Edits) {
        // For each post, its depth, the post whose list holds its replies, and that list once it exists.
        let mut places: Vec<(usize, usize, Option<NodeId>)> = Vec::new();
        for post in &self.posts {
            dom.children(post.node)
                .for_each(|child| edits.detach(child));
        }
        for (at, post) in self.posts.iter().enumerate() {
            let depth = post.parent.map_or(0, |parent| places[parent].0 + 1);
            let holder = post.parent.map(|parent| places[parent].1);
            places.push((
                depth,
                holder.filter(|_| depth >= MAX_DEPTH).unwrap_or(at),
                None,
            ));

            let answered = post
                .parent
                .filter(|_| depth > MAX_DEPTH)
                .map(|parent| format!("to {}", self.posts[parent].header.author));
            let header = &post.header;
            let details = header
                .details
                .iter()
                .cloned()
                .chain(header.is_accepted.then(|| "accepted answer".into()))
                .chain(answered);
            let details = String::from_iter(details.map(|detail| format!(" · {detail}")));
            let [line, name] = [Tag::P, Tag::Strong].map(|tag| edits.create(tag));
            let details = if header.author.is_empty() {
                details.trim_start_matches([' ', '·'])
            } else {
                &details
            };
            let texts = [&*header.author, details].map(|text| edits.create_text(text));
            for (parent, node) in [
                (post.node, line),
                (line, name),
                (name, texts[0]),
                (line, texts[1]),
            ] {
                edits.append(parent, node);
            }
            for &part in &post.parts {
                edits.append(post.node, part);
                if is_structural(dom.tag(part)) || dom.tag(part).heading_level().is_some() {
                    dom.nodes[part].tag = Tag::Div;
                }
            }
            dom.nodes[post.node].tag = if holder.is_some() { Tag::Li } else { Tag::Div };
            if let Some(holder) = holder {
                let list = *places[holder].2.get_or_insert_with(|| {
                    let list = edits.create(Tag::Ul);
                    edits.append(self.posts[holder].node, list);
                    list
                });
                edits.append(list, post.node);
            } else {
                // The page's own list would number and indent the posts.
                for node in Vec::from_iter(dom.lineage(post.node).take(4)) {
                    if dom.tag(node) == Tag::Li {
                        dom.nodes[node].tag = Tag::Div;
                    }
                }
            }
        }
    }
}

/// Whether the tag means something only inside the element that it is taken from.
fn is_structural(tag: Tag) -> bool {
    matches!(
        tag,
        Tag::Td | Tag::Th | Tag::Tr | Tag::RowGroup | Tag::Li | Tag::Dd | Tag::Dt
    )
}
