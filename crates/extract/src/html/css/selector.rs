//! Selectors made of types, classes and ids, joined by descendant and child combinators.

use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};

/// Matching looks no further up than this, so that it takes constant time.
const MAX_ANCESTORS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Simple<'a> {
    Type(Tag),
    Class(&'a str),
    Id(&'a str),
    /// A state, an attribute test or anything else that we can't decide.
    Undecided,
}

#[derive(Clone, Copy)]
pub(super) struct Selector<'a> {
    /// What the ancestors must match, with its combinators.
    context: &'a str,
    /// What the element itself must match.
    subject: &'a str,
}

impl<'a> Selector<'a> {
    /// `None` for a selector of generated content, which is not the element's text.
    pub fn new(text: &'a str) -> Option<Self> {
        let text = text.trim_ascii();
        let split = text
            .bytes()
            .rposition(|b| b.is_ascii_whitespace() || b">+~".contains(&b));
        let (context, subject) = text.split_at(split.map_or(0, |at| at + 1));
        let is_generated = subject.contains(':')
            && ["::", ":before", ":after"]
                .iter()
                .any(|pseudo| subject.contains(pseudo));
        (!is_generated && text.len() <= 256).then_some(Self { context, subject })
    }

    /// The part that an element must have for the selector to be worth trying.
    pub fn key(self) -> Option<Simple<'a>> {
        let mut parts = parts(self.subject).take_while(|part| *part != Simple::Undecided);
        let first = parts.next()?;
        Some(if matches!(first, Simple::Type(_)) {
            parts.next().unwrap_or(first)
        } else {
            first
        })
    }

    pub fn specificity(self) -> u32 {
        let weight = |part| match part {
            Simple::Id(_) => 1 << 16,
            Simple::Class(_) | Simple::Undecided => 1 << 8,
            Simple::Type(_) => 1,
        };
        self.ancestors()
            .chain([self.subject])
            .flat_map(parts)
            .map(weight)
            .sum()
    }

    pub fn matches(self, dom: &Dom, node: NodeId) -> bool {
        if !compound_matches(self.subject, dom, node) || self.context.contains(['+', '~']) {
            return false;
        }
        let mut above = dom.lineage(node).skip(1).take(MAX_ANCESTORS);
        self.context
            .rsplit('>')
            .enumerate()
            .all(|(group, compounds)| {
                compounds
                    .split_ascii_whitespace()
                    .rev()
                    .enumerate()
                    .all(|(place, compound)| {
                        let is_match = |ancestor| compound_matches(compound, dom, ancestor);
                        if group > 0 && place == 0 {
                            above.next().is_some_and(is_match)
                        } else {
                            above.any(is_match)
                        }
                    })
            })
    }

    fn ancestors(self) -> impl Iterator<Item = &'a str> {
        self.context.split([' ', '>', '+', '~', '\n', '\t'])
    }
}

fn compound_matches(compound: &str, dom: &Dom, node: NodeId) -> bool {
    parts(compound).all(|part| match part {
        Simple::Type(tag) => dom.tag(node) == tag,
        Simple::Class(class) => dom.has_class(node, class),
        Simple::Id(id) => dom.attr(node, Attr::Id) == id,
        Simple::Undecided => false,
    })
}

fn parts(compound: &str) -> impl Iterator<Item = Simple<'_>> {
    let mut rest = compound.trim_start_matches('*');
    std::iter::from_fn(move || {
        let tail = rest.as_bytes().get(1..)?;
        let length = tail.iter().position(|byte| b".#:[".contains(byte));
        let part;
        (part, rest) = rest.split_at(length.map_or(rest.len(), |at| at + 1));
        Some(match part.as_bytes()[0] {
            _ if part.ends_with([')', '\\']) => Simple::Undecided,
            b'.' => Simple::Class(&part[1..]),
            b'#' => Simple::Id(&part[1..]),
            // Elements that share a `Tag` with a commoner one can't be told from it.
            _ => match Tag::named(part.as_bytes()) {
                Some(Tag::Div) if part != "div" => Simple::Undecided,
                Some(Tag::Span) if part != "span" => Simple::Undecided,
                Some(Tag::RowGroup | Tag::Em | Tag::Code) | None => Simple::Undecided,
                Some(Tag::Ul) if part != "ul" => Simple::Undecided,
                Some(tag) => Simple::Type(tag),
            },
        })
    })
}
