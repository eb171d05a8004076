//! A text that can be addressed by code point.

use fetch_guard_extract::{Extracted, Heading};

use super::paginate::{Page, paginate};

/// A byte offset is kept for every this many code points, so no page costs more than the first.
pub(super) const STRIDE: usize = 1024;
const MAX_TITLE_CHARACTERS: usize = 120;

/// An extracted text that can be addressed by code point.
pub struct Document {
    extracted: Extracted,
    checkpoints: Vec<usize>,
    length: usize,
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
        let labels: usize = labels.chain(title).map(|label| label.len() + 64).sum();
        text.capacity() + 8 * self.checkpoints.capacity() + labels + 512 * (1 + notes.len())
    }

    pub(super) fn page(&self, start_index: usize, max_length: usize) -> Page<'_> {
        let skipped = start_index / STRIDE * STRIDE;
        let rest = self
            .checkpoints
            .get(start_index / STRIDE)
            .map_or("", |&offset| &self.extracted.text[offset..]);
        let page = paginate(rest, start_index - skipped, max_length);
        Page {
            next_index: page.next_index.map(|next| skipped + next),
            ..page
        }
    }

    /// The code point that starts at byte `offset`.
    pub(super) fn index_of(&self, offset: usize) -> usize {
        let checkpoint = self.checkpoints.partition_point(|&start| start <= offset) - 1;
        checkpoint * STRIDE
            + self.extracted.text[self.checkpoints[checkpoint]..offset]
                .chars()
                .count()
    }

    pub(super) fn index_of_fragment(&self, fragment: &str) -> Option<usize> {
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
pub(super) fn label(heading: &Heading) -> String {
    let words = paginate(&heading.title, 0, 8 * MAX_TITLE_CHARACTERS)
        .content
        .split(|character: char| character.is_whitespace() || character.is_control());
    let line = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    let page = paginate(&line, 0, MAX_TITLE_CHARACTERS);
    page.content.replace('<', "\\<") + if page.next_index.is_some() { "…" } else { "" }
}
