//! Trains the scorer that selects a page's main content.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::paths;
use crate::shell::{self, Run};

const MODEL: &str = "crates/extract/src/html/select/model.bin";

#[derive(clap::Args)]
pub struct Args {
    /// A folder that holds html, world and segments, each with truth.json and ID.html.gz
    corpus: PathBuf,
    /// Also write each training page's Markdown here, from a model that never saw its host
    #[arg(long, value_name = "FOLDER")]
    validation: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let corpus = args
        .corpus
        .canonicalize()
        .with_context(|| format!("cannot open {}", args.corpus.display()))?;
    shell::cargo()
        .args(["run", "--release", "--package", "fetch-guard-extract"])
        .args(["--example", "train", "--"])
        .arg(corpus)
        .arg(paths::root().join(MODEL))
        .args(args.validation.map(std::path::absolute).transpose()?)
        .run()
}
