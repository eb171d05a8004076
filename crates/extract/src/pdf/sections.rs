//! The marked sections of a page's content, which name a table's cell or the text that they show.

use hayro_interpret::hayro_syntax::object::Dict;

use super::objects;
use super::page::{Glyph, Page};
use super::tags::{CellTag, PageTags};
use crate::symbols::SymbolFont;

/// A longer `ActualText` is ignored: it would be a place to hide text.
const MAX_ACTUAL_CHARS: usize = 8;

pub(super) struct Sections<'t> {
    open: Vec<Section>,
    tags: Option<&'t PageTags>,
}

struct Section {
    first_run: usize,
    /// The text that it claims to show.
    actual: Option<String>,
    cell: u16,
}

impl<'t> Sections<'t> {
    pub fn new(tags: Option<&'t PageTags>) -> Self {
        let open = Vec::new();
        Self { open, tags }
    }

    /// The cell that is being drawn, as a glyph counts it.
    pub fn cell(&self) -> u16 {
        self.open.last().map_or(0, |section| section.cell)
    }

    /// Adds the section's cell, if it has one, to the page's `cells`.
    pub fn open(
        &mut self,
        properties: Option<&Dict<'_>>,
        first_run: usize,
        cells: &mut Vec<CellTag>,
    ) {
        let tag = self
            .tags
            .and_then(|tags| tags.get(&properties?.get::<i32>(b"MCID")?));
        if tag != cells.last() {
            cells.extend(tag);
        }
        self.open.push(Section {
            first_run,
            actual: properties.and_then(|dict| objects::text(dict, "ActualText")),
            cell: tag.map_or(self.cell(), |_| u16::try_from(cells.len()).unwrap_or(0)),
        });
    }

    /// Returns the section's first run and its `ActualText`, if it has one.
    pub fn close(&mut self) -> Option<(usize, String)> {
        let section = self.open.pop()?;
        Some((section.first_run, section.actual?))
    }

    pub fn close_all(&mut self) {
        self.open.clear();
    }
}

/// Ligatures and the clusters of Indic scripts say what they stand for. Puts that in place of the
/// page's glyphs from `start`, and says whether it did.
pub(super) fn substitute(page: &mut Page, start: usize, actual: &str) -> bool {
    let drawn = &page.glyphs[start..];
    let (Some(&first), Some(last)) = (drawn.first(), drawn.last()) else {
        return false;
    };
    if drawn.len() > MAX_ACTUAL_CHARS
        || !(1..=MAX_ACTUAL_CHARS).contains(&actual.chars().count())
        || (last.y - first.y).abs() > first.size / 2.0
    {
        return false;
    }
    // LibreOffice claims the letter that was typed in a symbol font: an m, for µ.
    let is_typed_as = |font: SymbolFont| {
        let signs = actual.chars().map(|ch| font.sign(ch.into()));
        signs.eq(drawn.iter().map(|glyph| Some(glyph.ch)))
    };
    if is_typed_as(SymbolFont::Symbol) || is_typed_as(SymbolFont::Wingdings) {
        return false;
    }
    let x = drawn.iter().map(|glyph| glyph.x).fold(first.x, f32::min);
    let width = drawn.iter().map(|glyph| glyph.end()).fold(x, f32::max) - x;
    page.glyphs.truncate(start);
    page.push_text(Glyph { x, width, ..first }, actual);
    true
}
