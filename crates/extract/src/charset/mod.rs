//! Picks a text's encoding in the HTML standard's order: byte order mark, header, the document's
//! own declaration, then a guess.

mod prescan;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::media_type::{MediaType, Syntax};

/// How much legacy text the detector sees, from the first byte that isn't ASCII.
const SAMPLE: usize = 32 << 10;

pub(crate) fn pick(bytes: &[u8], declared: &MediaType, syntax: Syntax) -> &'static Encoding {
    Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or(declared.charset)
        .or_else(|| utf16(bytes, declared))
        .or_else(|| match syntax {
            Syntax::Html => prescan::meta(bytes).or_else(|| prescan::xml_declaration(bytes)),
            Syntax::Xhtml => prescan::xml_declaration(bytes).or_else(|| prescan::meta(bytes)),
            Syntax::Plain | Syntax::Markdown => prescan::xml_declaration(bytes),
        })
        .unwrap_or_else(|| guess(bytes))
}

/// The encoding of a body in UTF-16, whose zero bytes are no sign of binary data.
pub(crate) fn utf16(bytes: &[u8], declared: &MediaType) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or(declared.charset)
        .or(match bytes {
            [b'<', 0, _, 0, _, 0, ..] => Some(UTF_16LE),
            [0, b'<', 0, _, 0, _, ..] => Some(UTF_16BE),
            _ => None,
        })
        .filter(|encoding| [UTF_16LE, UTF_16BE].contains(encoding))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let ascii = Encoding::ascii_valid_up_to(bytes);
    if ascii == bytes.len() {
        return WINDOWS_1252;
    }
    if is_mostly_utf8(&bytes[ascii..]) {
        return UTF_8;
    }
    let end = bytes.len().min(ascii + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Deny)
}

/// A snippet cut in the middle of a character shouldn't garble the rest of a page. Legacy text
/// forms valid sequences only by chance, far less often than invalid ones.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return true;
    }
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid > 3 * invalid
}
