//! Nesting past the depth that tree construction gets, by simpler rules that take constant time.

use rustc_hash::FxHashMap;

use super::tree::Tree;
use crate::html::dom::Payload;
use crate::html::names::Tag;

/// The open elements past the limit. The first is also open in tree construction.
#[derive(Default)]
pub(super) struct DeepStack {
    /// Each element, with its name's place in `open_counts`.
    open: Vec<(u32, usize)>,
    places: FxHashMap<Vec<u8>, usize>,
    open_counts: Vec<usize>,
}

impl DeepStack {
    pub fn current(&self) -> Option<u32> {
        self.open.last().map(|&(element, _)| element)
    }

    pub fn push(&mut self, name: &[u8], element: u32) {
        let place = self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.to_vec(), self.open_counts.len());
            self.open_counts.push(0);
            self.open_counts.len() - 1
        });
        self.open_counts[place] += 1;
        self.open.push((element, place));
    }

    pub fn start_tag(
        &mut self,
        tree: &mut Tree,
        name: &[u8],
        attributes: Payload,
        is_whole: bool,
    ) -> u32 {
        let tag = Tag::named(name).unwrap_or(Tag::Unknown);
        while let [_, .., (current, place)] = self.open[..]
            && ends_without_tag(tree.nodes[current as usize].tag, tag)
        {
            self.open_counts[place] -= 1;
            self.open.pop();
        }
        let element = tree.create_element(name, attributes);
        tree.append(self.current().unwrap_or(0), element);
        if !is_whole {
            self.push(name, element);
        }
        element
    }

    /// Returns whether this closed the first element, which tree construction must then close too.
    pub fn end_tag(&mut self, name: &[u8]) -> bool {
        if let Some(&wanted) = self.places.get(name)
            && self.open_counts[wanted] > 0
        {
            while let Some((_, place)) = self.open.pop() {
                self.open_counts[place] -= 1;
                if place == wanted {
                    break;
                }
            }
        }
        self.open.is_empty()
    }
}

fn ends_without_tag(open: Tag, next: Tag) -> bool {
    match open {
        Tag::P => next.is_block(),
        Tag::Li | Tag::Tr | Tag::Option | Tag::A => next == open,
        Tag::Dt | Tag::Dd => matches!(next, Tag::Dt | Tag::Dd),
        Tag::Td | Tag::Th => matches!(next, Tag::Td | Tag::Th | Tag::Tr),
        _ => false,
    }
}

pub(super) fn is_void(name: &[u8]) -> bool {
    matches!(
        name,
        b"area" | b"base" | b"br" | b"col" | b"embed" | b"hr" | b"img" | b"input"
    ) || matches!(
        name,
        b"link" | b"meta" | b"param" | b"source" | b"track" | b"wbr" | b"frame"
    )
}
