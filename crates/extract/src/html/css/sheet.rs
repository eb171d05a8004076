//! The rules of a page's own style sheets, and the cascade among them.

use rustc_hash::FxHashMap;

use super::declarations::{Effect, without_comments};
use super::selector::{Selector, Simple};
use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};

/// An element is tried against this many of the latest rules for each of its names.
const MAX_RULES_PER_KEY: usize = 24;
const MAX_CLASSES: usize = 32;
/// The width of the window that media queries are judged for, in pixels.
const WINDOW_WIDTH: f32 = 1280.0;

struct Rule<'a> {
    selector: Selector<'a>,
    effect: Effect,
    /// The previous rule with the same key.
    earlier: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Chain {
    latest: Option<u32>,
    /// The means by which any of its rules hides.
    hides: u8,
}

#[derive(Default)]
pub(in crate::html) struct Sheet<'a> {
    rules: Vec<Rule<'a>>,
    chains: FxHashMap<Simple<'a>, Chain>,
    hides_by_type: bool,
    hides_anything: bool,
}

/// An element's style.
#[derive(Default)]
pub(in crate::html) struct Computed {
    pub effect: Effect,
    /// The means that a rule undoes in another state, such as on hover or with a further class.
    pub undone_elsewhere: u8,
}

impl<'a> Sheet<'a> {
    /// The text of the sheets that apply on a screen.
    pub fn source(dom: &Dom) -> String {
        let applies = |&style: &NodeId| {
            dom.tag(dom.parent(style)) != Tag::Template
                && media_matches(dom.attr(style, Attr::Media))
        };
        dom.all(Tag::Style)
            .filter(applies)
            .map(|style| without_comments(dom.raw_text(style)))
            .collect()
    }

    pub fn parse(css: &'a str) -> Self {
        let mut sheet = Self::default();
        // For each open block, whether the rules directly inside it apply.
        let mut open: Vec<bool> = Vec::new();
        let (mut start, mut selectors) = (0, None);
        for at in memchr::memchr2_iter(b'{', b'}', css.as_bytes()) {
            let text = &css[start..at];
            start = at + 1;
            if css.as_bytes()[at] == b'}' {
                open.pop();
                if let Some(selectors) = selectors.take() {
                    sheet.add(selectors, Effect::of(text));
                }
                continue;
            }
            let after_statements = memchr::memrchr(b';', text.as_bytes()).map_or(0, |at| at + 1);
            let prelude = text[after_statements..].trim_ascii();
            let applies = open.last().is_none_or(|&applies| applies);
            selectors = (applies && !prelude.starts_with('@')).then_some(prelude);
            open.push(applies && group_applies(prelude));
        }
        sheet
    }

    fn add(&mut self, selectors: &'a str, effect: Effect) {
        if effect.hides | effect.shows == 0 {
            return;
        }
        // A comma inside `:is()` or `:not()` separates no selectors.
        let mut depth = 0;
        let list = selectors.split(|character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            character == ',' && depth == 0
        });
        for selector in list.filter_map(Selector::new) {
            let Some(key) = selector.key() else { continue };
            let chain = self.chains.entry(key).or_default();
            let earlier = chain.latest.replace(self.rules.len() as u32);
            chain.hides |= effect.hides;
            self.hides_anything |= effect.hides != 0;
            self.hides_by_type |= effect.hides != 0 && matches!(key, Simple::Type(_));
            self.rules.push(Rule {
                selector,
                effect,
                earlier,
            });
        }
    }

    /// Settles an element's style. `presumed` is what its markup implies, and loses to any rule.
    pub fn compute(&self, dom: &Dom, node: NodeId, presumed: u8, inherited: u8) -> Computed {
        let inline = match dom.attr(node, Attr::Style) {
            "" => Effect::default(),
            style => Effect::of(style),
        };
        let chains = || {
            let id = dom
                .has(node, Attr::Id)
                .then(|| Simple::Id(dom.attr(node, Attr::Id)));
            let classes = dom.classes(node).take(MAX_CLASSES).map(Simple::Class);
            let keys = classes.chain(id).chain([Simple::Type(dom.tag(node))]);
            keys.filter_map(|key| self.chains.get(&key))
        };
        let may_be_keyed =
            self.hides_by_type || dom.has(node, Attr::Class) || dom.has(node, Attr::Id);
        let mut contested = presumed | inherited | inline.hides;
        if self.hides_anything && may_be_keyed {
            contested |= chains().fold(0, |means, chain| means | chain.hides);
        }
        let mut computed = Computed::default();
        computed.effect.keeps_lines = inline.keeps_lines;
        if contested == 0 {
            return computed;
        }
        let mut matched = vec![((u32::MAX, 0), inline)];
        for chain in chains() {
            let places = std::iter::successors(chain.latest, |&at| self.rules[at as usize].earlier);
            for place in places.take(MAX_RULES_PER_KEY) {
                let Rule {
                    selector, effect, ..
                } = self.rules[place as usize];
                if (effect.hides | effect.shows) & contested == 0 {
                    continue;
                }
                if selector.matches(dom, node) {
                    matched.push(((selector.specificity(), place), effect));
                } else if !matches!(selector.key(), Some(Simple::Type(_))) {
                    computed.undone_elsewhere |= effect.shows & chain.hides & !inline.hides;
                }
            }
        }
        matched.sort_unstable_by_key(|&(rank, _)| rank);
        let settled = &mut computed.effect;
        settled.hides = presumed;
        for (_, effect) in matched {
            let wins = (effect.hides | effect.shows) & (effect.important | !settled.important);
            settled.hides = settled.hides & !wins | effect.hides & wins;
            settled.shows = settled.shows & !wins | effect.shows & wins;
            settled.important |= effect.important;
        }
        computed
    }
}

fn group_applies(prelude: &str) -> bool {
    match prelude.strip_prefix("@media") {
        Some(queries) => media_matches(queries),
        None => prelude.starts_with("@layer") || prelude.starts_with("@supports ("),
    }
}

fn media_matches(queries: &str) -> bool {
    let holds = |term: &str| {
        let term = term.trim_matches([' ', '(', ')', '\n', '\t']);
        let Some((feature, value)) = term.split_once([':', '=']) else {
            return matches!(term, "" | "all" | "screen" | "only screen");
        };
        let value = value.trim();
        let scale = if value.ends_with("em") { 16.0 } else { 1.0 };
        let width = value
            .trim_end_matches(char::is_alphabetic)
            .parse()
            .map(|n: f32| n * scale);
        match feature.trim() {
            "min-width" | "width>" | "width >" => width.is_ok_and(|width| width <= WINDOW_WIDTH),
            "max-width" | "width<" | "width <" => width.is_ok_and(|width| width >= WINDOW_WIDTH),
            _ => false,
        }
    };
    queries
        .split(',')
        .any(|query| query.split("and").all(holds))
}
