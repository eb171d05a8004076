//! What a reader should know about a text, beside the text itself.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::counted;

/// A fact about a conversion. It displays as a short sentence for the caller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    /// Text that no reader can see was removed. Only markup divides it into pieces.
    HiddenText {
        pieces: Option<usize>,
        characters: usize,
    },
    /// Selection left out prose, which [`Mode::FullPage`](crate::Mode::FullPage) keeps. `headings`
    /// are the page's own words: a few, each short and on one line.
    LeftOut {
        characters: usize,
        headings: Vec<String>,
    },
    /// The page shows little until its scripts have run.
    NeedsScripts,
    /// Some bytes are not text in the encoding of this name.
    InvalidBytes { encoding: String },
    /// These many pages of a document hold pictures and no text.
    ScannedPages(usize),
    /// A sentence that is only for reading: no code acts on it.
    Remark(String),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::HiddenText { pieces, characters } => {
                let characters = counted(*characters, "character");
                match pieces.map(|pieces| counted(pieces, "piece")) {
                    Some(pieces) => write!(f, "Removed {pieces} of hidden text ({characters})."),
                    None => write!(f, "Removed {characters} of hidden text."),
                }
            }
            Self::LeftOut {
                characters,
                headings,
            } => {
                let characters = counted(*characters, "character");
                write!(f, "Left out {characters} of prose beside the main content")?;
                for (index, heading) in headings.iter().enumerate() {
                    let lead = if index == 0 { ", under" } else { "," };
                    write!(f, "{lead} \"{heading}\"")?;
                }
                f.write_str(".")
            }
            Self::NeedsScripts => f.write_str(
                "This page needs JavaScript, which was not run. Only what its HTML holds is shown.",
            ),
            Self::InvalidBytes { encoding } => {
                write!(
                    f,
                    "Some bytes are not valid {encoding}, and show as U+FFFD."
                )
            }
            Self::ScannedPages(pages) => {
                let pages = counted(*pages, "page");
                write!(f, "Found only images, and no text, on {pages}.")
            }
            Self::Remark(sentence) => f.write_str(sentence),
        }
    }
}
