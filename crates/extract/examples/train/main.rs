//! Trains the block scorer. Run it with `cargo xtask train CORPUS`.
//!
//! Arguments: the corpus's `html` folder, the model file to write, and optionally a folder for
//! each training page's Markdown as cross-validation gives it.

mod boost;
mod corpus;
mod labels;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use corpus::Example;
use fetch_guard_extract::training::{Columns, Forest, blend};

const FOLDS: u32 = 4;
/// The number of trees in the first forest and in the second.
const TREES: [usize; 2] = [500, 200];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder, model, validation @ ..] = &arguments[..] else {
        return Err("usage: train HTML_FOLDER MODEL_FILE [VALIDATION_FOLDER]".into());
    };
    let examples = corpus::read(folder)?;
    let blocks: usize = examples.iter().map(|example| example.labels.len()).sum();
    println!("training on {} pages, {blocks} blocks", examples.len());

    let features: Vec<_> = examples
        .iter()
        .map(|example| example.sample.features(None))
        .collect();
    let first = fit(&examples, &features, TREES[0], None);
    // The second forest must learn from scores like those of unseen pages.
    let scores = cross_validate(&examples, &features, TREES[0]);
    let with_scores = examples.iter().zip(&scores);
    let features: Vec<_> = with_scores
        .map(|(example, scores)| example.sample.features(Some(scores)))
        .collect();
    let second = fit(&examples, &features, TREES[1], None);

    let mut bytes = Vec::new();
    first.write(&mut bytes);
    second.write(&mut bytes);
    fs::write(model, bytes)?;
    if let Some(folder) = validation.first() {
        let seconds = cross_validate(&examples, &features, TREES[1]);
        let blended: Vec<_> = scores
            .iter()
            .zip(&seconds)
            .map(|(first, second)| blend(first, second))
            .collect();
        report("both forests", &examples, &blended);
        write_outputs(folder, &examples, &blended)?;
    }
    Ok(())
}

fn fit(examples: &[Example], features: &[Columns], trees: usize, left_out: Option<u32>) -> Forest {
    let pages = examples.iter().zip(features);
    let pages: Vec<_> = pages
        .filter(|(example, _)| Some(example.host_hash % FOLDS) != left_out)
        .collect();
    boost::fit(&pages, trees)
}

/// Scores each page with a forest that saw no page of its host.
fn cross_validate(examples: &[Example], features: &[Columns], trees: usize) -> Vec<Vec<f32>> {
    let forests: Vec<_> = (0..FOLDS)
        .map(|fold| fit(examples, features, trees, Some(fold)))
        .collect();
    let pages = examples.iter().zip(features);
    let scores: Vec<_> = pages
        .map(|(example, columns)| forests[(example.host_hash % FOLDS) as usize].score(columns))
        .collect();
    report(&format!("{trees} trees"), examples, &scores);
    scores
}

fn report(name: &str, examples: &[Example], scores: &[Vec<f32>]) {
    let total: f32 = examples
        .iter()
        .zip(scores)
        .map(|(example, scores)| example.f1(scores))
        .sum();
    println!(
        "{name}: cross-validated F1 against the blocks' labels {:.4}",
        total / examples.len() as f32
    );
}

fn write_outputs(folder: &Path, examples: &[Example], scores: &[Vec<f32>]) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    for (example, scores) in examples.iter().zip(scores) {
        fs::write(
            folder.join(format!("{}.md", example.id)),
            example.sample.markdown(scores),
        )?;
        let blocks = example
            .sample
            .texts()
            .into_iter()
            .zip(&example.labels)
            .zip(scores);
        let lines = blocks.map(|((text, label), score)| {
            format!(
                "{:.2}\t{score:.2}\t{}\t{}\n",
                label.content,
                label.words,
                text.replace('\n', " ")
            )
        });
        fs::write(
            folder.join(format!("{}.tsv", example.id)),
            lines.collect::<String>(),
        )?;
    }
    Ok(())
}
