//! Scores and saves what selection gives for each page, under scores from cross-validation.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;

use crate::corpus::Example;
use crate::words::{letters, words};

/// Prints precision, recall and F1 for each set and type of page, close to the corpus's own metric.
pub fn report(examples: &[Example], outputs: &[String]) {
    let mut sums: BTreeMap<String, [f32; 4]> = BTreeMap::new();
    let [mut found, mut wanted, mut unwanted] = [0.0; 3];
    for (example, markdown) in examples.iter().zip(outputs) {
        let (truth, text) = (&example.truth, plain(markdown));
        let Some(true_text) = &truth.text else {
            let text = letters(&text);
            let count = |passages: &[String]| {
                passages
                    .iter()
                    .filter(|passage| text.contains(&letters(passage)))
                    .count() as f32
            };
            (found, unwanted) = (found + count(&truth.with), unwanted + count(&truth.without));
            wanted += truth.with.len() as f32;
            continue;
        };
        let [precision, recall] = overlap(&text, true_text);
        for name in [
            example.set.to_owned(),
            format!("{} {}", example.set, truth.kind),
        ] {
            let values = [precision, recall, f1(precision, recall), 1.0];
            let sum = sums.entry(name).or_default();
            sum.iter_mut()
                .zip(values)
                .for_each(|(sum, value)| *sum += value);
        }
    }
    let (precision, recall) = (found / (found + unwanted), found / wanted);
    sums.insert(
        "passages".into(),
        [precision, recall, f1(precision, recall), 1.0],
    );
    for (name, sum) in sums {
        let [precision, recall, f1, _] = sum.map(|value| value / sum[3]);
        println!("{name:20} precision {precision:.3}  recall {recall:.3}  F1 {f1:.4}");
    }
}

fn f1(precision: f32, recall: f32) -> f32 {
    2.0 * precision * recall / (precision + recall).max(f32::EPSILON)
}

fn overlap(text: &str, true_text: &str) -> [f32; 2] {
    let (got, wanted) = (words(text), words(true_text));
    let mut counts: FxHashMap<_, i32> = FxHashMap::default();
    wanted
        .iter()
        .for_each(|&word| *counts.entry(word).or_default() += 1);
    let is_wanted = |word: &&u64| {
        counts
            .get_mut(*word)
            .is_some_and(|count| std::mem::replace(count, *count - 1) > 0)
    };
    let found = got.iter().filter(is_wanted).count() as f32;
    [got.len(), wanted.len()].map(|all| found / all.max(1) as f32)
}

fn plain(markdown: &str) -> String {
    let (mut text, mut in_image) = (String::new(), false);
    for event in Parser::new_ext(markdown, Options::empty()) {
        match event {
            Event::Start(Tag::Image { .. }) => in_image = true,
            Event::End(TagEnd::Image) => in_image = false,
            Event::Text(piece) | Event::Code(piece) if !in_image => text += &piece,
            _ => text.push(' '),
        }
    }
    text
}

/// Writes `ID.md`, and `ID.tsv` with each block's label, score, words and text.
pub fn save(folder: &Path, example: &Example, scores: &[f32], markdown: &str) -> io::Result<()> {
    fs::write(folder.join(format!("{}.md", example.id)), markdown)?;
    let blocks = example.sample.blocks().0.into_iter().zip(&example.labels);
    let lines = blocks.zip(scores).map(|((text, label), score)| {
        let text = text.replace('\n', " ");
        format!(
            "{:.2}\t{score:.3}\t{:.0}\t{text}\n",
            label.content, label.words
        )
    });
    fs::write(
        folder.join(format!("{}.tsv", example.id)),
        String::from_iter(lines),
    )
}
