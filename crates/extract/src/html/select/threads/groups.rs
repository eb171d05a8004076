//! Finds the elements that are posts: they share their markup, and each has an author and a text.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Finder;
use super::marks::within;
use super::member::{Member, kind};
use crate::html::dom::NodeId;
use crate::html::names::{Attr, Tag};
use crate::html::words::Role;

/// Each group that is examined costs a pass over the page.
const MAX_EXAMINED: usize = 16;

impl Finder<'_> {
    /// Each kind of post that the page has, such as answers and their comments.
    pub(super) fn groups(&self) -> Vec<Vec<NodeId>> {
        let mut groups = Vec::new();
        // The posts so far, each with its author's name.
        let mut posts: BTreeMap<NodeId, String> = BTreeMap::new();
        for members in self.candidates().into_iter().take(MAX_EXAMINED) {
            let names = Vec::from_iter(members.iter().map(|member| {
                self.author(member)
                    .map(|author| self.name(author))
                    .unwrap_or_default()
            }));
            // The boxes around a post, and those in it, name the same author.
            let is_known = |&(member, name): &(&Member, &String)| {
                let end = |node: NodeId| self.blocks.dom.end(node);
                let outer = posts
                    .range(..=member.node)
                    .next_back()
                    .filter(|&(&post, _)| end(post) > member.node);
                let inner = posts.range(member.node..end(member.node)).next();
                outer
                    .into_iter()
                    .chain(inner)
                    .any(|(_, author)| author == name)
                    || outer.is_some_and(|(&post, _)| {
                        self.unique.of(member.node) * 10 > self.unique.of(post) * 6
                    })
                    || inner.is_some_and(|(&post, _)| {
                        self.author(member)
                            .is_none_or(|author| author > post && author < end(post))
                    })
                    || inner.is_some_and(|(&post, _)| {
                        self.unique.of(post) * 10 > self.unique.of(member.node) * 9
                    })
            };
            let is_new =
                members.iter().zip(&names).filter(is_known).count() * 3 < members.len() * 2;
            if is_new && self.are_posts(&members, groups.is_empty()) {
                posts.extend(members.iter().map(|member| member.node).zip(names));
                groups.push(members.iter().map(|member| member.node).collect());
            }
        }
        groups
    }

    /// The groups of like elements with authors. Those that divide most text most finely are first.
    fn candidates(&self) -> Vec<Vec<Member>> {
        let (blocks, dom) = (self.blocks, self.blocks.dom);
        let mut by_kind: FxHashMap<u64, Vec<NodeId>> = FxHashMap::default();
        let (mut node, mut authors) = (1, &self.marks.authors[..]);
        while node < dom.len() {
            authors = &authors[authors.iter().take_while(|mark| mark.node <= node).count()..];
            let has_author = authors
                .first()
                .is_some_and(|mark| mark.node < dom.end(node));
            let tag = dom.tag(node);
            // What holds the page's own heading is an article, or the frame around everything.
            let has_title = self
                .heading
                .is_some_and(|heading| blocks.inside(node).contains(&heading));
            if has_author
                && (tag.is_block() || tag == Tag::Unknown)
                && !blocks.inside(node).is_empty()
                && !has_title
            {
                // A bare `div` is known by its parent. Other tags say enough, at any depth.
                let parent = || (tag == Tag::Div).then(|| kind(dom, dom.parent(node)));
                let by_place = || FxBuildHasher.hash_one((tag, parent()));
                by_kind
                    .entry(kind(dom, node).unwrap_or_else(by_place))
                    .or_default()
                    .push(node);
            }
            // The rows of a table of data stay a table.
            node = if has_author && tag != Tag::Table {
                node + 1
            } else {
                dom.end(node)
            };
        }
        let groups = by_kind.into_values().filter(|nodes| nodes.len() > 1);
        let mut groups = Vec::from_iter(groups.map(|mut nodes| {
            // Elements without a name are also the wrappers of whole threads.
            if kind(dom, nodes[0]).is_none() {
                let signed = Member::all(dom, &nodes)
                    .into_iter()
                    .filter(|member| self.author(member).is_some());
                nodes = signed.map(|member| member.node).collect();
            }
            Member::all(dom, &nodes)
        }));
        groups.retain(|members| members.len() > 1);
        groups.sort_by_cached_key(|members| {
            let signed = members
                .iter()
                .filter(|member| member.marks(&self.marks.authors).next().is_some());
            let worth: usize = signed
                .map(|member| {
                    let is_dated = member.marks(&self.marks.dates).next().is_some();
                    (100 * self.said(member).min(4000)).isqrt() * (2 + usize::from(is_dated))
                })
                .sum();
            let is_named = kind(dom, members[0].node).is_some();
            (
                Reverse(worth * (32 + usize::from(is_named))),
                members[0].node,
            )
        });
        groups
    }

    fn are_posts(&self, members: &[Member], is_first: bool) -> bool {
        let (blocks, dom) = (self.blocks, self.blocks.dom);
        // A post's name may be on the box just inside it.
        let boxes = members.iter().take(3).flat_map(|member| {
            [
                Some(member.node),
                dom.children(member.node)
                    .find(|&child| blocks.lengths.of(child) * 2 > blocks.lengths.of(member.node)),
            ]
        });
        let roles = boxes
            .flatten()
            .fold(0, |all, node| all | blocks.roles(node));
        let count =
            |test: &dyn Fn(&Member) -> bool| members.iter().filter(|member| test(member)).count();
        let most = |test: &dyn Fn(&Member) -> bool| count(test) * 2 > members.len();
        let has_prose = |member: &Member| {
            member
                .own
                .iter()
                .any(|run| self.prose.over(&blocks.within(run.clone())) > 0.0)
        };
        let is_comment = roles & Role::Comment.bit() != 0;
        let is_named = is_comment || roles & Role::Post.bit() != 0;
        let is_signed = |member: &Member| {
            let has = |marks| member.marks(marks).next().is_some();
            has(&self.marks.authors)
                && (has(&self.marks.dates) || has(&self.marks.scores) || is_named)
        };
        let has_text = match is_first {
            true => {
                count(&has_prose) * 4 >= members.len()
                    || (is_named && most(&|member| self.said(member) > 10))
            }
            false => most(&has_prose),
        };
        // Posts of a second kind stand among many things that look like them.
        let is_sure = is_named
            || (is_first
                && (members.len() > 2
                    || members.iter().all(|member| dom.has(member.node, Attr::Id))));
        // A name before a date may be anything, unless the entries answer each other.
        let is_marked =
            |member: &Member| member.marks(&self.marks.authors).any(|mark| mark.rank > 0);
        let is_nested = members.iter().any(|member| member.own.len() > 1);
        is_sure
            && (is_comment || is_nested || most(&is_marked))
            && count(&is_signed) >= 2
            && most(&is_signed)
            && has_text
            && (is_comment || !most(&|member| self.is_teaser(member)))
    }

    /// A teaser has an author and a date too, but starts with a headline that leads away.
    fn is_teaser(&self, member: &Member) -> bool {
        let (blocks, dom) = (self.blocks, self.blocks.dom);
        let before_text = blocks
            .inside(member.node)
            .take(12)
            .take_while(|&at| !blocks.is_prose(&blocks.list[at]));
        before_text.into_iter().any(|at| {
            let block = &blocks.list[at];
            let link = dom
                .lineage(block.core)
                .take(8)
                .find(|&node| dom.tag(node) == Tag::A);
            let is_headline = block.words
                >= if block.tag.heading_level().is_some() {
                    2
                } else {
                    5
                };
            let is_mark = |link: NodeId| {
                [&self.marks.authors, &self.marks.dates]
                    .iter()
                    .any(|marks| !within(marks, link..dom.end(link)).is_empty())
                    && blocks.lengths.of(link) < 50
            };
            is_headline
                && self.regions.first_copies[at] == at
                && link
                    .is_some_and(|link| !dom.attr(link, Attr::Href).contains('#') && !is_mark(link))
        })
    }

    /// The length of what an element says, outside links and stock phrases.
    pub(super) fn said(&self, member: &Member) -> usize {
        member
            .own
            .iter()
            .map(|run| self.unique.within(run.clone()))
            .sum()
    }
}
