//! What a parser is asked, and what it answers.

use fetch_guard_extract::{Extracted, Mode};
use robotxt::Robots;
use serde::{Deserialize, Serialize};

use crate::error::FetchError;

#[derive(Serialize, Deserialize)]
pub(super) enum Job {
    Extract {
        encoding: String,
        max_bytes: usize,
        content_type: Option<String>,
        url: Option<String>,
        mode: Mode,
    },
    Robots {
        encoding: String,
        agent: String,
    },
    /// Try to open a file and a socket.
    SelfTest,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    pub outcome: Result<Answer, FetchError>,
    /// The job was large, so the process holds memory that is better given back.
    pub worn: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Extracted(Extracted),
    Robots(Robots),
    SelfTest { sealed: bool },
}
