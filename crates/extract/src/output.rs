//! What goes into an extraction, and what comes out.

use serde::{Deserialize, Serialize};

use crate::Note;

/// Bytes to convert, and what is known about them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source<'a> {
    pub bytes: &'a [u8],
    /// The `Content-Type` header, parameters included.
    pub content_type: Option<&'a str>,
    /// Where the bytes came from. Relative links resolve against it.
    pub url: Option<&'a str>,
}

/// How much of a page to convert.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    /// The main content, without menus and other clutter.
    #[default]
    Main,
    /// Everything that a reader can see.
    FullPage,
    /// Text as served: decoded, and otherwise untouched.
    Raw,
}

/// The way that a body becomes text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extraction {
    /// HTML converted to Markdown, or Markdown as served.
    #[default]
    Markdown,
    /// Other text, intact.
    PlainText,
    /// A PDF, office file or e-book, as Markdown.
    Document,
    /// Any text, intact, because the caller asked for that.
    Raw,
}

/// The text of a page or document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extracted {
    pub extraction: Extraction,
    pub title: Option<String>,
    /// The first author, or several joined by `, `, where the page or file says so.
    pub author: Option<String>,
    /// When it was first published, in ISO 8601: a date, or a date and time.
    pub published: Option<String>,
    /// A BCP 47 tag, such as `de` or `zh-CN`.
    pub language: Option<String>,
    /// The absolute URL that the page promptly forwards its reader to, by a `meta` refresh.
    pub refresh: Option<String>,
    pub text: String,
    /// Headings, or a PDF's bookmarks or pages, in the order of the text.
    pub headings: Vec<Heading>,
    /// The places that a URL's fragment can name, in the order of the text.
    pub anchors: Vec<Anchor>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// 1 is the outermost.
    pub level: u8,
    pub title: String,
    /// In bytes from the start of the text.
    pub offset: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// The fragment, without `#` and not percent-encoded.
    pub id: String,
    /// In bytes from the start of the text.
    pub offset: usize,
}

/// Why there is no text. Each message is a sentence for the caller.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum ExtractError {
    /// An image, archive or other type that holds no text that we read.
    #[error("{0}")]
    Unsupported(String),
    /// A document that needs a password.
    #[error("{0}")]
    PasswordLocked(String),
    /// A document without a text layer, such as a scan.
    #[error("{0}")]
    NoText(String),
    /// A damaged document, or one past a limit.
    #[error("{0}")]
    Failed(String),
}
