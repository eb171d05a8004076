//! A file that a DOCX holds whole, for Word to import when it opens the document.

use crate::media_type::Syntax;
use crate::office::package::decode;
use crate::office::page::without_title;
use crate::xhtml;

pub(super) enum Chunk {
    Page(String),
    Text(String),
    Rtf(Vec<u8>),
    Docx(Vec<u8>),
}

pub(super) fn read(bytes: Vec<u8>, part: &str) -> Chunk {
    if bytes.starts_with(b"PK\x03\x04") {
        return Chunk::Docx(bytes);
    }
    if bytes.trim_ascii_start().starts_with(b"{\\rtf") {
        return Chunk::Rtf(bytes);
    }
    let archived = archived_page(&bytes);
    let is_archived = archived.is_some();
    let text = archived.unwrap_or_else(|| decode(bytes, Syntax::Html));
    let is_page = text.trim_start().starts_with('<') || part.contains("htm") || is_archived;
    if is_page && !part.ends_with(".txt") {
        Chunk::Page(xhtml::to_html(&without_title(&text)).into_owned())
    } else {
        Chunk::Text(text)
    }
}

/// The page in an MHTML archive.
fn archived_page(bytes: &[u8]) -> Option<String> {
    let archive = mailparse::parse_mail(bytes.trim_ascii_start()).ok()?;
    let page = archive
        .parts()
        .find(|part| part.ctype.mimetype == "text/html")?;
    match page.ctype.params.contains_key("charset") {
        true => page.get_body().ok(),
        false => Some(decode(page.get_body_raw().ok()?, Syntax::Html)),
    }
}
