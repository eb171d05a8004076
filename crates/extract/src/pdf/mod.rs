//! PDF to Markdown: glyphs, then spans, lines and blocks, then paragraphs.

mod aligned;
mod bookmarks;
mod canvas;
mod code;
mod columns;
mod device;
mod first_reader;
mod fonts;
mod forms;
mod fractions;
mod grid;
mod layout;
mod lettering;
mod margins;
mod page;
mod paragraphs;
mod script;
mod second_reader;
mod spans;
mod typefaces;
mod wrap;
mod write;

use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use crate::{ExtractError, Extracted, Mode, attempt};
use bookmarks::Bookmark;

/// What one reader made of a file.
#[derive(Default)]
struct Reading {
    pages: Vec<Vec<layout::Block>>,
    title: Option<String>,
    bookmarks: Vec<Bookmark>,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    readable: usize,
    /// Glyphs whose font doesn't say which character they are.
    unmapped: usize,
    hidden: usize,
    images: usize,
    /// Pages with pictures and no text.
    scanned_pages: usize,
    unread_pages: usize,
    /// Of those, the ones that drew more than the limit.
    overdrawn_pages: usize,
}

impl Tally {
    fn count_glyphs(&mut self, page: &page::Page) {
        for glyph in page.glyphs.iter().filter(|glyph| !glyph.ch.is_whitespace()) {
            if matches!(glyph.ch, ..' ' | '\u{e000}'..='\u{f8ff}' | char::REPLACEMENT_CHARACTER) {
                self.unmapped += 1;
            } else {
                self.readable += 1;
            }
        }
    }

    fn add(&mut self, page: &Self) {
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
    fn is_usable(&self) -> bool {
        self.tally.readable > self.tally.unmapped
    }
}

pub(crate) fn convert(bytes: &[u8], mode: Mode) -> Result<Extracted, ExtractError> {
    let size = bytes.len();
    let first = match attempt(|| Some(Pdf::new(bytes.to_vec()).map(|pdf| first_reader::read(&pdf))))
    {
        Some(Ok(reading)) if reading.is_usable() => return Ok(write::markdown(reading, mode)),
        Some(Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected))) => {
            return Err(ExtractError::PasswordLocked(format!(
                "This PDF ({size} bytes) is locked with a password, so its text cannot be read."
            )));
        }
        first => first.and_then(Result::ok),
    };
    let none = Tally::default();
    let found = first.as_ref().map_or(&none, |first| &first.tally);
    if found.overdrawn_pages > 0 {
        return Err(ExtractError::Failed(format!(
            "This PDF ({size} bytes) is past a limit: a page draws more than {} things.",
            device::MAX_STEPS
        )));
    }
    // The second reader would bring back the text that the first found to be hidden.
    if found.hidden == 0
        && let Some(second) = attempt(|| second_reader::read(bytes))
        && second.is_usable()
        && second.tally.readable > 2 * found.readable
    {
        return Ok(write::markdown(second, mode));
    }
    let Some(first) = first.filter(|first| first.pages.len() > first.tally.unread_pages) else {
        return Err(ExtractError::Failed(format!(
            "This PDF ({size} bytes) is damaged or cut short, and cannot be read."
        )));
    };
    let tally = &first.tally;
    if tally.readable * 10 > tally.unmapped {
        return Ok(write::markdown(first, mode));
    }
    let cause = match tally {
        Tally { unmapped: 1.., .. } => {
            "its fonts do not say which characters they draw, so it needs OCR"
        }
        Tally { images: 1.., .. } => "its pages are scanned images, which need OCR",
        Tally { hidden: 1.., .. } => "all of its text is hidden from a human reader",
        _ => "its pages are blank or hold only drawings",
    };
    let pages = crate::counted(first.pages.len(), "page");
    Err(ExtractError::NoText(format!(
        "This PDF ({pages}, {size} bytes) has no text to read: {cause}."
    )))
}

/// Decodes a title or the like, which is in UTF-16, UTF-8 or PDF's own encoding.
fn text_string(bytes: &[u8]) -> Option<String> {
    pdf_extract::decode_text_string(&pdf_extract::Object::string_literal(bytes)).ok()
}

/// The median of values that each count as often as their weight.
fn median(values: impl Iterator<Item = (f32, usize)>) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = values.iter().map(|value| value.1).sum::<usize>() / 2;
    let middle = values.iter().find(|value| {
        let reached = value.1 > rest;
        rest = rest.saturating_sub(value.1);
        reached
    });
    middle.map_or(0.0, |value| value.0)
}
