//! Reads who wrote a post, when, and how it was received.

use std::cmp::Reverse;

use super::Finder;
use super::marks::{Mark, exact_date};
use super::member::Member;
use crate::html::dom::{Dom, NodeId};
use crate::html::metadata::{after_by, line};
use crate::html::names::{Attr, Tag};
use crate::html::words::Field;

#[derive(Default)]
pub(super) struct Header {
    pub author: String,
    /// The date and the score, where they are shown.
    pub details: Vec<String>,
    pub is_accepted: bool,
    /// The elements that show these.
    pub nodes: Vec<NodeId>,
}

impl Finder<'_> {
    /// The first mark of the best rank, and then the innermost in that.
    pub(super) fn author(&self, member: &Member) -> Option<NodeId> {
        self.innermost_best(member.marks(&self.marks.authors))
    }

    fn innermost_best(&self, marks: impl Iterator<Item = Mark>) -> Option<NodeId> {
        let is_better = |mark: Mark, best: Mark| {
            mark.rank > best.rank
                || (mark.rank == best.rank && mark.node < self.blocks.dom.end(best.node))
        };
        Some(
            marks
                .reduce(|best, mark| if is_better(mark, best) { mark } else { best })?
                .node,
        )
    }

    pub(super) fn header(&self, member: &Member, body: Option<NodeId>) -> Header {
        let dom = self.blocks.dom;
        let is_outside =
            |mark: &Mark| body.is_none_or(|body| !(body..dom.end(body)).contains(&mark.node));
        let author = self.innermost_best(member.marks(&self.marks.authors).filter(is_outside));
        let near = author.unwrap_or(member.node);
        let dates = member
            .marks(&self.marks.dates)
            .filter(is_outside)
            .filter(|mark| !self.is_other_date(mark.node));
        let date = dates
            .min_by_key(|mark| (Reverse(mark.rank), mark.node.abs_diff(near)))
            .map(|mark| self.with_day(mark.node, near));
        let scores = Vec::from_iter(member.marks(&self.marks.scores).filter(is_outside));
        // A vote's widget may hold the count as it would be after a vote down, as it is, and after one up.
        let is_triple = scores.len() == 3
            && scores
                .iter()
                .all(|mark| dom.parent(mark.node) == dom.parent(scores[0].node));
        let score = self.innermost_best(scores.into_iter().skip(is_triple.into()));
        let wrappers = dom.lineage(member.node).take(3);
        let mut wrappers = wrappers.take_while(|&node| {
            self.blocks.lengths.of(node) <= self.blocks.lengths.of(member.node) + 40
        });
        let is_marked = |node| {
            self.marks
                .accepted
                .binary_search_by_key(&node, |mark| mark.node)
                .is_ok()
        };
        let details = [
            date.map(|node| date_text(dom, node)),
            score.map(|node| score_text(dom, node)),
        ];
        Header {
            author: author.map(|node| self.name(node)).unwrap_or_default(),
            details: details.into_iter().flatten().collect(),
            is_accepted: wrappers.any(is_marked)
                || member
                    .marks(&self.marks.accepted)
                    .any(|mark| is_outside(&mark)),
            nodes: [author, date, score].into_iter().flatten().collect(),
        }
    }

    /// The element that shows the day as well, if `date` shows only the time.
    fn with_day(&self, date: NodeId, author: NodeId) -> NodeId {
        let dom = self.blocks.dom;
        let is_small = |&node: &NodeId| {
            self.blocks.lengths.of(node) <= 30
                && dom.end(node) - node < 16
                && !(node..dom.end(node)).contains(&author)
        };
        let only_time = text(dom, date)
            .split([' ', ':'])
            .filter(|part| part.contains(char::is_numeric))
            .all(|part| part.len() <= 4 && !part.starts_with("20"))
            && text(dom, date).contains(':');
        let around = dom
            .lineage(date)
            .take(3)
            .take_while(is_small)
            .filter(|_| only_time);
        around.last().unwrap_or(date)
    }

    /// The author's name, without the initials that stand in for a picture.
    pub(super) fn name(&self, author: NodeId) -> String {
        let dom = self.blocks.dom;
        let is_picture = |node| {
            dom.lineage(node)
                .take_while(|&node| node > author)
                .any(|node| {
                    dom.attr(node, Attr::Class)
                        .to_ascii_lowercase()
                        .contains("avatar")
                })
        };
        let pieces = (author..dom.end(author)).filter(|&node| {
            dom.own_length(node) > 2 || (dom.own_length(node) > 0 && !is_picture(node))
        });
        // Badges and handles follow the name, in pieces of their own.
        let mut pieces = pieces.map(|node| dom.text(node).trim());
        let name = line(
            pieces
                .find(|piece| *piece != "@" && !piece.eq_ignore_ascii_case("by"))
                .unwrap_or_default(),
        );
        let name = after_by(&name)
            .filter(|_| name.starts_with(['b', 'B']))
            .unwrap_or(&name);
        name.trim_end_matches([':', '：']).to_owned()
    }

    /// When the author joined, or when the post was edited.
    fn is_other_date(&self, date: NodeId) -> bool {
        let (blocks, dom) = (self.blocks, self.blocks.dom);
        let mut around = dom
            .lineage(date)
            .take(4)
            .take_while(|&node| blocks.lengths.of(node) < 60 && dom.end(node) - node < 16);
        let mut is_inline = true;
        around.any(|node| {
            let is_near = std::mem::replace(&mut is_inline, !dom.tag(node).is_block());
            let label = dom
                .texts(node)
                .find(|text| !text.trim().is_empty())
                .unwrap_or_default();
            let says = |text: &str| Field::find(text) & Field::OtherDate.bit() != 0;
            dom.tag(node) == Tag::Dd
                || says(dom.attr(node, Attr::Class))
                || (is_near && (says(label) || label.contains("注册") || label.contains("编辑")))
        })
    }
}

fn text(dom: &Dom, node: NodeId) -> String {
    line(&Vec::from_iter(dom.texts(node)).join(" "))
}

/// "Two hours ago" means little in a copy, so the date follows it where the markup has one.
fn date_text(dom: &Dom, node: NodeId) -> String {
    let shown = text(dom, node);
    let shown = shown.trim_matches(['»', '·', '•', '|', '-', ',', '(', ' ']);
    let mut nodes = (node..dom.end(node)).chain(dom.lineage(node).take(3));
    let exact = nodes.find_map(|node| exact_date(dom, node));
    match exact {
        Some(exact) if shown.is_empty() => exact[..10].to_owned(),
        Some(exact) if !shown.contains(&exact[..4]) => format!("{shown} ({})", &exact[..10]),
        _ => shown.to_owned(),
    }
}

/// A bare number gets the name of what it counts.
fn score_text(dom: &Dom, node: NodeId) -> String {
    let (shown, class) = (
        text(dom, node),
        dom.attr(node, Attr::Class).to_ascii_lowercase(),
    );
    let unit = ["like", "rating"]
        .into_iter()
        .find(|unit| class.contains(unit));
    match (
        shown.contains(|c: char| c.is_alphabetic() && !"kKmM".contains(c)),
        unit,
    ) {
        (true, _) => shown,
        (_, Some("like")) => format!("likes {shown}"),
        (_, unit) => format!("{} {shown}", unit.unwrap_or("score")),
    }
}
