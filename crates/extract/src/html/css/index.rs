//! Finds the rules that are worth trying for an element.

use rustc_hash::FxHashMap;

use super::page_names::NameId;
use crate::html::dom::{Dom, NodeId};
use crate::html::names::Tag;

/// What an element must have for a rule to apply to it.
pub(super) enum Key<'a> {
    Name(NameId),
    Tag(Tag),
    Attribute(&'a str),
    Any,
}

/// Numbers the keys from 1.
#[derive(Default)]
pub(super) struct Index {
    by_name: Vec<u32>,
    by_tag: Vec<u32>,
    by_attribute: FxHashMap<String, u32>,
    any: u32,
    /// A bit for the length of each attribute's name, which spares most look-ups.
    attribute_lengths: u64,
    count: u32,
}

impl Index {
    pub fn number(&mut self, key: Key) -> usize {
        fn entry(numbers: &mut Vec<u32>, place: usize) -> &mut u32 {
            numbers.resize(numbers.len().max(place + 1), 0);
            &mut numbers[place]
        }
        let number = match key {
            Key::Name(name) => entry(&mut self.by_name, name as usize),
            Key::Tag(tag) => entry(&mut self.by_tag, tag as usize),
            Key::Attribute(name) => {
                self.attribute_lengths |= 1 << (name.len() % 64);
                self.by_attribute.entry(name.to_owned()).or_default()
            }
            Key::Any => &mut self.any,
        };
        if *number == 0 {
            self.count += 1;
            *number = self.count;
        }
        *number as usize
    }

    #[inline]
    pub fn of_name(&self, name: NameId) -> Option<u32> {
        self.by_name
            .get(name as usize)
            .copied()
            .filter(|&number| number != 0)
    }

    #[inline]
    pub fn add_attributes(&self, dom: &Dom, node: NodeId, numbers: &mut Vec<u32>) {
        if self.attribute_lengths != 0 {
            let names = dom
                .attribute_names(node)
                .filter(|name| self.attribute_lengths >> (name.len() % 64) & 1 != 0);
            numbers.extend(names.filter_map(|name| self.by_attribute.get(name)));
        }
    }

    /// The keys that name no particular elements.
    #[inline]
    pub fn add_general(&self, tag: Tag, numbers: &mut Vec<u32>) {
        for number in [
            self.by_tag.get(tag as usize).copied().unwrap_or(0),
            self.any,
        ] {
            if number != 0 {
                numbers.push(number);
            }
        }
    }
}
