//! Fits the lexicon: logistic regression on the tokens of text and markup, by AdaGrad.

use fetch_guard_extract::training::{Lexicon, Term, Token};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::corpus::Example;

/// A token that fewer hosts use gets no weight, so the model knows no single site.
const MIN_HOSTS: usize = 6;
const EPOCHS: usize = 3;
const LEARNING_RATE: f32 = 0.4;
/// Keeps the first steps of a rare token small.
const DAMPING: f32 = 0.003;

/// The pages' terms, with each common token replaced by its place in the vocabulary.
pub struct Table {
    vocabulary: Vec<Token>,
    pages: Vec<Vec<Term>>,
}

impl Table {
    pub fn new(examples: &[Example]) -> Self {
        let mut pages = Vec::from_iter(examples.iter().map(|example| example.sample.terms()));
        let mut uses = FxHashSet::default();
        for (example, terms) in examples.iter().zip(&pages) {
            let tokens = terms.iter().flat_map(|term| &term.tokens);
            uses.extend(tokens.map(|&token| (token, example.host_hash)));
        }
        let mut used = Vec::from_iter(uses.into_iter().map(|(token, _)| token));
        used.sort_unstable();
        let common = used
            .chunk_by(PartialEq::eq)
            .filter(|hosts| hosts.len() >= MIN_HOSTS);
        let vocabulary = Vec::from_iter(common.map(|hosts| hosts[0]));
        let places: FxHashMap<Token, u32> = vocabulary.iter().copied().zip(0..).collect();
        for term in pages.iter_mut().flatten() {
            term.tokens = Vec::from_iter(
                term.tokens
                    .iter()
                    .filter_map(|token| places.get(token).copied()),
            );
        }
        println!("{} tokens", vocabulary.len());
        Self { vocabulary, pages }
    }

    pub fn fit(&self, examples: &[Example], is_used: impl Fn(&Example) -> bool) -> Lexicon {
        let mut order = Vec::from_iter((0..examples.len()).filter(|&at| is_used(&examples[at])));
        let mut random = fastrand::Rng::with_seed(1);
        let size = self.vocabulary.len();
        let (mut weights, mut slopes, mut squares) =
            (vec![0.0f32; size], vec![0.0f32; size], vec![DAMPING; size]);
        for _ in 0..EPOCHS {
            random.shuffle(&mut order);
            for &page in &order {
                let terms = &self.pages[page];
                let by_term = term_slopes(terms, &examples[page], &weights);
                for (term, slope) in terms.iter().zip(by_term) {
                    term.tokens
                        .iter()
                        .for_each(|&token| slopes[token as usize] += slope * term.scale);
                }
                for token in terms
                    .iter()
                    .flat_map(|term| &term.tokens)
                    .map(|&token| token as usize)
                {
                    let slope = std::mem::take(&mut slopes[token]);
                    squares[token] += slope * slope;
                    weights[token] -= LEARNING_RATE * slope / squares[token].sqrt();
                }
            }
        }
        Lexicon::new(self.vocabulary.iter().copied().zip(weights))
    }
}

/// The slope of a page's loss by each term's sum.
fn term_slopes(terms: &[Term], example: &Example, weights: &[f32]) -> Vec<f32> {
    let mut sums = vec![0.0f32; terms.len()];
    for (at, term) in terms.iter().enumerate() {
        let own: f32 = term
            .tokens
            .iter()
            .map(|&token| weights[token as usize])
            .sum();
        sums[at] = sums[term.parent] + own * term.scale;
    }
    // Short blocks count for more than their words, since labels are what the lexicon is best at.
    let total: f32 = example.labels.iter().map(|label| label.words.sqrt()).sum();
    let mut slopes = vec![0.0f32; terms.len()];
    for (at, label) in (terms.len() - example.labels.len()..).zip(&example.labels) {
        let chance = 1.0 / (1.0 + (-sums[at]).exp());
        slopes[at] =
            (chance - label.content) * label.words.sqrt() * example.weight / (total + 30.0) * 4.0;
    }
    for (at, term) in terms.iter().enumerate().skip(1).rev() {
        slopes[term.parent] += slopes[at];
    }
    slopes
}
