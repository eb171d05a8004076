//! What a block's own text looks like, and how it echoes what the page says of itself.

use rustc_hash::FxHashSet;

use crate::html::metadata::{Metadata, has_year_or_time};
use crate::html::select::Blocks;
use crate::html::select::blocks::SAMPLE_BYTES;
use crate::html::select::forest::{magnitude, ratio};
use crate::html::select::text::{Ending, has_price};
use crate::html::select::tokens::{Token, each_word, is_long, mix};

const MAX_DESCRIPTION_BYTES: usize = 1600;
const MAX_BODY_BYTES: usize = 24_000;

/// The words that the page uses to describe itself.
pub(super) struct Subject {
    title: FxHashSet<Token>,
    /// Pairs of neighbouring words, from the description and the JSON-LD.
    description: FxHashSet<Token>,
    /// The same, from the article's text in the JSON-LD.
    body: FxHashSet<Token>,
}

impl Subject {
    pub fn new(metadata: &Metadata, heading: &str) -> Self {
        let path = metadata.url.as_ref().map_or("", url::Url::path);
        let mut title = FxHashSet::default();
        for text in [&metadata.headline, heading, path] {
            each_word(text, |token| title.extend(is_long(token).then_some(token)));
        }
        let field = |name| {
            metadata
                .things
                .iter()
                .filter_map(move |thing| thing[name].as_str())
        };
        let descriptions = field("description").take(4).chain([&*metadata.description]);
        Self {
            title,
            description: phrases(descriptions, MAX_DESCRIPTION_BYTES),
            body: phrases(field("articleBody").take(1), MAX_BODY_BYTES),
        }
    }
}

fn phrases<'a>(texts: impl Iterator<Item = &'a str>, max_bytes: usize) -> FxHashSet<Token> {
    let mut phrases = FxHashSet::default();
    for text in texts {
        let (start, mut previous) = (&text[..text.floor_char_boundary(max_bytes)], 0);
        phrases.reserve(start.len() / 6);
        each_word(start, |word| {
            phrases.insert(mix(std::mem::replace(&mut previous, word), word));
        });
    }
    phrases
}

pub(super) struct Wording {
    pub features: [u8; 14],
    pub has_price: bool,
    pub has_date: bool,
    pub ending: Ending,
    /// The share of its words that the title has.
    pub on_subject: f32,
    /// The share of its word pairs that the description has.
    pub described: f32,
}

impl Wording {
    pub fn new(blocks: &Blocks, at: usize, subject: &Subject) -> Self {
        let (text, tokens) = (blocks.text(&blocks.list[at]), blocks.tokens(at));
        let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        let count = |test: fn(u8) -> bool| {
            f32::from(
                sample
                    .bytes()
                    .map(|byte| u16::from(test(byte)))
                    .sum::<u16>(),
            )
        };
        let echoes = |phrases: &FxHashSet<Token>| {
            let pairs = tokens
                .windows(2)
                .filter(|pair| phrases.contains(&mix(pair[0], pair[1])));
            pairs.count() as f32 / (tokens.len() as f32 - 1.0).max(1.0)
        };
        let in_title = tokens
            .iter()
            .filter(|&&word| is_long(word) && subject.title.contains(&word));
        let (words, bytes, in_title) = (
            tokens.len() as f32,
            sample.len() as f32,
            in_title.count() as f32,
        );
        let (digits, capitals) = (
            count(|byte| byte.is_ascii_digit()),
            count(|byte| byte.is_ascii_uppercase()),
        );
        let has_price = digits > 0.0 && has_price(sample);
        let has_date = digits >= 3.0 && words < 20.0 && has_year_or_time(sample);
        let wide_commas = if sample.is_ascii() {
            0
        } else {
            sample.matches(['，', '、', '،']).count()
        };
        let (ending, described) = (Ending::of(text), echoes(&subject.description));
        let features = [
            ending as u8,
            u8::from(has_price) + 2 * u8::from(sample.contains('©')),
            has_date.into(),
            magnitude(count(|byte| byte == b',') + wide_commas as f32),
            magnitude(count(|byte| byte == b'.')),
            magnitude(count(|byte| matches!(byte, b':' | b'|' | b'/'))),
            ratio(
                count(|byte| matches!(byte, b'{' | b'}' | b'<' | b'=' | b'_' | b'[')) * 4.0,
                bytes,
            ),
            ratio(digits, bytes),
            ratio(capitals, bytes),
            ratio(capitals, words * 2.0),
            ratio(in_title, words),
            ratio(in_title, subject.title.len() as f32),
            ratio(described, 1.0),
            // Without a declared text, a block is neither in it nor missing from it.
            if subject.body.len() < 60 {
                24
            } else {
                ratio(echoes(&subject.body), 1.0)
            },
        ];
        Self {
            features,
            has_price,
            has_date,
            ending,
            on_subject: in_title / words.max(1.0),
            described,
        }
    }
}
