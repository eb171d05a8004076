//! Finds the encoding that markup declares, before any of it is decoded.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};
use memchr::{memchr, memmem};

/// The standard's prescan covers this much, and knows no elements. A later `meta` counts only
/// where the parser would see it.
const PRESCAN: usize = 1024;

const RAW_TEXT: [&[u8]; 5] = [b"script", b"style", b"textarea", b"title", b"xmp"];

/// The encoding of the first `meta` element that names a known one.
pub(super) fn meta(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(PRESCAN)];
    Scanner(head)
        .scan(&[])
        .or_else(|| Scanner(bytes).scan(&RAW_TEXT))
}

/// The encoding in `<?xml version="1.0" encoding="..."?>`.
pub(super) fn xml_declaration(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?;
    parameter(&declaration[..memchr(b'>', declaration)?], b"encoding").map(readable_as_ascii)
}

/// A declaration that could be read as ASCII is not in UTF-16.
fn readable_as_ascii(encoding: &'static Encoding) -> &'static Encoding {
    if encoding == UTF_16LE || encoding == UTF_16BE {
        UTF_8
    } else if encoding == X_USER_DEFINED {
        WINDOWS_1252
    } else {
        encoding
    }
}

/// The encoding that follows `name=` in `text`.
fn parameter(text: &[u8], name: &[u8]) -> Option<&'static Encoding> {
    let text = text.to_ascii_lowercase();
    let value = memmem::find_iter(&text, name).find_map(|at| {
        text[at + name.len()..]
            .trim_ascii_start()
            .strip_prefix(b"=")
    })?;
    let label = match value.trim_ascii_start() {
        [quote @ (b'"' | b'\''), rest @ ..] => &rest[..memchr(*quote, rest)?],
        bare => bare
            .split(|&byte| byte == b';' || byte.is_ascii_whitespace())
            .next()?,
    };
    Encoding::for_label(label)
}

/// The bytes not yet scanned. Every method gives `None` at the end of the input.
struct Scanner<'a>(&'a [u8]);

impl<'a> Scanner<'a> {
    fn scan(mut self, raw_text: &[&[u8]]) -> Option<&'static Encoding> {
        loop {
            self.skip_past(b"<")?;
            match self.0 {
                [b'!', b'-', b'-', ..] => self.skip_past(b"-->")?,
                [b'/', letter, ..] | [letter, ..] if letter.is_ascii_alphabetic() => {
                    let (tag, length) = (self.0, self.0.len());
                    self.0 = &self.0[1..];
                    self.take_until(|byte| is_separator(byte) || byte == b'>')?;
                    let name = &tag[..length - self.0.len()];
                    if name.eq_ignore_ascii_case(b"meta") {
                        if let Some(encoding) = self.meta_attributes()? {
                            return Some(readable_as_ascii(encoding));
                        }
                        continue;
                    }
                    while self.attribute()?.is_some() {}
                    if raw_text.iter().any(|raw| name.eq_ignore_ascii_case(raw)) {
                        self.skip_to_end_tag(name)?;
                    }
                }
                [b'!' | b'/' | b'?', ..] => self.skip_past(b">")?,
                _ => {}
            }
        }
    }

    fn meta_attributes(&mut self) -> Option<Option<&'static Encoding>> {
        let (mut charset, mut content, mut pragma) = (None, None, None);
        while let Some((name, value)) = self.attribute()? {
            match name.to_ascii_lowercase().as_slice() {
                b"charset" => charset = charset.or(Some(value)),
                b"content" => content = content.or(Some(value)),
                b"http-equiv" => pragma = pragma.or(Some(value)),
                _ => {}
            }
        }
        Some(match (charset, content, pragma) {
            (Some(label), ..) => Encoding::for_label(label),
            (_, Some(content), Some(pragma)) if pragma.eq_ignore_ascii_case(b"content-type") => {
                parameter(content, b"charset")
            }
            _ => None,
        })
    }

    /// The next name and value, or `Some(None)` at the end of the tag.
    fn attribute(&mut self) -> Option<Option<(&'a [u8], &'a [u8])>> {
        self.take_until(|byte| !is_separator(byte))?;
        if self.0[0] == b'>' {
            return Some(None);
        }
        // A name may begin with an equals sign.
        let start = self.0;
        self.0 = &self.0[1..];
        let rest = self.take_until(|byte| is_separator(byte) || byte == b'=' || byte == b'>')?;
        let name = &start[..=rest.len()];
        self.0 = self.0.trim_ascii_start();
        let Some(after_equals) = self.0.strip_prefix(b"=") else {
            return Some(Some((name, b"")));
        };
        self.0 = after_equals.trim_ascii_start();
        let value = match self.0 {
            [quote @ (b'"' | b'\''), rest @ ..] => {
                let end = memchr(*quote, rest)?;
                self.0 = &rest[end + 1..];
                &rest[..end]
            }
            _ => self.take_until(|byte| byte.is_ascii_whitespace() || byte == b'>')?,
        };
        Some(Some((name, value)))
    }

    fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        let (taken, rest) = self.0.split_at(self.0.iter().position(|&b| stop(b))?);
        self.0 = rest;
        Some(taken)
    }

    fn skip_past(&mut self, needle: &[u8]) -> Option<()> {
        let at =
            memchr::memchr_iter(needle[0], self.0).find(|&at| self.0[at..].starts_with(needle))?;
        self.0 = &self.0[at + needle.len()..];
        Some(())
    }

    fn skip_to_end_tag(&mut self, name: &[u8]) -> Option<()> {
        loop {
            self.skip_past(b"</")?;
            if self.0.get(..name.len())?.eq_ignore_ascii_case(name) {
                return Some(());
            }
        }
    }
}

fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'/'
}
