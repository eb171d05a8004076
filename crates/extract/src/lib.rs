//! Turns web pages and documents into text. Nothing here opens a socket or a file.
//!
//! ```
//! use fetch_guard_extract::{Mode, Source, extract};
//!
//! let source = Source {
//!     bytes: b"<h1>Tides</h1><p>High water is at noon.",
//!     content_type: Some("text/html"),
//!     url: None,
//! };
//! let page = extract(source, Mode::Main)?;
//! assert!(page.text.contains("# Tides"));
//! # Ok::<(), fetch_guard_extract::ExtractError>(())
//! ```

mod charset;
mod document;
mod exponent;
mod html;
mod kind;
mod markdown;
mod media_type;
mod note;
mod numerals;
mod office;
mod output;
mod pdf;
mod plain;
mod refresh;
mod symbols;
mod threads;
pub mod wire;
mod xhtml;

use std::panic::{AssertUnwindSafe, catch_unwind};

#[doc(hidden)]
pub use html::training;
use kind::Kind;
use media_type::{MediaType, Syntax};
pub use note::Note;
pub use output::{Anchor, ExtractError, Extracted, Extraction, Heading, Mode, Source};
pub use refresh::refresh_target;
pub use threads::start_helper_threads;

/// The extraction that a body gets, or `None` when it holds no text that we read.
pub fn extraction_for(source: Source<'_>, mode: Mode) -> Option<Extraction> {
    match kind::of(source, &MediaType::parse(source.content_type)) {
        Kind::Text(syntax) => Some(text_extraction(syntax, mode)),
        Kind::Pdf | Kind::Office(_) => Some(Extraction::Document),
        Kind::Binary => None,
    }
}

/// The Encoding Standard's name for the encoding that a body is read in, if it is text.
pub fn charset_for(source: Source<'_>) -> Option<&'static str> {
    let declared = MediaType::parse(source.content_type);
    match kind::of(source, &declared) {
        Kind::Text(syntax) => Some(charset::pick(source.bytes, &declared, syntax).name()),
        _ => None,
    }
}

/// Converts a body to text.
pub fn extract(source: Source<'_>, mode: Mode) -> Result<Extracted, ExtractError> {
    let declared = MediaType::parse(source.content_type);
    let converted = match kind::of(source, &declared) {
        Kind::Text(syntax) => Ok(convert_text(source, &declared, syntax, mode)),
        Kind::Pdf => pdf::convert(source.bytes, mode),
        Kind::Office(format) => office::convert(source.bytes, format),
        Kind::Binary => Err(ExtractError::Unsupported(kind::describe(
            source.bytes,
            &declared,
        ))),
    };
    converted.map(Extracted::bound)
}

fn text_extraction(syntax: Syntax, mode: Mode) -> Extraction {
    match (syntax, mode) {
        (_, Mode::Raw) => Extraction::Raw,
        (Syntax::Plain, _) => Extraction::PlainText,
        _ => Extraction::Markdown,
    }
}

fn convert_text(source: Source<'_>, declared: &MediaType, syntax: Syntax, mode: Mode) -> Extracted {
    let encoding = charset::pick(source.bytes, declared, syntax);
    let (text, malformed) = encoding.decode_with_bom_removal(source.bytes);
    let mut extracted = match (syntax, mode) {
        (_, Mode::Raw) => Extracted {
            text: text.into_owned(),
            ..Extracted::default()
        },
        (Syntax::Plain, _) => plain::convert(text, declared, source.url),
        (Syntax::Html, _) => html::convert(&text, source.url, mode),
        (Syntax::Xhtml, _) => html::convert(&xhtml::to_html(&text), source.url, mode),
        (Syntax::Markdown, _) => html::clean_markdown(&text),
    };
    extracted.extraction = text_extraction(syntax, mode);
    if malformed && extracted.text.contains(char::REPLACEMENT_CHARACTER) {
        extracted.notes.push(Note::InvalidBytes {
            encoding: encoding.name().into(),
        });
    }
    extracted
}

/// Runs a library that panics on some damaged files.
fn attempt<T>(read: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(read)).ok().flatten()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
