//! The parts of a `Content-Type` header.

use encoding_rs::Encoding;

/// The kinds of text that are converted in different ways.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Syntax {
    Html,
    Xhtml,
    Markdown,
    Plain,
}

/// What the server says a body is.
#[derive(Debug, Default)]
pub(crate) struct MediaType {
    /// `type/subtype` in lower case. Empty when the header is missing or malformed.
    pub essence: String,
    pub charset: Option<&'static Encoding>,
}

/// RFC 6838 allows 127 characters on each side of the slash.
const MAX_ESSENCE: usize = 255;

impl MediaType {
    pub fn parse(header: Option<&str>) -> Self {
        // A repeated header arrives joined by commas.
        let mut parts = header.unwrap_or_default().split([';', ',']);
        let essence = parts.next().unwrap_or_default().trim();
        let charset = parts
            .filter_map(|parameter| parameter.split_once('='))
            .filter(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))
            .find_map(|(_, label)| {
                Encoding::for_label(label.trim().trim_matches(['"', '\'']).as_bytes())
            });
        let well_formed = essence.len() <= MAX_ESSENCE
            && essence
                .split_once('/')
                .is_some_and(|(kind, subtype)| is_token(kind) && is_token(subtype));
        Self {
            essence: if well_formed {
                essence.to_ascii_lowercase()
            } else {
                String::new()
            },
            charset,
        }
    }

    /// Whether the type says nothing about the format.
    pub fn is_generic(&self) -> bool {
        matches!(
            self.essence.as_str(),
            "" | "application/octet-stream"
                | "application/binary"
                | "application/download"
                | "application/force-download"
                | "application/unknown"
                | "application/x-download"
                | "binary/octet-stream"
                | "unknown/unknown"
        )
    }

    pub fn is_xml(&self) -> bool {
        self.essence.ends_with("/xml") || self.essence.ends_with("+xml")
    }

    /// Whether the type promises characters.
    pub fn is_text(&self) -> bool {
        self.essence.starts_with("text/")
            || self.is_xml()
            || ["json", "javascript", "yaml", "toml"]
                .iter()
                .any(|format| self.essence.ends_with(format))
    }
}

fn is_token(name: &str) -> bool {
    !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-+._".contains(&byte))
}
