//! Tells what a body is. A document's signature beats the server's type, which beats a guess.

use encoding_rs::Encoding;
use memchr::memmem;
use serde::de::IgnoredAny;

use crate::media_type::{MediaType, Syntax};
use crate::{Source, charset, office};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Text(Syntax),
    Pdf,
    Office(office::Format),
    Binary,
}

/// How much of a body is searched for its first tag, and judged by itself for binary bytes.
const HEAD: usize = 4096;

/// Elements that begin web pages, and no common XML vocabulary.
const HTML_OPENERS: [&str; 27] = [
    "!doctype html",
    "html",
    "head",
    "body",
    "meta",
    "link",
    "title",
    "script",
    "style",
    "iframe",
    "main",
    "article",
    "section",
    "header",
    "nav",
    "div",
    "table",
    "center",
    "font",
    "pre",
    "ul",
    "h1",
    "h2",
    "p",
    "a",
    "b",
    "br",
];

pub(crate) fn of(source: Source<'_>, declared: &MediaType) -> Kind {
    if is_pdf(source.bytes, declared) {
        Kind::Pdf
    } else if let Some(format) = office::Format::of(source.bytes, declared) {
        Kind::Office(format)
    } else if is_binary(source.bytes, declared) {
        Kind::Binary
    } else {
        Kind::Text(syntax(source, declared))
    }
}

/// Viewers accept a kilobyte of junk before the signature. Text may well mention it, though.
fn is_pdf(bytes: &[u8], declared: &MediaType) -> bool {
    let head = &bytes[..bytes.len().min(1024)];
    let tail = &bytes[bytes.len().saturating_sub(1024)..];
    memmem::find(head, b"%PDF-").is_some_and(|at| {
        head[..at].trim_ascii().is_empty()
            || declared.essence.ends_with("pdf")
            || (tail.trim_ascii_end().ends_with(b"%%EOF")
                && memmem::find(tail, b"startxref").is_some())
    })
}

fn is_binary(bytes: &[u8], declared: &MediaType) -> bool {
    let head = &bytes[..bytes.len().min(HEAD)];
    if let Some(encoding) = charset::utf16(bytes, declared) {
        let (text, _) = encoding.decode_with_bom_removal(head);
        let broken = text.matches(['\0', '\u{fffd}']).count();
        return broken > 1 && broken * 100 > head.len();
    }
    // Compressed data has one such byte in fifteen. A stray one doesn't spoil a text.
    let tolerated = if declared.is_text() { 3 } else { 0 };
    let is_dense = |bytes: &[u8]| {
        let controls = count_controls(bytes);
        controls > tolerated && controls * 50 > bytes.len()
    };
    if is_dense(head) || is_dense(bytes) {
        return true;
    }
    let has_signature =
        infer::get(head).is_some_and(|found| found.matcher_type() != infer::MatcherType::Text);
    let is_media = !declared.is_text()
        && ["image/", "audio/", "video/", "font/"]
            .iter()
            .any(|prefix| declared.essence.starts_with(prefix));
    // Either sign alone can mislead: "BMW" opens like a bitmap, and TypeScript is served as video.
    match (has_signature, is_media) {
        (true, true) => true,
        (false, false) => false,
        _ if count_controls(head) > 0 => true,
        _ => !declared.is_text() && Encoding::utf8_valid_up_to(bytes) < bytes.len(),
    }
}

/// Counts the control codes that no text uses, unlike tabs, escapes and record separators.
fn count_controls(bytes: &[u8]) -> usize {
    let is_control = |byte: &u8| u8::from(matches!(byte, 0..=6 | 0x10..=0x19));
    // Sums that fit a byte let the compiler use vector instructions.
    bytes
        .chunks(128)
        .map(|chunk| usize::from(chunk.iter().map(is_control).sum::<u8>()))
        .sum()
}

fn syntax(source: Source<'_>, declared: &MediaType) -> Syntax {
    let bytes = source.bytes;
    let encoding = charset::utf16(bytes, declared).unwrap_or(encoding_rs::UTF_8);
    let (head, _) = encoding.decode_with_bom_removal(&bytes[..bytes.len().min(HEAD)]);
    let head = head.trim_start().to_ascii_lowercase();
    let opens_with = |names: &[&str]| names.iter().any(|name| first_tag_is(&head, name));
    let is_page = opens_with(&HTML_OPENERS[..2]);
    let is_xml = head.starts_with("<?xml");

    match declared.essence.as_str() {
        // Scripts send `text/html` unless told otherwise, whatever they print.
        "text/html" if opens_with(&["rss", "feed", "rdf:rdf", "urlset"]) => Syntax::Plain,
        "text/html" if head.starts_with(['{', '[']) && is_json(bytes) => Syntax::Plain,
        "text/html" => Syntax::Html,
        "application/xhtml+xml" => Syntax::Xhtml,
        "text/markdown" | "text/x-markdown" => Syntax::Markdown,
        _ if is_page && (declared.is_xml() || (is_xml && !declared.is_text())) => Syntax::Xhtml,
        _ if declared.is_text() => Syntax::Plain,
        _ if !declared.is_generic() && !is_page => Syntax::Plain,
        _ => match extension(source.url).as_deref() {
            _ if is_page => Syntax::Html,
            Some("md" | "markdown") => Syntax::Markdown,
            Some("html" | "htm") => Syntax::Html,
            Some("txt" | "xml" | "vue" | "svelte") => Syntax::Plain,
            _ if !is_xml && opens_with(&HTML_OPENERS) => Syntax::Html,
            _ => Syntax::Plain,
        },
    }
}

fn first_tag_is(mut markup: &str, name: &str) -> bool {
    while let Some(close) = [("<!--", "-->"), ("<?", ">")]
        .iter()
        .find_map(|(open, close)| markup.starts_with(open).then_some(close))
    {
        markup = markup.split_once(close).unwrap_or_default().1.trim_start();
    }
    markup
        .strip_prefix('<')
        .and_then(|tag| tag.strip_prefix(name))
        .is_some_and(|rest| rest.starts_with(['>', '/', ' ', '\t', '\r', '\n']))
}

fn is_json(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    serde_json::from_slice::<IgnoredAny>(bytes).is_ok()
}

fn extension(url: Option<&str>) -> Option<String> {
    let url = url::Url::parse(url?).ok()?;
    Some(url.path().rsplit_once('.')?.1.to_ascii_lowercase())
}

/// Says what a body without text is.
pub(crate) fn describe(bytes: &[u8], declared: &MediaType) -> String {
    use infer::MatcherType::{App, Archive};

    let found = infer::get(bytes).filter(|found| found.matcher_type() != infer::MatcherType::Text);
    let media_type = match found {
        Some(found) => found.mime_type(),
        None if declared.is_generic() || declared.is_text() => "application/octet-stream",
        None => &declared.essence,
    };
    let noun = match (
        media_type.split('/').next(),
        found.map(|f| f.matcher_type()),
    ) {
        (Some("image"), _) => "an image",
        (Some("video"), _) => "a video",
        (Some("audio"), _) => "an audio file",
        (_, Some(Archive)) => "an archive",
        (_, Some(App)) => "a program",
        _ => "a binary file",
    };
    format!(
        "This is {noun} ({media_type}, {} bytes), which cannot be read as text.",
        bytes.len()
    )
}
