//! A view, with all that the client must know of it.

use std::fmt;
use std::ops::RangeInclusive;

use fetch_guard_extract::Note;
use url::Url;

#[derive(Default)]
pub(crate) struct Part {
    pub content: String,
    pub next_index: Option<usize>,
    pub notices: Vec<Notice>,
    /// The start indexes that it gives its reader, in this text and in the whole page's.
    pub offsets: Vec<RangeInclusive<usize>>,
    pub offsets_in_whole: Vec<RangeInclusive<usize>>,
}

/// Something that the reader should know. It displays as a sentence.
#[derive(Clone)]
pub(crate) enum Notice {
    Conversion(Note),
    FragmentAt(usize),
    HeadingsLeftOut(usize),
    OutlineContinues,
    FetchedAfresh,
    UnprovenEnd,
    NextPage(Url),
    RateSpent(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conversion(note @ Note::LeftOut { .. }) => write!(f, "{note} find searches it too, and full_page shows it."),
            Self::Conversion(note) => note.fmt(f),
            Self::FragmentAt(start) => write!(f, "The URL's fragment starts at start_index {start}."),
            Self::HeadingsLeftOut(count) => write!(f, "{count} deeper headings did not fit; a larger max_length shows them."),
            Self::OutlineContinues => f.write_str("The outline continues: keep outline set when you call with that start_index."),
            Self::FetchedAfresh => f.write_str(
                "No copy that gave this start_index was held, so the page was fetched afresh; offsets from an earlier read may have moved.",
            ),
            Self::UnprovenEnd => f.write_str("The site hung up without marking the end of the body, so the text may be cut short."),
            Self::NextPage(url) => write!(f, "The site names a next page: {url}"),
            Self::RateSpent(limits) => write!(f, "The site's rate limit is spent: {limits}"),
        }
    }
}
