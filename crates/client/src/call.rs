//! What a caller asks for, and what comes back.

use std::fmt;

use fetch_guard_egress::{Caller, Restrictions};
use fetch_guard_extract::{Extraction, Mode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The arguments of the `fetch` tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FetchArgs {
    /// An http or https URL.
    pub url: String,
    /// The most code points to return.
    pub max_length: usize,
    /// The code point to start at. One that an earlier call gave continues that call's copy.
    pub start_index: usize,
    /// Return text as served, without converting HTML.
    pub raw: bool,
    /// Return the passages that best match these words, in place of a page.
    pub find: Option<String>,
    /// Return the headings from `start_index` on, in place of a page.
    pub outline: bool,
    /// Convert the whole page, not just its main content.
    pub full_page: bool,
}

impl FetchArgs {
    /// The first 5,000 characters of `url`.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            max_length: 5000,
            start_index: 0,
            raw: false,
            find: None,
            outline: false,
            full_page: false,
        }
    }

    /// How much of the page these arguments convert.
    pub fn mode(&self) -> Mode {
        match self {
            Self { raw: true, .. } => Mode::Raw,
            Self {
                full_page: true, ..
            } => Mode::FullPage,
            _ => Mode::Main,
        }
    }

    pub(crate) fn wanted(&self) -> Wanted<'_> {
        // Some models fill in every optional argument, so blank words are no words.
        match self
            .find
            .as_deref()
            .filter(|words| !words.trim().is_empty())
        {
            Some(words) => Wanted::Passages(words),
            None if self.outline => Wanted::Outline,
            None => Wanted::Page,
        }
    }
}

/// The kind of view that a call asks for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted<'a> {
    Page,
    Outline,
    Passages(&'a str),
}

/// [`FetchArgs`], and what a front end knows that the model does not choose.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// What to fetch.
    pub args: FetchArgs,
    /// A person chose the URL: send [`UA_USER`](fetch_guard_egress::UA_USER) and skip robots.txt.
    pub user_initiated: bool,
    /// Applied on top of the client's.
    pub restrictions: Restrictions,
    /// Who asks. Callers share no snapshots, and the audit log names them.
    #[serde(skip)]
    pub caller: Caller,
}

impl From<FetchArgs> for Call {
    fn from(args: FetchArgs) -> Self {
        Self {
            args,
            user_initiated: false,
            restrictions: Restrictions::default(),
            caller: Caller::Local,
        }
    }
}

/// What stands behind the address check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Enforcement {
    /// The kernel refuses denied addresses, whatever this process does.
    Kernel,
    /// Connections go through a proxy, so the kernel cannot see where they end.
    UpstreamProxy,
    /// Only this process's own check.
    Userspace,
}

impl fmt::Display for Enforcement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// One page of text. Every index and length counts Unicode code points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FetchOutput {
    /// The requested URL, normalised and without credentials.
    pub url: String,
    /// The URL after redirects.
    pub final_url: String,
    /// The HTTP status.
    pub status: u16,
    /// The `Content-Type` header.
    pub content_type: Option<String>,
    /// How the body became text: `markdown`, `plain_text`, `document` or `raw`.
    #[schemars(with = "String")]
    pub extraction: Extraction,
    /// The title of the page or document.
    pub title: Option<String>,
    /// Its author, where it says so.
    pub author: Option<String>,
    /// When it was first published, in ISO 8601, where it says so.
    pub published: Option<String>,
    /// Its language, as a BCP 47 tag, where it says so.
    pub language: Option<String>,
    /// When this copy was downloaded, in ISO 8601.
    #[serde(default)]
    pub fetched_at: String,
    /// The page of text, or what `find` or `outline` gave.
    pub content: String,
    /// Where `content` starts.
    pub start_index: usize,
    /// The `start_index` that continues, if more remains.
    pub next_index: Option<usize>,
    /// The length of the whole text.
    pub total_length: usize,
    /// Whether more remains.
    pub truncated: bool,
    /// What stood behind the address check.
    pub enforcement: Enforcement,
    /// Whatever else the reader should know.
    pub notes: Vec<String>,
}
