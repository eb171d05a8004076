//! The attributes of elements.

use std::ops::Range;

use super::{Dom, NodeId, Span, count_work};
use crate::html::names::Attr;

/// Every child may ask for its parent's class or role, so those are read no further than this.
const MAX_LABEL_BYTES: usize = 512;
/// For the same reason, a search by name ends after this many attributes.
const MAX_SEARCHED: usize = 128;

#[derive(Clone, Copy, Debug)]
pub(in crate::html) struct Attribute {
    pub kind: Attr,
    /// The name stands directly before the value.
    pub name_length: u8,
    pub value: Span,
}

impl Attribute {
    pub fn name(self) -> Range<usize> {
        let end = self.value.start as usize;
        end - usize::from(self.name_length)..end
    }
}

impl Dom {
    #[inline]
    pub fn has(&self, node: NodeId, name: Attr) -> bool {
        self.nodes[node].payload.has(name)
    }

    /// An attribute's value, empty if it is absent.
    #[inline(always)]
    pub fn attr(&self, node: NodeId, name: Attr) -> &str {
        match self.has(node, name) {
            true => self.present_attr(node, name),
            false => "",
        }
    }

    fn present_attr(&self, node: NodeId, name: Attr) -> &str {
        use Attr::*;
        let value = self.find_attr(node, name).unwrap_or_default();
        if value.len() <= MAX_LABEL_BYTES
            || matches!(
                name,
                Alt | AltText | Content | Href | LazySrc | Src | Tex | Value
            )
        {
            // Most callers only look at how such a value starts.
            count_work(value.len().min(MAX_LABEL_BYTES));
            return value;
        }
        count_work(MAX_LABEL_BYTES);
        &value[..value.floor_char_boundary(MAX_LABEL_BYTES)]
    }

    /// A value at its full length, even that of a reopened element.
    pub fn whole_attr(&self, node: NodeId, name: Attr) -> Option<&str> {
        self.find_attr(node, name)
            .inspect(|value| count_work(value.len()))
    }

    #[inline]
    fn find_attr(&self, node: NodeId, name: Attr) -> Option<&str> {
        let found = self.searched(node).find(|found| found.kind == name)?;
        Some(&self.strings[found.value.range()])
    }

    /// Any attribute of an element, by its name in lower case.
    pub fn attr_named(&self, node: NodeId, name: &str) -> Option<&str> {
        let is_named =
            |found: &&Attribute| self.strings.as_bytes()[found.name()] == *name.as_bytes();
        let found = self.searched(node).find(is_named)?;
        Some(&self.strings[found.value.range()])
    }

    pub fn attribute_names(&self, node: NodeId) -> impl Iterator<Item = &str> {
        self.searched(node).map(|found| &self.strings[found.name()])
    }

    #[inline]
    fn searched(&self, node: NodeId) -> std::slice::Iter<'_, Attribute> {
        let all = match self.tag(node).holds_text() {
            true => 0..0,
            false => self.nodes[node].payload.span.range(),
        };
        self.attributes[all.start..all.end.min(all.start + MAX_SEARCHED)].iter()
    }

    #[inline]
    pub fn attr_is(&self, node: NodeId, name: Attr, value: &str) -> bool {
        self.attr(node, name).eq_ignore_ascii_case(value)
    }

    #[inline]
    pub fn classes(&self, node: NodeId) -> impl Iterator<Item = &str> {
        self.attr(node, Attr::Class).split_ascii_whitespace()
    }

    pub fn has_class(&self, node: NodeId, class: &str) -> bool {
        self.classes(node).any(|found| found == class)
    }
}

/// A number as browsers read it in an attribute: whatever follows the digits is ignored.
pub(in crate::html) fn integer(text: &str) -> Option<i64> {
    let text = text.trim_start();
    let rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    text[..text.len() - rest.len()]
        .parse::<i32>()
        .ok()
        .map(i64::from)
}
