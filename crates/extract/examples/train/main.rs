//! Trains the block scorer. Run it with `cargo xtask train CORPUS`.
//!
//! Arguments: the corpus's folder, the model file to write, and optionally a folder for each
//! training page's Markdown as cross-validation gives it.

mod boost;
mod corpus;
mod labels;
mod lexicon;
mod passages;
mod validation;
mod words;

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use corpus::{Example, FOLDS};
use fetch_guard_extract::training::{Columns, Forest, Model, blend};

/// The number of trees in the first forest and in the second.
const TREES: [usize; 2] = [320, 150];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder, model, validation @ ..] = &arguments[..] else {
        return Err("usage: train CORPUS MODEL_FILE [VALIDATION_FOLDER]".into());
    };
    let examples = corpus::read(folder)?;
    let blocks: usize = examples.iter().map(|example| example.labels.len()).sum();
    println!("training on {} pages, {blocks} blocks", examples.len());

    // Each stage must learn from what the stage before it says of unseen hosts.
    let table = lexicon::Table::new(&examples);
    let lexicons = Vec::from_iter(
        (0..FOLDS).map(|fold| table.fit(&examples, |example| example.fold() != fold)),
    );
    let describe =
        |example: &Example, scores| example.sample.features(&lexicons[example.fold()], scores);
    let features = Vec::from_iter(examples.iter().map(|example| describe(example, None)));
    let scores = cross_validate(&examples, &features, TREES[0]);
    let with_scores = examples.iter().zip(&scores);
    let context =
        Vec::from_iter(with_scores.map(|(example, scores)| describe(example, Some(scores))));

    let trained = Model {
        lexicon: table.fit(&examples, |_| true),
        forests: [
            fit(&examples, &features, TREES[0], None),
            fit(&examples, &context, TREES[1], None),
        ],
    };
    fs::write(model, trained.to_bytes())?;
    if let Some(folder) = validation.first() {
        fs::create_dir_all(folder)?;
        let seconds = cross_validate(&examples, &context, TREES[1]);
        let mut outputs = Vec::new();
        for (at, example) in examples.iter().enumerate() {
            let blended = blend(&scores[at], &seconds[at]);
            outputs.push(example.markdown(&blended));
            validation::save(folder, example, &blended, &outputs[at])?;
        }
        validation::report(&examples, &outputs);
    }
    Ok(())
}

fn fit(
    examples: &[Example],
    features: &[Columns],
    trees: usize,
    left_out: Option<usize>,
) -> Forest {
    let pages = examples.iter().zip(features);
    let pages = pages.filter(|(example, _)| Some(example.fold()) != left_out);
    boost::fit(&Vec::from_iter(pages), trees)
}

/// Scores each page with a forest that saw no page of its host.
fn cross_validate(examples: &[Example], features: &[Columns], trees: usize) -> Vec<Vec<f32>> {
    let forests = Vec::from_iter((0..FOLDS).map(|fold| fit(examples, features, trees, Some(fold))));
    let pages = examples.iter().zip(features);
    Vec::from_iter(pages.map(|(example, columns)| forests[example.fold()].score(columns)))
}
