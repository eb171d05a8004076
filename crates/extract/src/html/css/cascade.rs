//! Settles the style of each element.

use cssparser::Parser;
use rustc_hash::FxHashMap;

use super::effect::{Effect, Property};
use super::matching::{Matcher, When};
use super::page_names::PageNames;
use super::rules::Rules;
use super::values::Value;
use super::{declarations, presumed, sheet};
use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};

/// An element's style.
#[derive(Clone, Copy, Default)]
pub(in crate::html) struct Computed {
    pub effect: Effect,
    /// What its own `style` attribute says.
    pub inline: Effect,
    /// The means that a rule undoes in another state, such as on hover or with a further class.
    pub undone_elsewhere: u8,
    /// It has a class, and the page's own sheets have a rule for none of them.
    pub has_unknown_class: bool,
}

pub(in crate::html) struct Cascade<'a> {
    dom: &'a Dom,
    matcher: Matcher<'a>,
    rules: Rules<'a>,
    /// For each class and id, the end of the last element that has it and has been entered.
    open_until: Vec<u32>,
    /// Pages repeat their `style` attributes.
    inline_styles: FxHashMap<&'a str, Effect>,
    /// The styles of reopened elements, by where their attributes start.
    copies: FxHashMap<u32, Computed>,
    /// Scratch space for an element's buckets, and for the rules in them that match.
    keys: Vec<u32>,
    matched: Vec<((u32, u32), Effect)>,
}

impl<'a> Cascade<'a> {
    pub fn new(dom: &'a Dom) -> Self {
        let names = PageNames::new(dom, dom.all(Tag::Style).next().is_some());
        Self {
            dom,
            rules: sheet::read(dom, &names),
            open_until: vec![0; names.len()],
            matcher: Matcher::new(dom, names),
            inline_styles: FxHashMap::default(),
            copies: FxHashMap::default(),
            keys: Vec::new(),
            matched: Vec::new(),
        }
    }

    pub fn has_counters(&self) -> bool {
        self.rules.has_counters
    }

    /// Past its budget, only rules for a single class or id apply.
    pub fn is_over_budget(&self) -> bool {
        !self.matcher.spend(0)
    }

    /// Elements come in document order. `inherited` is what the parent has on and passes down.
    pub fn compute(&mut self, node: NodeId, inherited: u64) -> Computed {
        if !self.dom.has(node, Attr::Copied) {
            return self.compute_anew(node, inherited);
        }
        let original = self.dom.nodes[node].payload.span.start;
        if !self.copies.contains_key(&original) {
            let computed = self.compute_anew(node, inherited);
            self.copies.insert(original, computed);
        }
        self.copies[&original]
    }

    fn compute_anew(&mut self, node: NodeId, inherited: u64) -> Computed {
        let mut style = Computed {
            effect: self.matcher.names.presumed(node),
            inline: self.inline_style(node),
            ..Computed::default()
        };
        let (dom, names, index) = (self.dom, &self.matcher.names, &self.rules.index);
        presumed::add_markup(&mut style.effect, dom, node);
        let id = names.id_of(dom, node);
        self.keys.clear();
        for own in [names.classes_of(node), id.as_slice()] {
            for &name in own {
                if let Some(number) = index.of_name(name) {
                    self.keys.push(number);
                }
                // An element is not its own ancestor, but this only spares work.
                let until = &mut self.open_until[name as usize];
                *until = (*until).max(dom.end(node) as u32);
            }
        }
        style.has_unknown_class = self.keys.is_empty() && dom.has(node, Attr::Class);
        index.add_attributes(dom, node, &mut self.keys);
        let named = self.keys.len();
        index.add_general(dom.tag(node), &mut self.keys);
        if !self.keys.is_empty() {
            self.apply_rules(node, &mut style, named, inherited);
        }
        style.effect.cascade(style.inline);
        style
    }

    /// The first `named` keys are the element's classes, id and attributes.
    fn apply_rules(&mut self, node: NodeId, style: &mut Computed, named: usize, inherited: u64) {
        let buckets = self
            .keys
            .iter()
            .map(|&number| &self.rules.buckets[number as usize]);
        // Most rules only turn off what nothing turns on, and need no matching.
        let from_sheets = buckets.clone().fold(0, |on, bucket| on | bucket.on);
        let contested = relevant(
            self.dom.tag(node),
            from_sheets | style.effect.on | style.inline.on | inherited,
        );
        if contested == 0 {
            return;
        }
        for (place, bucket) in buckets.enumerate() {
            self.matched.extend(&bucket.plain);
            if !self.matcher.spend(bucket.rules.len()) {
                continue;
            }
            for rule in &bucket.rules {
                let is_outside = |name| self.open_until[name as usize] as usize <= node;
                if rule.effect.declared & contested == 0 || rule.ancestor.is_some_and(is_outside) {
                    continue;
                }
                let hidden = match (rule.depends_on_state, place < named) {
                    (true, _) => from_sheets,
                    (false, true) => bucket.on,
                    (false, false) => 0,
                };
                let undone = rule.effect.shows() & hidden as u8 & !style.inline.hides();
                if self.matcher.matches(&rule.selector, node, When::Now) {
                    self.matched.push((rule.rank, rule.effect));
                } else if undone != 0 && self.matcher.matches(&rule.selector, node, When::Ever) {
                    style.undone_elsewhere |= undone;
                }
            }
        }
        self.matched.sort_unstable_by_key(|&(rank, _)| rank);
        for (_, effect) in self.matched.drain(..) {
            style.effect.cascade(effect);
        }
    }

    fn inline_style(&mut self, node: NodeId) -> Effect {
        let dom = self.dom;
        if !dom.has(node, Attr::Style) && !dom.has(node, Attr::Copied) {
            return Effect::default();
        }
        let text = dom.whole_attr(node, Attr::Style).unwrap_or_default();
        let read = || {
            declarations::read(
                &mut Parser::new(text),
                &mut Value::default(),
                &mut Vec::new(),
            )
        };
        *self.inline_styles.entry(text).or_insert_with(read)
    }
}

/// Those of the bits that can change what an element's text says.
fn relevant(tag: Tag, mut bits: u64) -> u64 {
    if tag.is_block() {
        bits &= !Property::INLINE_ONLY;
    }
    if !matches!(tag, Tag::Ol | Tag::Ul | Tag::Li) {
        bits &= !(Property::LIST_STYLE | Property::COUNTER);
    }
    if bits & Property::SHIFTS == 0 {
        bits &= !Property::SMALL;
    }
    bits & !Property::KEEPS_LINES
}
