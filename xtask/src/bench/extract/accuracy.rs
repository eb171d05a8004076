//! Accuracy and CPU time beside the peers: each set, its tools and its targets.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::corpus::{self, Scores, Split, Truth};
use super::report::Target::{Ahead, AtLeast, Level};
use super::report::{self, Entry};
use super::tools::Tool::{self, Ours, Python, Rust};
use super::{metadata, tools};

/// Documents convert in moments, so the fastest of several runs is cheap to have.
const DOCUMENT_ROUNDS: usize = 9;

/// Levels that were reached, and that a change may not fall below.
const MIN_CODE: f64 = 0.881;
const MIN_ROWS: f64 = 0.920;
/// Our CPU time as a share of rs-trafilatura's and of pypdfium2's: a quarter more than the 0.087
/// and 0.444 that were reached. A share carries from one machine to another better than a time.
const MAX_HTML_TIME: f64 = 0.108;
const MAX_PDF_TIME: f64 = 0.555;

const WORDS: [(&str, &str); 3] = [
    ("F1", "F1"),
    ("Precision", "precision"),
    ("Recall", "recall"),
];
const DOCUMENTS: [(&str, &str); 2] = [("Order-sensitive F1", "F1"), ("Word F1", "all")];

pub fn html(corpus: &Path, work: &Path) -> Result<()> {
    let tools = [
        Ours,
        Rust("dom_smoothie"),
        Rust("rs-trafilatura"),
        Python("trafilatura"),
        Python("resiliparse"),
        Python("html-to-markdown"),
    ];
    let (truth, entries) = compare(corpus, "html", corpus::by_host, &tools, work, 1)?;
    let columns = [&WORDS[..], &[("Code", "code"), ("Rows", "rows")]].concat();
    report::figures(&format!("html, {} pages", truth.len()), &columns, &entries);
    report::score("F1", &entries, "F1", Ahead(0.03));
    report::score("Recall", &entries, "recall", AtLeast(0.97));
    let mut types: BTreeMap<&str, usize> = BTreeMap::new();
    for page in truth.values() {
        let kind = page["type"].as_str().unwrap_or_default();
        *types.entry(kind).or_default() += 1;
    }
    for (kind, count) in types {
        report::score(
            &format!("F1, {count} {kind} pages"),
            &entries,
            kind,
            Ahead(0.0),
        );
    }
    report::score("Code blocks verbatim", &entries, "code", AtLeast(MIN_CODE));
    report::score("Table rows", &entries, "rows", AtLeast(MIN_ROWS));
    report::time(&entries[0], &entries[2], MAX_HTML_TIME);
    Ok(())
}

pub fn world(corpus: &Path, work: &Path) -> Result<()> {
    let tools = [Ours, Python("trafilatura")];
    let (truth, mut entries) = compare(corpus, "world", corpus::by_host, &tools, work, 1)?;
    for entry in &mut entries {
        metadata::score(&truth, &work.join(entry.name), &mut entry.scores);
    }
    report::figures(&format!("world, {} pages", truth.len()), &WORDS, &entries);
    report::score("F1", &entries, "F1", Ahead(0.03));
    let news = truth.values().filter(|page| page["title"].is_string());
    let title = format!("Title, {} news pages", news.count());
    report::score(&title, &entries, "title", AtLeast(0.9));
    report::score("First author", &entries, "author", AtLeast(0.9));
    report::score("Date", &entries, "published", AtLeast(0.95));
    Ok(())
}

pub fn segments(corpus: &Path, work: &Path) -> Result<()> {
    let tools = [Ours, Python("trafilatura")];
    let (truth, entries) = compare(corpus, "segments", corpus::by_host, &tools, work, 1)?;
    report::figures(
        &format!("segments, {} pages", truth.len()),
        &WORDS,
        &entries,
    );
    report::score("F1", &entries, "F1", Ahead(0.0));
    report::score("Recall", &entries, "recall", AtLeast(0.96));
    Ok(())
}

/// Every file of this set was read during development, so none is set aside.
pub fn pdf(corpus: &Path, work: &Path) -> Result<()> {
    let tools = [Ours, Python("pypdfium2"), Python("PyMuPDF")];
    let (truth, entries) = compare(corpus, "pdf", |_, _| true, &tools, work, DOCUMENT_ROUNDS)?;
    report::figures(&format!("pdf, {} files", truth.len()), &DOCUMENTS, &entries);
    report::score("F1", &entries, "F1", Ahead(0.0));
    report::time(&entries[0], &entries[1], MAX_PDF_TIME);
    Ok(())
}

pub fn pdf_tables(corpus: &Path, work: &Path) -> Result<()> {
    let (tools, split) = ([Ours, Python("pymupdf4llm")], corpus::by_source_page);
    let (truth, entries) = compare(corpus, "pdf-tables", split, &tools, work, 1)?;
    let columns = [("Rows", "rows"), DOCUMENTS[0]];
    report::figures(
        &format!("pdf-tables, {} files", truth.len()),
        &columns,
        &entries,
    );
    report::score("Rows", &entries, "rows", AtLeast(0.92));
    report::score("Rows", &entries, "rows", Ahead(0.0));
    Ok(())
}

/// As with the PDFs, none is set aside.
pub fn office(corpus: &Path, work: &Path) -> Result<()> {
    let tools = [Ours, Python("anydoc")];
    let (truth, entries) = compare(corpus, "office", |_, _| true, &tools, work, DOCUMENT_ROUNDS)?;
    report::figures(
        &format!("office, {} files", truth.len()),
        &DOCUMENTS,
        &entries,
    );
    report::score("F1", &entries, "F1", Level);
    Ok(())
}

/// Converts and scores the files of `set` that `split` picks, and returns their labels too.
fn compare(
    corpus: &Path,
    set: &str,
    split: Split,
    tools: &[Tool],
    work: &Path,
    rounds: usize,
) -> Result<(Truth, Vec<Entry>)> {
    let folder = corpus.join(set);
    let mut truth = corpus::truth(&folder)?;
    truth.retain(|id, labels| split(id, labels));
    let jobs = corpus::jobs(&folder, &truth, work)?;
    ensure!(
        !jobs.is_empty(),
        "no files to score in {}",
        folder.display()
    );
    let labels = work.join("truth.json");
    fs::write(&labels, serde_json::to_vec(&truth)?)?;
    tools::announce(tools, &jobs);
    let costs = tools::race(tools, &jobs, work, rounds)?;
    let entry = |(tool, cost): (&Tool, _)| {
        Ok(Entry {
            name: tool.name(),
            cost,
            scores: Scores::of(corpus, &labels, &work.join(tool.name()))?,
        })
    };
    let entries = tools.iter().zip(costs).map(entry).collect::<Result<_>>()?;
    Ok((truth, entries))
}
