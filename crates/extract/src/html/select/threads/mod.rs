//! Threads: forum topics, questions with answers, and comments. A thread is kept or left out whole.

mod body;
mod groups;
mod header;
mod marks;
mod member;
mod nesting;
mod rewrite;
mod verdict;

use super::sums::Sums;
use super::{Blocks, Regions};
use crate::html::dom::{Lengths, NodeId};
use crate::html::names::Tag;
use crate::html::words::Role;
use header::Header;
use marks::Marks;
use member::Member;

const MAX_BLOCKS_TO_OPENING: usize = 12;

pub(super) struct Thread {
    /// In the order of the document.
    posts: Vec<Post>,
    /// A text before the posts that has the markup of their bodies.
    opening: Option<NodeId>,
    /// Whether the markup calls the posts that, or the like.
    is_named: bool,
    /// Whether it calls them comments.
    is_named_comments: bool,
}

struct Post {
    node: NodeId,
    /// The place of the post that it replies to.
    parent: Option<usize>,
    header: Header,
    parts: Vec<NodeId>,
}

struct Finder<'a> {
    blocks: &'a Blocks<'a>,
    regions: &'a Regions,
    marks: Marks,
    /// The block of the title, if that is a first-level heading.
    heading: Option<usize>,
    /// Text outside links that the page has not shown before.
    unique: Lengths<'a>,
    /// Counts the blocks of prose or code that the page has not shown before.
    prose: Sums,
}

impl Thread {
    pub fn find<'a>(
        blocks: &'a Blocks<'a>,
        regions: &'a Regions,
        title: Option<usize>,
    ) -> Option<Self> {
        let dom = blocks.dom;
        let marks = Some(Marks::find(blocks)).filter(|marks| marks.authors.len() > 1)?;
        let mut is_copy = vec![false; dom.len()];
        for (at, block) in blocks.list.iter().enumerate() {
            is_copy[block.nodes.clone()].fill(regions.first_copies[at] != at && block.words < 8);
        }
        let unique = Lengths::new(dom, |node| {
            !is_copy[node] && blocks.linked.within(node..node + 1) == 0
        });
        let prose = Sums::new(blocks.list.iter().enumerate().map(|(at, block)| {
            f32::from(
                regions.first_copies[at] == at && (blocks.is_prose(block) || block.tag == Tag::Pre),
            )
        }));
        let heading = title.filter(|&at| blocks.list[at].tag == Tag::H1);
        let finder = Finder {
            blocks,
            regions,
            marks,
            heading,
            unique,
            prose,
        };
        let groups = finder.groups();
        let mut nodes = groups.concat();
        nodes.sort_unstable();
        let members = Member::all(dom, &nodes);
        let (mut posts, mut opening) = (Vec::new(), None);
        for group in &groups {
            let members = Vec::from_iter(
                members
                    .iter()
                    .filter(|member| group.binary_search(&member.node).is_ok()),
            );
            let body_kind = finder.body_kind(&members);
            let near = |title: usize| {
                blocks
                    .list
                    .get(title + MAX_BLOCKS_TO_OPENING)
                    .map_or(dom.len(), |block| block.nodes.start)
            };
            let mut before = title.map_or(0..0, |title| {
                blocks.list[title].nodes.end..nodes[0].min(near(title))
            });
            let is_opening = |&node: &NodeId| {
                dom.tag(node).is_block()
                    && dom.end(node) <= nodes[0]
                    && finder.unique.of(node) > 40
                    && body_kind.is_some()
                    && member::kind(dom, node) == body_kind
            };
            opening = opening.or_else(|| before.find(is_opening));
            for member in members {
                let body = finder.body(member, body_kind);
                let header = finder.header(member, body);
                let parts = finder.parts(member, body, &header.nodes);
                let has_picture =
                    |&part: &NodeId| (part..dom.end(part)).any(|node| dom.tag(node) == Tag::Img);
                // An advert or a form may borrow a post's markup.
                if !header.nodes.is_empty()
                    || body.is_some_and(|body| blocks.lengths.of(body) > 0 || has_picture(&body))
                {
                    posts.push(Post {
                        node: member.node,
                        parent: None,
                        header,
                        parts,
                    });
                }
            }
        }
        posts.sort_by_key(|post| post.node);
        let parents = nesting::parents(dom, &Vec::from_iter(posts.iter().map(|post| post.node)));
        // A mark on most posts is a control, and no verdict.
        let is_verdict =
            posts.iter().filter(|post| post.header.is_accepted).count() * 2 <= posts.len();
        for (post, parent) in posts.iter_mut().zip(parents) {
            post.parent = parent;
            post.header.is_accepted &= is_verdict;
        }
        let around = dom.lineage(posts.last()?.node).take(4);
        let roles = around.fold(0, |all, node| all | blocks.roles(node));
        let is_named_comments = roles & Role::Comment.bit() != 0;
        let is_named = is_named_comments || roles & Role::Post.bit() != 0;
        (posts.len() > 1).then_some(Self {
            posts,
            opening,
            is_named,
            is_named_comments,
        })
    }
}
