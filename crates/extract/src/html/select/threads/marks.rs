//! Finds the elements that may show a post's author, date or score.

use crate::html::dom::{Dom, NodeId};
use crate::html::metadata::{find_date, has_year_or_time};
use crate::html::names::{Attr, Tag};
use crate::html::select::Blocks;
use crate::html::words::{Field, Role};

const MAX_MARK_LENGTH: usize = 48;
const MAX_MARK_NODES: usize = 24;

/// Of several marks in a post, the one of the highest rank is believed.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub node: NodeId,
    pub rank: u8,
}

/// Each list is in the order of the document.
#[derive(Default)]
pub(super) struct Marks {
    pub authors: Vec<Mark>,
    pub dates: Vec<Mark>,
    pub scores: Vec<Mark>,
    pub accepted: Vec<Mark>,
}

impl Marks {
    pub fn find(blocks: &Blocks) -> Self {
        let dom = blocks.dom;
        let mut marks = Self::default();
        let (mut node, mut author_until, mut standing_until) = (1, 0, 0);
        while node < dom.len() {
            let (tag, length) = (dom.tag(node), blocks.lengths.of(node));
            let role = blocks.roles(node);
            let fields = role & Field::ALL;
            let is = |field: Field| fields & field.bit() != 0;
            let property = dom.attr(node, Attr::ItemProp);
            let mark = |rank: u8| Mark { node, rank };
            // A quotation names someone else, and another time.
            let is_quote = tag == Tag::Blockquote
                || (role & Role::Quote.bit() != 0
                    && matches!(tag, Tag::Aside | Tag::Div)
                    && role & Role::Post.bit() == 0);
            if is_quote || matches!(tag, Tag::Pre | Tag::Nav | Tag::Select) {
                node = dom.end(node);
                continue;
            }
            if property == "author" {
                author_until = dom.end(node);
            }
            if is(Field::Standing) && length <= 2 * MAX_MARK_LENGTH && !is(Field::Author) {
                standing_until = standing_until.max(dom.end(node));
            }
            if property.contains("acceptedAnswer")
                || (is(Field::Accepted) && !matches!(tag, Tag::Button | Tag::A))
            {
                marks.accepted.push(mark(0));
            }
            let is_small =
                (1..=MAX_MARK_LENGTH).contains(&length) && dom.end(node) - node <= MAX_MARK_NODES;
            if tag == Tag::Text {
                if is_small && is_date(dom.text(node)) {
                    marks.dates.push(mark(1));
                }
            } else if length == 0
                && (tag == Tag::Time || is(Field::Date))
                && exact_date(dom, node).is_some()
            {
                // A script would fill it in.
                marks.dates.push(mark(0));
            } else if is_small
                && (fields != 0
                    || matches!(tag, Tag::A | Tag::Time | Tag::Dt)
                    || node < author_until)
            {
                let has = |test: fn(char) -> bool| dom.texts(node).any(|text| text.contains(test));
                let is_profile = tag == Tag::A && is_profile(dom, node);
                let is_named = is(Field::Author)
                    || (is(Field::Name) && (is(Field::User) || node < author_until));
                let is_possible = (is(Field::User) && tag == Tag::A)
                    || (tag == Tag::Dt && dom.tag(node + 1) == Tag::Strong);
                if tag == Tag::Time || (is(Field::Date) && !is_named && has(char::is_numeric)) {
                    marks.dates.push(mark(2 + u8::from(tag == Tag::Time)));
                } else if is(Field::Score)
                    && !is_profile
                    && length <= 20
                    && node >= standing_until
                    && has(char::is_numeric)
                {
                    marks.scores.push(mark(0));
                } else if (is_profile || is_named || is_possible)
                    && (node >= standing_until || (is_named && tag == Tag::A))
                    && length > 1
                    && has(char::is_alphabetic)
                    && !dom.texts(node).any(is_date)
                {
                    let rank = 1
                        + u8::from(is_named)
                        + 2 * u8::from(is_profile)
                        + 4 * u8::from(node < author_until);
                    marks.authors.push(mark(rank));
                }
            }
            node += 1;
        }
        marks.add_unmarked(blocks);
        marks
    }

    /// Where the markup names nothing, a line such as "name, 3 points, date" still has its order.
    fn add_unmarked(&mut self, blocks: &Blocks) {
        let dom = blocks.dom;
        let lines = blocks.list.iter().filter(|block| {
            block.words <= 14
                && block.nodes.len() <= 2 * MAX_MARK_NODES
                && block.tag.heading_level().is_none()
        });
        let (mut authors, mut scores) = (Vec::new(), Vec::new());
        for line in lines {
            let Some(date) = within(&self.dates, line.nodes.clone()).first() else {
                continue;
            };
            let (first, around) = (line.nodes.start, line.owner..line.nodes.end);
            let name = dom.text(first).trim();
            let is_name = dom.parent(first) != line.owner
                && dom.end(dom.parent(first)) <= date.node
                && name.starts_with(char::is_alphabetic)
                && !name.ends_with([':', '：'])
                && name.len() <= MAX_MARK_LENGTH
                && name.split(' ').count() <= 3;
            if is_name && within(&self.authors, around.clone()).is_empty() {
                authors.push(Mark {
                    node: dom.parent(first),
                    rank: 0,
                });
            }
            let is_count = |&node: &NodeId| {
                let words = dom.text(node).trim().split_once(' ');
                words.is_some_and(|(count, unit)| {
                    count.parse::<i32>().is_ok() && unit.chars().all(char::is_alphabetic)
                })
            };
            if within(&self.scores, around).is_empty() {
                scores.extend(
                    (first + 1..date.node)
                        .find(is_count)
                        .map(|node| Mark { node, rank: 0 }),
                );
            }
        }
        for (marks, more) in [(&mut self.authors, authors), (&mut self.scores, scores)] {
            marks.extend(more);
            marks.sort_by_key(|mark| mark.node);
        }
    }
}

/// The marks in a range of nodes.
pub(super) fn within(marks: &[Mark], nodes: std::ops::Range<NodeId>) -> &[Mark] {
    let place = |node| marks.partition_point(|mark| mark.node < node);
    &marks[place(nodes.start)..place(nodes.end)]
}

/// The date that an element's attributes give.
pub(super) fn exact_date(dom: &Dom, node: NodeId) -> Option<String> {
    let mut names = [Attr::DateTime, Attr::Title]
        .into_iter()
        .filter(|&name| dom.has(node, name));
    names.find_map(|name| find_date(dom.attr(node, name)))
}

/// The addresses of members' pages are in English, whatever the language of the site.
fn is_profile(dom: &Dom, link: NodeId) -> bool {
    let address = dom.attr(link, Attr::Href).as_bytes();
    let mut parts = address[..address.len().min(200)]
        .split(|byte| matches!(byte, b'/' | b'?' | b'&' | b'=' | b'.' | b';'));
    let names_member = |part: &[u8]| match part {
        b"u" | b"uid" | b"user" | b"users" | b"member" | b"members" | b"memberlist"
        | b"profile" | b"profiles" | b"people" | b"author" => true,
        _ => {
            matches!(part, [b'~' | b'@', ..])
                || part.starts_with(b"user-")
                || part.starts_with(b"space-uid")
        }
    };
    parts.any(names_member) && !dom.raw_text(link).starts_with('@')
}

fn is_date(text: &str) -> bool {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    let is_relative = || {
        [" ago", "前", " 전", " назад", " fa", " geleden"]
            .iter()
            .any(|end| text.ends_with(end))
            || ["vor ", "il y a ", "hace ", "há "]
                .iter()
                .any(|start| text.starts_with(start))
    };
    match text.bytes().filter(u8::is_ascii_digit).count() {
        0 => text.ends_with(" ago"),
        digits => {
            is_relative()
                || (digits >= 3
                    && text.contains([' ', '-', '/', '.', '年'])
                    && has_year_or_time(text))
        }
    }
}
