//! Rules, filed under the name that an element must have for each to be worth trying.

use super::effect::{Effect, Property};
use super::index::{Index, Key};
use super::page_names::NameId;
use super::selector::{Part, depends_on_state, specificity};
use crate::html::names::Tag;

pub(super) struct Rule<'a> {
    pub selector: Vec<Part<'a>>,
    pub effect: Effect,
    /// Its specificity, and then its place in the sheets.
    pub rank: (u32, u32),
    /// A class or id that some ancestor must have.
    pub ancestor: Option<NameId>,
    pub depends_on_state: bool,
}

/// The rules of one key.
#[derive(Default)]
pub(super) struct Bucket<'a> {
    pub rules: Vec<Rule<'a>>,
    /// Those whose whole selector is the key. They rank alike, so they are merged as they come.
    pub plain: Vec<((u32, u32), Effect)>,
    /// What any of them turns on.
    pub on: u64,
}

#[derive(Default)]
pub(super) struct Rules<'a> {
    pub index: Index,
    /// By the numbers of the index.
    pub buckets: Vec<Bucket<'a>>,
    pub has_counters: bool,
    count: u32,
}

impl<'a> Rules<'a> {
    pub fn add(&mut self, selector: Vec<Part<'a>>, effect: Effect) {
        self.count += 1;
        self.has_counters |= effect.has(Property::COUNTER);
        let rank = (specificity(&selector), self.count);
        let subject = compounds(&selector).next().unwrap_or_default();
        let first = |find: fn(&Part<'a>) -> bool| subject.iter().find(|part| find(part));
        let key = first(|part| {
            matches!(
                part,
                Part::Class {
                    is_state: false,
                    ..
                } | Part::Id(_)
            )
        })
        .or(
            first(|part| matches!(part, Part::Class { name: Some(_), .. }))
                .filter(|_| subject.len() == 1),
        )
        .or(first(|part| {
            matches!(part, Part::Type(..) | Part::UnknownType(_))
        }))
        .or(first(|part| {
            matches!(part, Part::Class { name: Some(_), .. } | Part::Attribute(_))
        }));
        let number = self.index.number(match key {
            Some(
                &(Part::Class {
                    name: Some(name), ..
                }
                | Part::Id(Some(name))),
            ) => Key::Name(name),
            Some(&Part::Type(tag, _)) => Key::Tag(tag),
            Some(Part::UnknownType(_)) => Key::Tag(Tag::Unknown),
            Some(Part::Attribute(test)) => Key::Attribute(&test.name),
            _ => Key::Any,
        });
        self.buckets
            .resize_with(self.buckets.len().max(number + 1), Bucket::default);
        let bucket = &mut self.buckets[number];
        bucket.on |= effect.on;
        if let [Part::Class { .. } | Part::Id(_)] = selector[..] {
            bucket.plain.retain_mut(|(_, earlier)| {
                earlier.declared &= !(effect.declared & (effect.important | !earlier.important));
                earlier.important &= earlier.declared;
                earlier.declared != 0
            });
            // What an earlier rule marks as important stays with it.
            let taken = bucket
                .plain
                .iter()
                .fold(0, |bits, (_, earlier)| bits | earlier.declared);
            bucket.plain.push((
                rank,
                Effect {
                    declared: effect.declared & !taken,
                    ..effect
                },
            ));
            return;
        }
        bucket.rules.push(Rule {
            ancestor: required_ancestor(&selector),
            depends_on_state: depends_on_state(&selector),
            selector,
            effect,
            rank,
        });
    }
}

/// From the subject outwards.
fn compounds<'p, 'a>(selector: &'p [Part<'a>]) -> impl Iterator<Item = &'p [Part<'a>]> {
    selector.rsplit(|part| matches!(part, Part::Combinator(_)))
}

/// The class or id that a compound needs in any state. The inner `None` is one that the page lacks.
fn required_name(compound: &[Part]) -> Option<Option<NameId>> {
    let until_root = compound
        .iter()
        .take_while(|part| !matches!(part, Part::Type(Tag::Html | Tag::Body, _)));
    until_root.into_iter().find_map(|part| match part {
        Part::Class {
            name,
            is_state: false,
        }
        | Part::Id(name) => Some(*name),
        _ => None,
    })
}

fn required_ancestor(selector: &[Part]) -> Option<NameId> {
    let combinators = selector
        .iter()
        .rev()
        .filter(|part| matches!(part, Part::Combinator(_)));
    (compounds(selector).skip(1).zip(combinators))
        .filter(|(_, combinator)| matches!(combinator, Part::Combinator(' ' | '>')))
        .find_map(|(compound, _)| required_name(compound)?)
}

/// Whether a selector that is still being read has just asked for a name that the page lacks.
pub(super) fn has_failed(so_far: &[Part]) -> bool {
    matches!(
        so_far.last(),
        Some(Part::Class { name: None, .. } | Part::Id(None))
    ) && compounds(so_far).next().and_then(required_name) == Some(None)
}

/// Whether the page has the names that the selector needs.
pub(super) fn can_match(selector: &[Part]) -> bool {
    let is_absent = |part: &Part| matches!(part, Part::Class { name: None, .. });
    let subject = compounds(selector).next().unwrap_or_default();
    !subject.iter().all(is_absent)
        && compounds(selector).all(|compound| required_name(compound) != Some(None))
}
