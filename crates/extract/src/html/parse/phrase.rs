//! Knows when text would simply join the open element, so that tree construction need not be asked.
//!
//! Highlighted code is thousands of spans that each hold one word. Such a span leaves tree
//! construction as it found it, so it can go straight to the tree too.

use crate::html::names::Tag;

#[derive(Default)]
pub(super) struct Phrase {
    element: Option<u32>,
    /// Until then a `frameset` may replace the body, so tree construction must see the text.
    body_has_text: bool,
}

impl Phrase {
    #[inline]
    pub fn element(&self) -> Option<u32> {
        self.element
    }

    #[inline]
    pub fn forget(&mut self) {
        self.element = None;
    }

    /// An inline start tag reopens any misnested formatting first, so none is left to reopen.
    #[inline]
    pub fn after_start_tag(&mut self, element: u32, tag: Tag) {
        self.element = (self.body_has_text && is_inline(tag)).then_some(element);
    }

    /// So does text.
    #[inline]
    pub fn after_text(&mut self, parent: u32, tag: Tag, text: &[u8]) {
        use Tag::*;
        if is_inline(tag) || matches!(tag, P | Pre | Div | Li | Dt | Dd | Td) {
            self.body_has_text = self.body_has_text || !text.trim_ascii_start().is_empty();
            self.element = self.body_has_text.then_some(parent);
        }
    }
}

fn is_inline(tag: Tag) -> bool {
    matches!(tag, Tag::Span | Tag::A | Tag::Code | Tag::Em | Tag::Strong)
}
