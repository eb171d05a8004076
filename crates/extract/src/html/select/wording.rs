//! What a block's own text looks like, and how it echoes the page's title and description.

use rustc_hash::FxHashSet;

use super::forest::{magnitude, ratio};
use crate::html::metadata::Metadata;
use crate::html::words::Cue;

/// The start of a long block says enough about it.
const SAMPLE_BYTES: usize = 400;

/// The words that the page uses to describe itself, as hashes.
pub(super) struct Subject {
    title: FxHashSet<u32>,
    /// Pairs of neighbouring words, from the description and the JSON-LD.
    phrases: FxHashSet<u32>,
}

impl Subject {
    pub fn new(metadata: &Metadata, heading: &str) -> Self {
        let path = metadata.url.as_ref().map_or("", url::Url::path);
        let title = [&metadata.title, heading, path]
            .into_iter()
            .flat_map(hashes);
        let described = metadata
            .things
            .iter()
            .filter_map(|thing| thing["description"].as_str());
        let mut phrases = FxHashSet::default();
        for text in described.take(4).chain([&*metadata.description]) {
            let mut previous = 0;
            let start = &text[..text.floor_char_boundary(4 * SAMPLE_BYTES)];
            phrases.extend(
                hashes(start).map(|(word, _)| pair(std::mem::replace(&mut previous, word), word)),
            );
        }
        Self {
            title: title
                .filter(|&(_, length)| length > 3)
                .map(|(word, _)| word)
                .collect(),
            phrases,
        }
    }
}

pub(super) struct Wording {
    pub features: [u8; 12],
    pub cues: u64,
    pub has_price: bool,
    pub ends_sentence: bool,
    /// The share of its words that the title has.
    pub on_subject: f32,
    /// The share of its word pairs that the description has.
    pub described: f32,
}

impl Wording {
    pub fn new(text: &str, subject: &Subject) -> Self {
        let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        let count = |test: fn(u8) -> bool| {
            sample
                .bytes()
                .map(|byte| u16::from(test(byte)))
                .sum::<u16>() as f32
        };
        let (mut words, mut letters, mut in_title, mut in_description, mut previous) =
            (0.0, 0.0, 0.0, 0.0, 0);
        for (word, length) in hashes(sample) {
            words += 1.0;
            letters += length as f32;
            in_title += f32::from(length > 3 && subject.title.contains(&word));
            in_description += f32::from(subject.phrases.contains(&pair(previous, word)));
            previous = word;
        }
        let digits = count(|byte| byte.is_ascii_digit());
        let has_price = digits > 0.0 && has_price(sample);
        let last = text
            .trim_end_matches(['"', '”', ')', ' '])
            .chars()
            .next_back();
        let ending = match last {
            Some('…') => 1,
            Some('.') if text.ends_with("...") => 1,
            Some(':' | '：') => 3,
            Some('!' | '！') => 4,
            Some('?' | '？') => 5,
            Some('.' | '。' | '।') => 6,
            _ => 2,
        };
        let capitals = count(|byte| byte.is_ascii_uppercase());
        let features = [
            ending,
            u8::from(has_price) + 2 * u8::from(sample.contains('©')),
            magnitude(count(|byte| byte == b',')),
            magnitude(count(|byte| byte == b'.')),
            magnitude(count(|byte| matches!(byte, b':' | b'|' | b'/'))),
            ratio(
                count(|byte| matches!(byte, b'{' | b'}' | b'<' | b'=' | b'_' | b'[')) * 4.0,
                letters,
            ),
            ratio(digits, letters),
            ratio(capitals, letters),
            ratio(capitals, words * 2.0),
            ratio(in_title, words),
            ratio(in_title, subject.title.len() as f32),
            ratio(in_description, words),
        ];
        Self {
            features,
            cues: Cue::find(&sample[..sample.floor_char_boundary(160)]),
            has_price,
            ends_sentence: ending > 3,
            on_subject: in_title / words.max(1.0),
            described: in_description / words.max(1.0),
        }
    }
}

pub(super) fn has_price(text: &str) -> bool {
    text.contains('$') || (!text.is_ascii() && text.contains(['€', '£', '¥', '₹']))
}

fn pair(first: u32, second: u32) -> u32 {
    first.rotate_left(11) ^ second
}

/// Each word's hash, whatever its letter case, and its length.
fn hashes(text: &str) -> impl Iterator<Item = (u32, usize)> {
    let words = text
        .as_bytes()
        .split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(|word| {
        let hash = word.iter().fold(0u32, |hash, &byte| {
            hash.wrapping_mul(31).wrapping_add(u32::from(byte | 32))
        });
        (hash, word.len())
    })
}
