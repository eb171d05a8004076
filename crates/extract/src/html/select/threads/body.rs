//! Tells what a post says from the buttons, badges and signature around it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Finder;
use super::marks::within;
use super::member::{Member, kind};
use crate::html::dom::NodeId;
use crate::html::names::{Attr, Tag};
use crate::html::words::Role;

/// A box longer than this is no signature or profile, whatever it is called.
const MAX_FRAME_LENGTH: usize = 1000;

/// The elements of one kind, in all posts.
#[derive(Default)]
struct Totals {
    worth: usize,
    posts: usize,
    elements: usize,
    last: NodeId,
    last_post: NodeId,
}

impl Finder<'_> {
    /// The kind of element that most of these posts have once, and that holds most of their text.
    pub(super) fn body_kind(&self, members: &[&Member]) -> Option<u64> {
        let dom = self.blocks.dom;
        let mut kinds: FxHashMap<u64, Totals> = FxHashMap::default();
        for member in members {
            let author = self.author(member).unwrap_or(member.node);
            for node in member
                .nodes()
                .filter(|&node| self.may_be_body(member, node, author))
            {
                let Some(kind) = kind(dom, node) else {
                    continue;
                };
                let roles = self.blocks.roles(node);
                let is = |these: &[Role]| these.iter().any(|role| roles & role.bit() != 0);
                let has_date = !within(&self.marks.dates, node..dom.end(node)).is_empty();
                let weight = match () {
                    () if dom.attr(node, Attr::ItemProp) == "text" => 8,
                    () if is(&[Role::Content, Role::Prose]) => 6,
                    () if is(&[
                        Role::Signature,
                        Role::Byline,
                        Role::Meta,
                        Role::Footer,
                        Role::Banner,
                        Role::Title,
                    ]) =>
                    {
                        1
                    }
                    () => 4,
                };
                let weight = if has_date { weight } else { 2 * weight };
                let totals = kinds.entry(kind).or_default();
                if totals.last_post != member.node {
                    totals.worth += weight * (100 * self.unique.of(node)).isqrt();
                    totals.posts += 1;
                }
                totals.elements += 1;
                (totals.last_post, totals.last) = (member.node, node);
            }
        }
        let is_usual = |totals: &Totals| {
            totals.posts * 10 >= members.len() * 7 && totals.elements * 2 <= totals.posts * 3
        };
        let usual = kinds
            .into_iter()
            .filter(|(_, totals)| is_usual(totals) && totals.worth > 0);
        usual
            .max_by_key(|(_, totals)| (totals.worth, Reverse(totals.last)))
            .map(|(kind, _)| kind)
    }

    fn may_be_body(&self, member: &Member, node: NodeId, author: NodeId) -> bool {
        let dom = self.blocks.dom;
        let is_box = !dom.tag(node).is_text()
            && dom.tag(node).heading_level().is_none()
            && !matches!(
                dom.tag(node),
                Tag::A | Tag::Time | Tag::Blockquote | Tag::Pre | Tag::Code | Tag::Li
            );
        is_box
            && node != member.node
            && !(node..dom.end(node)).contains(&author)
            && dom.end(node) > node + 1
    }

    pub(super) fn body(&self, member: &Member, body_kind: Option<u64>) -> Option<NodeId> {
        let author = self.author(member).unwrap_or(member.node);
        let is_body = |&node: &NodeId| {
            self.may_be_body(member, node, author) && kind(self.blocks.dom, node) == body_kind
        };
        body_kind.and(
            member
                .nodes()
                .filter(is_body)
                .max_by_key(|&node| (self.unique.of(node), Reverse(node))),
        )
    }

    /// The nodes to keep of a post: its body, and whatever else in it reads as its own text.
    /// `shown` are the elements that its header line replaces.
    pub(super) fn parts(
        &self,
        member: &Member,
        body: Option<NodeId>,
        shown: &[NodeId],
    ) -> Vec<NodeId> {
        let dom = self.blocks.dom;
        let (mut parts, mut node) = (Vec::new(), member.node + 1);
        for run in &member.own {
            node = node.max(run.start);
            while node < run.end {
                let holds_body = body.is_some_and(|body| (node..dom.end(node)).contains(&body));
                let is_part = match () {
                    () if Some(node) == body => Some(true),
                    () if holds_body || dom.end(node) > run.end => None,
                    () => self.is_part(node, body.is_some(), shown),
                };
                // A fragment may name an empty element.
                let is_anchor = dom.end(node) == node + 1
                    && (dom.has(node, Attr::Id) || dom.has(node, Attr::Name))
                    && dom.tag(node) != Tag::Input;
                parts.extend((is_part == Some(true) || is_anchor).then_some(node));
                node = if is_part.is_some() {
                    dom.end(node)
                } else {
                    node + 1
                };
            }
        }
        parts
    }

    /// Whether to keep a node outside a post's body, or `None` if its children differ in that.
    fn is_part(&self, node: NodeId, has_body: bool, shown: &[NodeId]) -> Option<bool> {
        const FRAMES: [Role; 5] = [
            Role::Signature,
            Role::Advert,
            Role::Dialog,
            Role::Menu,
            Role::Byline,
        ];
        let (blocks, dom) = (self.blocks, self.blocks.dom);
        let (roles, unique, inside) = (
            blocks.roles(node),
            self.unique.of(node),
            blocks.inside(node),
        );
        let is_frame =
            FRAMES.iter().any(|role| roles & role.bit() != 0) && unique < MAX_FRAME_LENGTH;
        let holds_header = shown
            .iter()
            .any(|inner| (node..dom.end(node)).contains(inner));
        let has_prose = self.prose.over(&inside) > 0.0 && dom.tag(node).is_block();
        match () {
            () if shown.contains(&node) || (is_frame && has_body) => Some(false),
            () if holds_header && has_body => (!has_prose || inside.len() < 2).then_some(false),
            () if holds_header => (!has_prose && unique <= 60).then_some(false),
            () if !has_body => {
                let is_links = blocks.linked.of(node) * 2 > blocks.lengths.of(node)
                    && dom.tag(node).is_block();
                Some(!(is_links || dom.tag(node) == Tag::Button) || unique > 20)
            }
            () if dom.tag(node).heading_level().is_some() => {
                let is_subject = |at: usize| {
                    self.regions.first_copies[at] == at
                        && !blocks.text(&blocks.list[at]).starts_with("Re:")
                };
                Some(unique > 0 && inside.into_iter().all(is_subject))
            }
            () if has_prose
                && inside.len() > 1
                && !matches!(dom.tag(node), Tag::Ul | Tag::Ol | Tag::Blockquote) =>
            {
                None
            }
            () => Some(has_prose),
        }
    }
}
