//! Reads the values in a PDF's dictionaries.

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{self, Dict, Object};

pub(super) fn catalog(pdf: &Pdf) -> Option<Dict<'_>> {
    pdf.xref().get(pdf.xref().root_id())
}

/// Decodes a title or the like, which is in UTF-16, UTF-8 or PDF's own encoding.
pub(super) fn decode(bytes: &[u8]) -> Option<String> {
    let decode = |bytes: &[u8]| {
        pdf_extract::decode_text_string(&pdf_extract::Object::string_literal(bytes)).ok()
    };
    match bytes {
        [0xfe, 0xff, ..] => decode(bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => Some(String::from_utf8_lossy(rest).into_owned()),
        // The library's table for PDF's own encoding drops tabs and line breaks.
        _ => {
            let lines = bytes.split(|byte| matches!(byte, b'\t' | b'\n' | b'\r'));
            Some(lines.map(decode).collect::<Option<Vec<_>>>()?.join("\n"))
        }
    }
}

pub(super) fn text(dict: &Dict<'_>, key: &str) -> Option<String> {
    decode(dict.get::<object::String<'_>>(key)?.as_bytes())
}

/// The items of an entry that holds either one object or an array of them.
pub(super) fn items<'a>(dict: &Dict<'a>, key: &str) -> Vec<Object<'a>> {
    match dict.get::<Object<'_>>(key) {
        Some(Object::Array(array)) => array.filter_iter().collect(),
        one => Vec::from_iter(one),
    }
}
