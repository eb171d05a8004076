//! Ranks passages against some words, by BM25 with credit for headings and for words in order.

use std::collections::HashMap;

use super::passages::{Passage, passages};
use super::terms::for_each_term;
use super::{Document, View, label, paginate};

const MOST_PASSAGES: usize = 8;
const MOST_TERMS: usize = 64;
/// A passage far worse than the best is not worth its tokens.
const WORST_SHARE_OF_BEST: f32 = 0.3;

const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.5;
const HEADING_WEIGHT: f32 = 0.5;
const ORDER_WEIGHT: f32 = 0.5;

/// Returns the best passages first, each under its heading and its `start_index`.
pub(super) fn find(document: &Document, words: &str, max_length: usize) -> View {
    let extracted = &document.extracted;
    let passages = passages(extracted);
    let ranked = rank(document, &passages, &Query::new(words));
    let worst = ranked
        .first()
        .map_or(0.0, |(best, _)| best * WORST_SHARE_OF_BEST);

    let mut content = String::new();
    let mut room = max_length;
    for (_, passage) in ranked
        .iter()
        .take(MOST_PASSAGES)
        .take_while(|(score, _)| *score >= worst)
    {
        let heading = passage.heading.map_or_else(
            || "Top".into(),
            |position| label(&extracted.headings[position]),
        );
        let start = document.index_of(passage.range.start);
        let entry = format!(
            "## {heading} (start_index {start})\n{}\n\n",
            &extracted.text[passage.range.clone()]
        );
        let length = entry.chars().count();
        if length <= room || content.is_empty() {
            content += &entry;
            room = room.saturating_sub(length);
        }
    }
    if content.is_empty() {
        content = "No passage matches. Try other words, outline, or full_page.".into();
    }
    View {
        content: paginate(content.trim_end(), 0, max_length).content.into(),
        ..View::default()
    }
}

struct Query {
    /// Each distinct term, with its number.
    terms: HashMap<String, usize>,
    /// The numbers of terms that stand side by side.
    pairs: Vec<(usize, usize)>,
}

/// What one piece of text holds of a query.
#[derive(Default)]
struct Matches {
    /// Each term's number and count.
    counts: Vec<(usize, f32)>,
    pairs: Vec<(usize, usize)>,
    length: f32,
}

impl Query {
    fn new(words: &str) -> Self {
        let (mut terms, mut sequence) = (HashMap::new(), Vec::new());
        for_each_term(words, |term| {
            if sequence.len() < MOST_TERMS {
                let next = terms.len();
                sequence.push(*terms.entry(term.to_owned()).or_insert(next));
            }
        });
        Self {
            terms,
            pairs: sequence.windows(2).map(|pair| (pair[0], pair[1])).collect(),
        }
    }

    fn matches(&self, text: &str) -> Matches {
        let (mut matches, mut previous) = (Matches::default(), None);
        for_each_term(text, |term| {
            matches.length += 1.0;
            let number = self.terms.get(term).copied();
            if let Some(number) = number {
                match matches
                    .counts
                    .iter_mut()
                    .find(|(counted, _)| *counted == number)
                {
                    Some((_, count)) => *count += 1.0,
                    None => matches.counts.push((number, 1.0)),
                }
            }
            let pair = std::mem::replace(&mut previous, number).zip(number);
            matches.pairs.extend(
                pair.filter(|pair| self.pairs.contains(pair) && !matches.pairs.contains(pair)),
            );
        });
        matches
    }
}

/// The passages that match at all, best first.
fn rank<'a>(
    document: &Document,
    passages: &'a [Passage],
    query: &Query,
) -> Vec<(f32, &'a Passage)> {
    let extracted = &document.extracted;
    let in_passages: Vec<_> = passages
        .iter()
        .map(|passage| query.matches(&extracted.text[passage.range.clone()]))
        .collect();
    let in_headings: Vec<_> = extracted
        .headings
        .iter()
        .map(|heading| query.matches(&heading.title))
        .collect();

    let total = passages.len() as f32;
    let mean_length = in_passages
        .iter()
        .map(|matches| matches.length)
        .sum::<f32>()
        / total;
    let mut spread = vec![0.0_f32; query.terms.len()];
    in_passages
        .iter()
        .flat_map(|matches| &matches.counts)
        .for_each(|&(term, _)| spread[term] += 1.0);
    let rarity: Vec<f32> = spread
        .iter()
        .map(|spread| ((total + 1.0) / (spread + 0.5)).ln())
        .collect();

    let score = |passage: &Passage, matches: &Matches| {
        let damping =
            SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * matches.length / mean_length);
        let in_text: f32 = matches
            .counts
            .iter()
            .map(|&(term, count)| rarity[term] * count * (SATURATION + 1.0) / (count + damping))
            .sum();
        let in_order: f32 = matches
            .pairs
            .iter()
            .map(|&(first, second)| rarity[first] + rarity[second])
            .sum();
        let in_heading: f32 = passage
            .heading
            .iter()
            .flat_map(|&heading| &in_headings[heading].counts)
            .map(|&(term, _)| rarity[term])
            .sum();
        in_text + ORDER_WEIGHT * in_order + HEADING_WEIGHT * in_heading
    };
    let scored = passages
        .iter()
        .zip(&in_passages)
        .map(|(passage, matches)| (score(passage, matches), passage));
    let mut ranked: Vec<_> = scored.filter(|(score, _)| *score > 0.0).collect();
    ranked.sort_by(|(first, _), (second, _)| second.total_cmp(first));
    ranked
}
