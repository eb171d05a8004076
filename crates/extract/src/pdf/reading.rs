//! What one reader made of a file.

use super::annotations::Remark;
use super::blocks::Block;
use super::bookmarks::Bookmark;
use super::page::Page;
use crate::document::Properties;

#[derive(Default)]
pub(super) struct Reading {
    pub pages: Vec<Arranged>,
    pub properties: Properties,
    pub bookmarks: Vec<Bookmark>,
    /// The targets that link marks count.
    pub links: Vec<String>,
    pub tally: Tally,
}

/// A page after layout.
#[derive(Default)]
pub(super) struct Arranged {
    /// In reading order.
    pub blocks: Vec<Block>,
    pub remarks: Vec<Remark>,
    pub had_line_numbers: bool,
}

#[derive(Default)]
pub(super) struct Tally {
    pub readable: usize,
    /// Glyphs whose font doesn't say which character they are.
    pub unmapped: usize,
    pub hidden: usize,
    pub images: usize,
    /// Pages with pictures and no text.
    pub scanned_pages: usize,
    pub unread_pages: usize,
    /// Of those, the ones that drew more than the limit.
    pub overdrawn_pages: usize,
}

impl Tally {
    pub fn count_glyphs(&mut self, page: &Page) {
        for glyph in page.glyphs.iter().filter(|glyph| !glyph.ch.is_whitespace()) {
            if glyph.is_unmapped() {
                self.unmapped += 1;
            } else {
                self.readable += 1;
            }
        }
    }

    pub fn add(&mut self, page: &Self) {
        self.readable += page.readable;
        self.unmapped += page.unmapped;
        self.hidden += page.hidden;
        self.images += page.images;
        self.scanned_pages += page.scanned_pages;
        self.unread_pages += page.unread_pages;
        self.overdrawn_pages += page.overdrawn_pages;
    }
}

impl Reading {
    pub fn is_usable(&self) -> bool {
        self.tally.readable > self.tally.unmapped
    }
}
