//! `cargo xtask bench extract`: accuracy and CPU time beside the peers, growth, and encodings.

mod accuracy;
mod corpus;
mod encodings;
mod growth;
mod metadata;
mod report;
mod tools;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::paths;

#[derive(clap::Args)]
pub struct Args {
    /// A folder with score.py, a folder for each set, and spec/encoding
    #[arg(default_value = "../shared/corpus")]
    corpus: PathBuf,
    /// The parts to measure [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Html,
    World,
    Segments,
    Pdf,
    PdfTables,
    Office,
    Growth,
    Encodings,
}

pub fn run(args: Args) -> Result<()> {
    let corpus = || {
        let folder = args.corpus.canonicalize();
        folder.with_context(|| format!("no corpus at {}", args.corpus.display()))
    };
    let work = paths::target()?.join("bench/extract");
    for part in Part::value_variants() {
        match part {
            _ if !args.only.is_empty() && !args.only.contains(part) => {}
            Part::Html => accuracy::html(&corpus()?, &work.join("html"))?,
            Part::World => accuracy::world(&corpus()?, &work.join("world"))?,
            Part::Segments => accuracy::segments(&corpus()?, &work.join("segments"))?,
            Part::PdfTables => accuracy::pdf_tables(&corpus()?, &work.join("pdf-tables"))?,
            Part::Pdf => accuracy::pdf(&corpus()?, &work.join("pdf"))?,
            Part::Office => accuracy::office(&corpus()?, &work.join("office"))?,
            Part::Growth => growth::measure(&work.join("growth"))?,
            Part::Encodings => encodings::check(&corpus()?, &work.join("encodings"))?,
        }
    }
    println!("\nEach tool's output is under {}.", work.display());
    Ok(())
}
