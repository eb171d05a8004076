//! Everything but the conversion of HTML: types, encodings, PDFs and office files.

mod charsets;
mod fixtures;
mod limits;
mod office;
mod pdf_files;
mod pdf_layout;
mod types;

use fetch_guard_extract::{ExtractError, Extracted, Mode, Source, extract};

fn served(bytes: &[u8], content_type: Option<&str>, mode: Mode) -> Result<Extracted, ExtractError> {
    extract(
        Source {
            bytes,
            content_type,
            url: None,
        },
        mode,
    )
}

/// Converts a body that came without a type.
fn read(bytes: &[u8]) -> Extracted {
    served(bytes, None, Mode::Main).unwrap()
}

fn refusal(bytes: &[u8]) -> ExtractError {
    served(bytes, None, Mode::Main).unwrap_err()
}

/// Each heading's level and title, and the line that it points to.
fn outline(extracted: &Extracted) -> Vec<(u8, &str, &str)> {
    let line = |offset| extracted.text[offset..].lines().next().unwrap();
    let headings = extracted.headings.iter();
    headings
        .map(|heading| (heading.level, heading.title.as_str(), line(heading.offset)))
        .collect()
}

fn notes(extracted: &fetch_guard_extract::Extracted) -> Vec<String> {
    extracted.notes.iter().map(ToString::to_string).collect()
}
