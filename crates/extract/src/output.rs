//! What goes into an extraction, and what comes out.

use serde::{Deserialize, Serialize};

use crate::Note;

/// An outline is for finding one's way, and must not take many times the memory of its text.
pub(crate) const MAX_HEADINGS: usize = 50_000;
pub(crate) const MAX_ANCHORS: usize = 200_000;
/// For a title, a heading's title and an anchor's id.
pub(crate) const MAX_TITLE_BYTES: usize = 600;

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

impl Extracted {
    /// Takes one more than the limit, by which [`Self::bound`] knows that some are missing.
    pub(crate) fn add_heading(&mut self, heading: Heading) {
        if self.headings.len() <= MAX_HEADINGS {
            self.headings.push(heading);
        }
    }

    pub(crate) fn add_anchor(&mut self, id: &str, offset: usize) {
        if self.anchors.len() <= MAX_ANCHORS && (1..=MAX_TITLE_BYTES).contains(&id.len()) {
            self.anchors.push(Anchor {
                id: id.to_owned(),
                offset,
            });
        }
    }

    /// Keeps all but the text within its limit.
    pub(crate) fn bound(mut self) -> Self {
        if self.headings.len() > MAX_HEADINGS || self.anchors.len() > MAX_ANCHORS {
            let remark =
                "The text is whole, but the outline and the fragments cover only its first part.";
            self.notes.push(Note::Remark(remark.into()));
        }
        self.headings.truncate(MAX_HEADINGS);
        self.anchors.truncate(MAX_ANCHORS);
        let titles = self.headings.iter_mut().map(|heading| &mut heading.title);
        for title in titles.chain(&mut self.title).chain(&mut self.author) {
            if title.len() > MAX_TITLE_BYTES {
                *title = title[..title.floor_char_boundary(MAX_TITLE_BYTES)].to_owned();
            }
        }
        self
    }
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
