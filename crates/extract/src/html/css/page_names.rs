//! Numbers the classes and ids that a page uses, so that a rule for any other costs next to nothing.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::effect::Effect;
use super::presumed;
use crate::html::dom::{Dom, NodeId};
use crate::html::names::Attr;

pub(super) type NameId = u32;

#[derive(Default)]
struct ClassList {
    /// Its names in `PageNames::listed`, sorted.
    names: Range<usize>,
    presumed: Effect,
}

#[derive(Default)]
pub(super) struct PageNames<'a> {
    classes: FxHashMap<&'a str, NameId>,
    ids: FxHashMap<&'a str, NameId>,
    /// Pages repeat their class lists, so each is read once. The first is empty.
    lists: Vec<ClassList>,
    listed: Vec<NameId>,
    list_of: Vec<u32>,
}

impl<'a> PageNames<'a> {
    /// Only sheets need the numbers.
    pub fn new(dom: &'a Dom, has_sheets: bool) -> Self {
        let mut names = Self {
            lists: vec![ClassList::default()],
            list_of: vec![0; dom.len()],
            ..Self::default()
        };
        let (mut by_text, mut by_original) = (FxHashMap::default(), FxHashMap::default());
        for node in 0..dom.len() {
            if has_sheets && dom.has(node, Attr::Id) {
                let next = names.len() as NameId;
                names.ids.entry(dom.attr(node, Attr::Id)).or_insert(next);
            }
            let mut list = || {
                let text = dom.whole_attr(node, Attr::Class).unwrap_or_default();
                *by_text
                    .entry(text)
                    .or_insert_with(|| names.add_list(text, has_sheets))
            };
            if dom.has(node, Attr::Class) {
                names.list_of[node] = list();
            } else if dom.has(node, Attr::Copied) {
                let original = dom.nodes[node].payload.span.start;
                names.list_of[node] = *by_original.entry(original).or_insert_with(list);
            }
        }
        names
    }

    fn add_list(&mut self, text: &'a str, has_sheets: bool) -> u32 {
        let start = self.listed.len();
        for class in text.split_ascii_whitespace().filter(|_| has_sheets) {
            let next = self.len() as NameId;
            self.listed.push(*self.classes.entry(class).or_insert(next));
        }
        let mut own = self.listed.split_off(start);
        own.sort_unstable();
        own.dedup();
        self.listed.append(&mut own);
        self.lists.push(ClassList {
            names: start..self.listed.len(),
            presumed: presumed::by_classes(text),
        });
        self.lists.len() as u32 - 1
    }

    pub fn len(&self) -> usize {
        self.classes.len() + self.ids.len()
    }

    pub fn class(&self, name: &str) -> Option<NameId> {
        self.classes.get(name).copied()
    }

    pub fn id(&self, name: &str) -> Option<NameId> {
        self.ids.get(name).copied()
    }

    #[inline]
    pub fn classes_of(&self, node: NodeId) -> &[NameId] {
        &self.listed[self.lists[self.list_of[node] as usize].names.clone()]
    }

    #[inline]
    pub fn id_of(&self, dom: &Dom, node: NodeId) -> Option<NameId> {
        dom.has(node, Attr::Id)
            .then(|| self.id(dom.attr(node, Attr::Id)))?
    }

    #[inline]
    pub fn presumed(&self, node: NodeId) -> Effect {
        self.lists[self.list_of[node] as usize].presumed
    }
}
