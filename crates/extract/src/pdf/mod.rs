//! PDF to Markdown: glyphs, then spans, lines and blocks, then paragraphs.

mod accents;
mod annotations;
mod baselines;
mod blocks;
mod bookmarks;
mod canvas;
mod code;
mod columns;
mod device;
mod fields;
mod first_reader;
mod fonts;
mod forms;
mod fractions;
mod inflation;
mod inline;
mod layout;
mod lettering;
mod levels;
mod line_numbers;
mod margins;
mod marks;
mod median;
mod objects;
mod overlay;
mod page;
mod page_reader;
mod paragraphs;
mod pieces;
mod properties;
mod reading;
mod remarks;
mod rules;
mod script;
mod second_reader;
mod sections;
mod shapes;
mod signs;
mod span;
mod spans;
mod strikes;
mod tables;
mod tags;
mod typefaces;
mod unnamed;
mod widgets;
mod words;
mod wrap;
mod write;

use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};

use crate::{ExtractError, Extracted, Mode, attempt};
use reading::Tally;

pub(crate) fn convert(bytes: &[u8], mode: Mode) -> Result<Extracted, ExtractError> {
    let size = bytes.len();
    if inflation::is_excessive(bytes) {
        return Err(ExtractError::Failed(format!(
            "This PDF ({size} bytes) is past a limit: streams that are compressed more than once \
             may expand to more than {} MiB.",
            inflation::MAX_NESTED_BYTES >> 20
        )));
    }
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
