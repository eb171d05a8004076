//! Ranks passages against some words, by BM25 with credit for headings and for words in order.

use std::collections::HashMap;

use fetch_guard_extract::Extracted;

use super::passages::{Passage, passages};
use super::terms::for_each_term;

const MAX_TERMS: usize = 64;
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.5;
const HEADING_WEIGHT: f32 = 0.5;
const ORDER_WEIGHT: f32 = 0.5;

pub(super) struct Query {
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
    pub fn new(words: &str) -> Self {
        let (mut terms, mut sequence) = (HashMap::new(), Vec::new());
        for_each_term(words, |term| {
            if sequence.len() < MAX_TERMS {
                let next = terms.len();
                sequence.push(*terms.entry(term.to_owned()).or_insert(next));
            }
        });
        Self {
            terms,
            pairs: sequence.windows(2).map(|pair| (pair[0], pair[1])).collect(),
        }
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        !self.matches(text).counts.is_empty()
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
pub(super) fn rank(
    extracted: &Extracted,
    query: &Query,
    is_stopped: &dyn Fn() -> bool,
) -> Vec<(f32, Passage)> {
    let passages = passages(extracted);
    let in_passages: Vec<_> = (passages.iter().take_while(|_| !is_stopped()))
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
        .into_iter()
        .zip(&in_passages)
        .map(|(passage, matches)| (score(&passage, matches), passage));
    let mut ranked: Vec<_> = scored.filter(|(score, _)| *score > 0.0).collect();
    ranked.sort_by(|(first, _), (second, _)| second.total_cmp(first));
    ranked
}
