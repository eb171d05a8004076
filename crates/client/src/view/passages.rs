//! Cuts a text into passages that are short enough to rank and long enough to read.

use std::ops::Range;

use fetch_guard_extract::Extracted;

const MIN_BYTES: usize = 250;
const MAX_BYTES: usize = 900;
const MAX_EXAMPLE: usize = 2500;
const FENCE: &str = "```";

/// Where to cut, from best to worst.
const BREAKS: [&str; 5] = ["\n\n", "\n", ". ", "。", " "];

pub(super) struct Passage {
    /// In bytes.
    pub range: Range<usize>,
    /// The position of the heading that it stands under.
    pub heading: Option<usize>,
}

/// No passage crosses a heading.
pub(super) fn passages(Extracted { text, headings, .. }: &Extracted) -> Vec<Passage> {
    let starts = std::iter::once((None, 0)).chain(
        headings
            .iter()
            .enumerate()
            .map(|(position, heading)| (Some(position), heading.offset)),
    );
    let ends = headings
        .iter()
        .map(|heading| heading.offset)
        .chain([text.len()]);
    let mut passages = Vec::new();
    for ((heading, mut start), end) in starts.zip(ends) {
        while start < end {
            let piece = &text[start..start + first_cut(&text[start..end])];
            // Indentation stays, since it may be that of code.
            let trimmed = piece.trim_start_matches(['\n', '\r']);
            let first = start + piece.len() - trimmed.len();
            if !trimmed.trim_end().is_empty() {
                passages.push(Passage {
                    range: first..first + trimmed.trim_end().len(),
                    heading,
                });
            }
            start += piece.len();
        }
    }
    passages
}

fn first_cut(section: &str) -> usize {
    if section.len() <= MAX_BYTES {
        return section.len();
    }
    let (from, to) = (
        section.ceil_char_boundary(MIN_BYTES),
        section.floor_char_boundary(MAX_BYTES),
    );
    let after_last = |mark: &&str| Some(from + section[from..to].rfind(mark)? + mark.len());
    let cut = BREAKS.iter().find_map(after_last).unwrap_or(to);
    // An example is of little use cut in two, or without the sentence that leads to it.
    let (before, after) = (
        &section[..cut],
        &section[cut..section.floor_char_boundary(cut + MAX_EXAMPLE)],
    );
    let fences_to_pass = match before.matches(FENCE).count() % 2 {
        1 => 1,
        _ if before.trim_end().ends_with(':') && after.starts_with(FENCE) => 2,
        _ => return cut,
    };
    let closing = after.match_indices(FENCE).nth(fences_to_pass - 1);
    closing.map_or(cut, |(position, _)| cut + position + FENCE.len())
}
