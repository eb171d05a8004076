//! The elements that may be posts, and what makes them alike.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::marks::{Mark, within};
use crate::html::dom::{Dom, NodeId};
use crate::html::names::Attr;

/// An element, and the runs of its nodes that are not in a like element nested in it.
pub(super) struct Member {
    pub node: NodeId,
    pub own: Vec<Range<NodeId>>,
}

impl Member {
    /// `nodes` are in the order of the document.
    pub fn all(dom: &Dom, nodes: &[NodeId]) -> Vec<Self> {
        let (mut members, mut open): (Vec<Self>, Vec<usize>) = Default::default();
        for &node in nodes {
            while open
                .pop_if(|&mut at| dom.end(members[at].node) <= node)
                .is_some()
            {}
            if let Some(own) = open.last().map(|&at| &mut members[at].own) {
                let rest = own.pop().unwrap_or_default();
                own.extend([rest.start..node, dom.end(node)..rest.end]);
            }
            open.push(members.len());
            let own = Vec::from_iter(std::iter::once(node..dom.end(node)));
            members.push(Self { node, own });
        }
        members
    }

    pub fn marks<'a>(&'a self, marks: &'a [Mark]) -> impl Iterator<Item = Mark> {
        self.own
            .iter()
            .flat_map(|run| within(marks, run.clone()))
            .copied()
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.own.iter().flat_map(Range::clone)
    }
}

/// A hash of what an element calls itself, without the numbers that tell instances apart.
pub(super) fn kind(dom: &Dom, node: NodeId) -> Option<u64> {
    let id = dom
        .attr(node, Attr::Id)
        .split_once(|c: char| c.is_ascii_digit())
        .map(|(stem, _)| stem);
    let class = dom
        .classes(node)
        .find(|class| !matches!(*class, "odd" | "even" | "alt" | "first" | "last"));
    let named = [Attr::ElementName, Attr::ItemProp, Attr::Component]
        .into_iter()
        .find(|&name| dom.has(node, name));
    let name = match dom.has(node, Attr::ElementName) {
        true => None,
        false => class
            .map(|class| class.trim_end_matches(|c: char| c.is_ascii_digit()))
            .or(id),
    };
    let name = name.or(named.map(|name| dom.attr(node, name)))?;
    Some(FxBuildHasher.hash_one((dom.tag(node), name)))
}
