//! Finds the elements that may show a post's author, date or score.

use crate::html::dom::{Dom, NodeId};
use crate::html::metadata::{find_date, has_year_or_time};
use crate::html::names::{Attr, Tag};
use crate::html::select::Blocks;
use crate::html::words::{Field, Role, Roles};

const MAX_MARK_LENGTH: usize = 48;
const MAX_MARK_NODES: usize = 24;

/// What the addresses of members' pages hold, whatever the language of the site.
const PROFILE_PATHS: [&str; 14] = [
    "/u/", "/user", "user?", "user.php", "member", "profile", "/people/", "/author/", "/~", "/@",
    "uid=", "uid-", "?u=", "&u=",
];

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
    pub fn find<'a>(blocks: &Blocks<'a>, roles: &mut Roles<'a>) -> Self {
        let dom = blocks.dom;
        let mut marks = Self::default();
        let (mut node, mut author_until, mut standing_until) = (1, 0, 0);
        while node < dom.len() {
            let (tag, length) = (dom.tag(node), blocks.lengths.of(node));
            let [role, fields] = roles.with_fields(dom, node);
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
                    && node >= standing_until
                    && length > 1
                    && has(char::is_alphabetic)
                    && !dom.texts(node).any(is_date)
                {
                    let rank = u8::from(is_named)
                        + 2 * u8::from(is_profile)
                        + 4 * u8::from(node < author_until);
                    marks.authors.push(mark(rank));
                }
            }
            node += 1;
        }
        marks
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

fn is_profile(dom: &Dom, link: NodeId) -> bool {
    let address = dom.attr(link, Attr::Href);
    address.len() < 200
        && PROFILE_PATHS.iter().any(|path| address.contains(path))
        && !dom.raw_text(link).starts_with('@')
}

fn is_date(text: &str) -> bool {
    let text = text.trim();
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
