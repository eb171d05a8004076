//! Views of a text: a page of it, its outline, or the passages that match some words.

mod find;
mod outline;
mod paginate;
mod passages;
mod terms;

use fetch_guard_extract::{Extracted, Heading};

use crate::call::FetchArgs;

pub use paginate::{Page, paginate};

/// A byte offset is kept for every this many code points, so no page costs more than the first.
const STRIDE: usize = 1024;
const MOST_TITLE_CHARACTERS: usize = 120;

/// An extracted text that can be addressed by code point.
pub struct Document {
    extracted: Extracted,
    checkpoints: Vec<usize>,
    length: usize,
}

/// The part of a [`Document`] that a call asked for.
#[derive(Debug, Default)]
pub struct View {
    /// A page of the text, its outline, or passages from it.
    pub content: String,
    /// The `start_index` that continues, if more remains.
    pub next_index: Option<usize>,
    /// Whatever else the reader should know.
    pub notes: Vec<String>,
}

impl Document {
    /// Indexes the text.
    pub fn new(extracted: Extracted) -> Self {
        let text = &extracted.text;
        let next = |&offset: &usize| {
            let page = paginate(&text[offset..], 0, STRIDE);
            page.next_index.map(|_| offset + page.content.len())
        };
        let checkpoints = std::iter::successors(Some(0), next).collect();
        Self {
            checkpoints,
            length: text.chars().count(),
            extracted,
        }
    }

    /// The whole text, with its title and headings.
    pub fn extracted(&self) -> &Extracted {
        &self.extracted
    }

    /// In code points.
    pub fn length(&self) -> usize {
        self.length
    }

    /// About how many bytes it takes.
    pub(crate) fn weight(&self) -> usize {
        let Extracted {
            text,
            headings,
            anchors,
            title,
            notes,
            ..
        } = &self.extracted;
        let labels = headings
            .iter()
            .map(|heading| &heading.title)
            .chain(anchors.iter().map(|anchor| &anchor.id));
        text.len()
            + 8 * self.checkpoints.len()
            + labels
                .chain(title)
                .chain(notes)
                .map(|label| label.len() + 64)
                .sum::<usize>()
    }

    /// Answers `args`. A note says where the URL's `fragment` starts.
    pub fn view(&self, args: &FetchArgs, fragment: Option<&str>) -> View {
        let mut view = match args.words_to_find() {
            Some(words) => find::find(self, words, args.max_length),
            None if args.outline => outline::outline(self, args.start_index, args.max_length),
            None => self.page(args.start_index, args.max_length),
        };
        // They are about the whole text, so later pages need not repeat them.
        if args.start_index == 0 {
            view.notes
                .extend(self.extracted.notes.iter().map(ToString::to_string));
            let start = fragment
                .and_then(|fragment| self.index_of_fragment(fragment))
                .filter(|&start| start > 0);
            view.notes.extend(
                start.map(|start| format!("The URL's fragment starts at start_index {start}.")),
            );
        }
        view
    }

    fn page(&self, start_index: usize, max_length: usize) -> View {
        let Some(&offset) = self.checkpoints.get(start_index / STRIDE) else {
            return View::default();
        };
        let skipped = start_index / STRIDE * STRIDE;
        let page = paginate(
            &self.extracted.text[offset..],
            start_index - skipped,
            max_length,
        );
        View {
            content: page.content.into(),
            next_index: page.next_index.map(|next| skipped + next),
            notes: Vec::new(),
        }
    }

    /// The code point that starts at byte `offset`.
    fn index_of(&self, offset: usize) -> usize {
        let checkpoint = self.checkpoints.partition_point(|&start| start <= offset) - 1;
        checkpoint * STRIDE
            + self.extracted.text[self.checkpoints[checkpoint]..offset]
                .chars()
                .count()
    }

    fn index_of_fragment(&self, fragment: &str) -> Option<usize> {
        let decoded = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
        let anchor = self
            .extracted
            .anchors
            .iter()
            .find(|anchor| anchor.id == fragment || anchor.id == decoded)?;
        Some(self.index_of(anchor.offset))
    }
}

/// A heading's title as one short line that cannot pass for markup or for a notice.
fn label(heading: &Heading) -> String {
    let words = heading
        .title
        .split(|character: char| character.is_whitespace() || character.is_control());
    let line = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let page = paginate(&line, 0, MOST_TITLE_CHARACTERS);
    page.content.replace('<', "\\<") + if page.next_index.is_some() { "…" } else { "" }
}

#[cfg(test)]
mod tests;
