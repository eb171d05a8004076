//! Matches selectors against elements, within a budget of steps.

use std::cell::{Cell, OnceCell};

use cssparser::Token;

use super::page_names::PageNames;
use super::selector::{AttributeTest, Part, depends_on_state};
use super::siblings::Siblings;
use super::states;
use crate::html::dom::{Dom, NodeId, count_work};
use crate::html::names::{Attr, Tag};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum When {
    /// As the page is served.
    Now,
    /// In some state that a reader or a script can bring about.
    Ever,
}

pub(super) struct Matcher<'a> {
    dom: &'a Dom,
    pub names: PageNames<'a>,
    siblings: OnceCell<Siblings>,
    /// Rules times elements times ancestors has no bound of its own.
    steps_left: Cell<usize>,
}

impl<'a> Matcher<'a> {
    pub fn new(dom: &'a Dom, names: PageNames<'a>) -> Self {
        let steps = 400_000 + 16 * (dom.strings.len() + dom.len());
        Self {
            dom,
            names,
            siblings: OnceCell::new(),
            steps_left: Cell::new(steps),
        }
    }

    /// Returns whether the budget held that many steps.
    #[inline]
    pub fn spend(&self, steps: usize) -> bool {
        count_work(steps.min(self.steps_left.get()));
        self.steps_left
            .set(self.steps_left.get().saturating_sub(steps));
        self.steps_left.get() > 0
    }

    pub fn matches(&self, parts: &[Part], node: NodeId, when: When) -> bool {
        let split = parts
            .iter()
            .rposition(|part| matches!(part, Part::Combinator(_)));
        let (context, compound) = parts.split_at(split.map_or(0, |at| at + 1));
        if !self.spend(1 + compound.len()) || !self.compound_matches(compound, node, when) {
            return false;
        }
        let [context @ .., Part::Combinator(combinator)] = context else {
            return true;
        };
        let step = |&node: &NodeId| match combinator {
            ' ' | '>' => self.dom.lineage(node).nth(1),
            _ => self.siblings().previous(node),
        };
        std::iter::successors(step(&node), step)
            .take(if matches!(combinator, '>' | '+') {
                1
            } else {
                usize::MAX
            })
            .take_while(|_| self.spend(0))
            .any(|other| self.matches(context, other, when))
    }

    fn siblings(&self) -> &Siblings {
        self.siblings.get_or_init(|| Siblings::new(self.dom))
    }

    fn compound_matches(&self, compound: &[Part], node: NodeId, when: When) -> bool {
        let (dom, is_ever) = (self.dom, when == When::Ever);
        // Once the element is known, a script can give it any further class or attribute.
        let mut is_known = false;
        compound.iter().all(|part| {
            let may_change = is_ever && is_known;
            is_known |= matches!(
                part,
                Part::Class {
                    is_state: false,
                    ..
                } | Part::Id(_)
                    | Part::Type(Tag::Html | Tag::Body, _)
            );
            let any =
                |list: &[Vec<Part>], when| list.iter().any(|parts| self.matches(parts, node, when));
            match part {
                Part::Type(tag, spelling) => {
                    (dom.tag(node), dom.nodes[node].spelling) == (*tag, *spelling)
                }
                Part::UnknownType(name) => {
                    dom.attr_is(node, Attr::ElementName, name)
                        || dom.attr_is(node, Attr::UnknownName, name)
                }
                Part::Class { name, is_state } => {
                    may_change
                        || (is_ever && *is_state)
                        || name.is_some_and(|name| {
                            self.names.classes_of(node).binary_search(&name).is_ok()
                        })
                }
                Part::Id(id) => id.is_some() && self.names.id_of(dom, node) == *id,
                Part::Attribute(test) => {
                    may_change
                        || (is_ever && states::is_named_by(&test.name))
                        || self.passes(test, node)
                }
                &Part::Nth {
                    step,
                    offset,
                    from_end,
                    of_type,
                } => {
                    let place = self.siblings().place(node, from_end, of_type);
                    let (distance, step) = (i64::from(place) - i64::from(offset), i64::from(step));
                    distance == 0 || (step != 0 && distance % step == 0 && distance / step > 0)
                }
                Part::Is(list) => any(list, when),
                Part::Not(list)
                    if list
                        .iter()
                        .any(|parts| self.spend(parts.len()) && depends_on_state(parts)) =>
                {
                    is_ever
                }
                Part::Not(list) => may_change || !any(list, When::Now),
                Part::State => is_ever,
                Part::Generated | Part::Combinator(_) => false,
            }
        })
    }

    fn passes(&self, attribute: &AttributeTest, node: NodeId) -> bool {
        let value = self.dom.attr_named(node, &attribute.name);
        self.spend(self.dom.nodes[node].payload.span.range().len().min(128));
        let (Some(value), Some((operator, wanted))) = (value, &attribute.test) else {
            return value.is_some();
        };
        self.spend((value.len() + wanted.len()) / 8);
        let lowered = attribute
            .ignores_case
            .then(|| [value, wanted].map(str::to_ascii_lowercase));
        let (value, wanted) = lowered.as_ref().map_or((value, &**wanted), |[a, b]| (a, b));
        match operator {
            Token::Delim('=') => value == wanted,
            _ if wanted.is_empty() => false,
            Token::IncludeMatch => value.split_ascii_whitespace().any(|word| word == wanted),
            Token::DashMatch => value
                .strip_prefix(wanted)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-')),
            Token::PrefixMatch => value.starts_with(wanted),
            Token::SuffixMatch => value.ends_with(wanted),
            Token::SubstringMatch => value.contains(wanted),
            _ => false,
        }
    }
}
