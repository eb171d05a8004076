//! The passages that best match some words.

use super::document::{Document, label};
use super::paginate::paginate;
use super::part::Part;
use super::passages::Passage;
use super::rank::{Query, rank};
use super::tables::table_head;

const MAX_PASSAGES: usize = 8;
/// A passage far worse than the best is not worth its tokens.
const WORST_SHARE_OF_BEST: f32 = 0.3;

struct Hit<'a> {
    score: f32,
    passage: Passage,
    document: &'a Document,
    is_left_out: bool,
}

/// Returns the best passages first, each under its heading and its `start_index`.
pub(super) fn find(
    main: &Document,
    whole: Option<&Document>,
    words: &str,
    max_length: usize,
    is_stopped: &dyn Fn() -> bool,
) -> Part {
    let query = Query::new(words);
    let hits = |document, is_left_out| {
        let ranked = rank(Document::extracted(document), &query, is_stopped).into_iter();
        ranked.map(move |(score, passage)| Hit {
            score,
            passage,
            document,
            is_left_out,
        })
    };
    let is_new = |hit: &Hit| {
        let mut lines = hit.text().lines();
        !is_stopped()
            && lines.any(|line| {
                query.occurs_in(line)
                    && !main
                        .extracted()
                        .text
                        .contains(line.trim_matches(['#', '>', ' ']))
            })
    };
    let left_out = whole
        .into_iter()
        .flat_map(|whole| hits(whole, true).take(2 * MAX_PASSAGES))
        .filter(is_new);
    let mut hits: Vec<_> = hits(main, false)
        .take(MAX_PASSAGES)
        .chain(left_out)
        .collect();
    hits.sort_by(|first, second| second.score.total_cmp(&first.score));
    let worst = hits
        .first()
        .map_or(0.0, |best| best.score * WORST_SHARE_OF_BEST);

    let (mut part, mut room) = (Part::default(), max_length);
    for hit in hits
        .iter()
        .take(MAX_PASSAGES)
        .take_while(|hit| hit.score >= worst)
    {
        let start = hit.document.index_of(hit.passage.range.start);
        let entry = hit.entry(start);
        let length = entry.chars().count();
        if length <= room || part.content.is_empty() {
            part.content += &entry;
            room = room.saturating_sub(length);
            let offsets = if hit.is_left_out {
                &mut part.offsets_in_whole
            } else {
                &mut part.offsets
            };
            // A reader may start anywhere in the passage, or go on from its end.
            offsets.push(start..=hit.document.index_of(hit.passage.range.end));
        }
    }
    if part.content.is_empty() {
        part.content = "No passage matches. Try other words, outline, or full_page.".into();
    }
    part.content = paginate(part.content.trim_end(), 0, max_length)
        .content
        .into();
    part
}

impl Hit<'_> {
    fn text(&self) -> &str {
        &self.document.extracted().text[self.passage.range.clone()]
    }

    fn entry(&self, start: usize) -> String {
        let extracted = self.document.extracted();
        let heading = self.passage.heading.map_or_else(
            || "Top".into(),
            |position| label(&extracted.headings[position]),
        );
        let mode = if self.is_left_out {
            "with full_page, "
        } else {
            ""
        };
        let head = table_head(&extracted.text, self.passage.range.start);
        format!(
            "## {heading} ({mode}start_index {start})\n{head}{}\n\n",
            self.text()
        )
    }
}
