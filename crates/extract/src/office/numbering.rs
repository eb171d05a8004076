//! Works out the labels of list items, clauses and headings. Text refers to them, but a file holds
//! only their rules.

use rustc_hash::FxHashMap;

use super::label::{Label, MAX_LIST_DEPTH, Numerals};

const MAX_PATTERN: usize = 64;

/// The rule for one depth of a list.
#[derive(Clone)]
pub(super) struct Level {
    pub numerals: Numerals,
    /// Such as `%1.%2`.
    pattern: String,
    pub start: usize,
    /// The outer levels' numbers are decimal too.
    pub legal: bool,
    /// An item of an outer level starts the count again.
    pub restarts: bool,
}

impl Level {
    pub fn new(numerals: Numerals, pattern: &str, start: usize) -> Self {
        Self {
            numerals,
            pattern: pattern.chars().take(MAX_PATTERN).collect(),
            start,
            legal: false,
            restarts: true,
        }
    }
}

/// A depth without a rule has bullets.
pub(super) type Levels = [Option<Level>; MAX_LIST_DEPTH];

/// The last number that was given at each depth.
#[derive(Clone, Copy, Default)]
pub(super) struct Counters([Option<usize>; MAX_LIST_DEPTH]);

impl Counters {
    /// Counts one more item, or sets its `number`, and gives its label.
    pub fn next<'a>(
        &mut self,
        levels: impl Fn(usize) -> Option<&'a Level>,
        depth: usize,
        number: Option<usize>,
    ) -> Option<Label> {
        for deeper in depth + 1..MAX_LIST_DEPTH {
            self.0[deeper].take_if(|_| levels(deeper).is_none_or(|level| level.restarts));
        }
        let Some((counter, own)) = self.0.get_mut(depth).zip(levels(depth)) else {
            return Some(Label::Bullet);
        };
        *counter = number.or(Some(counter.map_or(own.start, |last| last + 1)));
        if own.numerals == Numerals::Bullet {
            return Some(Label::Bullet);
        }
        let mut label = own.pattern.clone();
        for (index, counter) in self.0[..=depth].iter_mut().enumerate() {
            let (numerals, start) =
                levels(index).map_or((Numerals::None, 1), |level| (level.numerals, level.start));
            let numerals = if own.legal {
                Numerals::Decimal
            } else {
                numerals
            };
            let number = numerals.spell(*counter.get_or_insert(start));
            label = label.replace(&format!("%{}", index + 1), &number);
        }
        Label::of(&label)
    }
}

/// One use of a definition in a Word file. Uses share its counters, unless they restart them.
#[derive(Default)]
pub(super) struct List {
    pub definition: usize,
    /// Rules that replace the definition's, with their depths.
    pub levels: Vec<(usize, Level)>,
    pub restarts: [Option<usize>; MAX_LIST_DEPTH],
}

/// The lists of a Word file.
#[derive(Default)]
pub(super) struct Numbering {
    pub definitions: FxHashMap<usize, Box<Levels>>,
    pub lists: FxHashMap<usize, List>,
    counters: FxHashMap<usize, Counters>,
}

impl Numbering {
    /// Counts one more item, and gives its label.
    pub fn next(&mut self, id: usize, depth: usize) -> Option<Label> {
        // List 0 is how a paragraph opts out of its style's numbering.
        let Some(list) = self.lists.get_mut(&id) else {
            return (id != 0).then_some(Label::Bullet);
        };
        let restart = list.restarts.get_mut(depth).and_then(Option::take);
        let defined = self.definitions.get(&list.definition);
        let level = |depth: usize| {
            let mut own = list.levels.iter().take(MAX_LIST_DEPTH);
            let own = own.find_map(|(at, level)| (*at == depth).then_some(level));
            own.or_else(|| defined?.get(depth)?.as_ref())
        };
        let counters = self.counters.entry(list.definition).or_default();
        counters.next(level, depth, restart)
    }
}

/// The labels in one text box of a slide, where each paragraph carries its own rule.
#[derive(Default)]
pub(super) struct SlideNumbering([Option<(SlideRule, usize)>; MAX_LIST_DEPTH]);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlideRule {
    Plain,
    Bullet,
    /// The numerals, what stands before and after them, and the first number.
    Numbered(Numerals, [&'static str; 2], usize),
}

impl SlideRule {
    /// By a scheme's name, such as `alphaLcParenR`.
    pub fn numbered(scheme: &str, start: usize) -> Self {
        let kinds = [
            ("alphaLc", "a"),
            ("alphaUc", "A"),
            ("romanLc", "i"),
            ("romanUc", "I"),
            ("circleNum", "①"),
            ("ea1", "一"),
        ];
        let kind = kinds.iter().find(|(name, _)| scheme.starts_with(name));
        let marks = match scheme {
            _ if scheme.ends_with("ParenBoth") => ["(", ")"],
            _ if scheme.ends_with("ParenR") => ["", ")"],
            _ if scheme.ends_with("Plain") => ["", ""],
            _ => ["", "."],
        };
        let numerals = kind.map_or(Numerals::Decimal, |(_, first)| Numerals::named(first));
        Self::Numbered(numerals, marks, start)
    }
}

impl SlideNumbering {
    /// A count goes on past deeper paragraphs, and ends at any other rule.
    pub fn next(&mut self, depth: usize, rule: SlideRule) -> Option<Label> {
        let depth = depth.min(MAX_LIST_DEPTH - 1);
        let before = self.0[depth].filter(|(last, _)| *last == rule);
        let count = before.map_or(0, |(_, count)| count + 1);
        self.0[depth..].fill(None);
        self.0[depth] = Some((rule, count));
        match rule {
            SlideRule::Plain => None,
            SlideRule::Bullet => Some(Label::Bullet),
            SlideRule::Numbered(numerals, [open, close], start) => {
                Label::of(&[open, &numerals.spell(start + count), close].concat())
            }
        }
    }
}
