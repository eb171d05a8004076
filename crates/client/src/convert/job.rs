//! What a parser is asked, and what it answers.

use fetch_guard_extract::{Extracted, Mode};
use robotxt::Robots;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    Convert(Conversion),
    Robots {
        encoding: String,
        agent: String,
    },
    /// Try to open a file and a socket.
    SelfTest,
}

/// All that is known of a body but its bytes.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Conversion {
    /// The `Content-Encoding`.
    pub encoding: String,
    /// A bound on what that expands to.
    pub max_bytes: usize,
    /// Only the start of the body came, so a stream that ends early is no fault.
    pub is_partial: bool,
    pub content_type: Option<String>,
    pub url: Option<String>,
    pub mode: Mode,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Converted(Box<Extracted>),
    Robots(Robots),
    SelfTest { sealed: bool },
}
