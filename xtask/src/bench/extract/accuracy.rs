//! Accuracy and CPU time beside the peers, and how they stand against the targets.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;

use super::corpus::{self, Scores};
use super::tools::Tool::{self, Ours, Python, Rust};
use super::tools::{self, Cost};

/// Documents convert in moments, so the fastest of several runs is cheap to have.
const DOCUMENT_ROUNDS: usize = 9;

/// One tool's results. Ours is the first of each list.
struct Entry {
    name: &'static str,
    cost: Cost,
    scores: Scores,
}

pub fn html(corpus: &Path, work: &Path) -> Result<()> {
    let tools = [
        Ours,
        Rust("dom_smoothie"),
        Rust("rs-trafilatura"),
        Python("trafilatura"),
        Python("resiliparse"),
        Python("html-to-markdown"),
    ];
    let all = compare(corpus, "html", &tools, work, 1)?;
    let mut truth = corpus::truth(&corpus.join("html"))?;
    let pages = truth.len();
    truth.retain(|_, page| corpus::is_held_out(page["url"].as_str().unwrap_or_default()));
    let labels = work.join("held-out.json");
    fs::write(&labels, serde_json::to_vec(&truth)?)?;
    let score = |entry: &Entry| {
        Ok(Entry {
            scores: Scores::of(corpus, &labels, &work.join(entry.name))?,
            ..*entry
        })
    };
    let held_out = all.iter().map(score).collect::<Result<Vec<_>>>()?;

    println!("\n| HTML, {pages} pages | Held-out F1 | F1 | Code | Rows | CPU ms | Failures |");
    println!("{}|", "| --- ".repeat(7));
    for (entry, held_out) in all.iter().zip(&held_out) {
        let [f1, code, rows] = ["F1", "code", "rows"].map(|name| entry.scores.get(name));
        let (name, unseen) = (entry.name, held_out.scores.get("F1"));
        let Cost {
            milliseconds,
            failures,
            ..
        } = entry.cost;
        println!(
            "| {name} | {unseen:.3} | {f1:.3} | {code:.3} | {rows:.3} | {milliseconds:.2} | {failures} |"
        );
    }
    begin_targets();
    score_target(
        &format!("F1, {} held-out pages", truth.len()),
        &held_out,
        "F1",
        Some(0.86),
    );
    let mut types: BTreeMap<&str, usize> = BTreeMap::new();
    for page in truth.values() {
        *types
            .entry(page["type"].as_str().unwrap_or_default())
            .or_default() += 1;
    }
    for (kind, count) in types {
        score_target(
            &format!("F1, {count} held-out {kind} pages"),
            &held_out,
            kind,
            None,
        );
    }
    score_target("Code blocks verbatim", &all, "code", Some(0.96));
    score_target("Table rows", &all, "rows", Some(0.95));
    time_target(&all[0], &all[2], 0.1);
    time_target(&all[0], &all[1], 0.5);
    Ok(())
}

pub fn pdf(corpus: &Path, work: &Path) -> Result<()> {
    let tools = [Ours, Python("pypdfium2"), Python("PyMuPDF")];
    let entries = compare(corpus, "pdf", &tools, work, DOCUMENT_ROUNDS)?;
    print_documents("PDF", &entries);
    score_target("PDF F1", &entries, "F1", Some(0.89));
    time_target(&entries[0], &entries[1], 0.5);
    Ok(())
}

pub fn office(corpus: &Path, work: &Path) -> Result<()> {
    let entries = compare(
        corpus,
        "office",
        &[Ours, Python("anydoc")],
        work,
        DOCUMENT_ROUNDS,
    )?;
    print_documents("Office", &entries);
    score_target("Office F1", &entries, "F1", None);
    Ok(())
}

fn compare(
    corpus: &Path,
    set: &str,
    tools: &[Tool],
    work: &Path,
    rounds: usize,
) -> Result<Vec<Entry>> {
    let folder = corpus.join(set);
    let jobs = corpus::jobs(&folder, &corpus::truth(&folder)?, work)?;
    tools::announce(tools, &jobs);
    let costs = tools::race(tools, &jobs, work, rounds)?;
    let entry = |(tool, cost): (&Tool, Cost)| {
        let scores = Scores::of(corpus, &folder.join("truth.json"), &work.join(tool.name()))?;
        Ok(Entry {
            name: tool.name(),
            cost,
            scores,
        })
    };
    tools.iter().zip(costs).map(entry).collect()
}

fn print_documents(title: &str, entries: &[Entry]) {
    println!("\n| {title} | Order-sensitive F1 | Word F1 | CPU ms | Failures |");
    println!("{}|", "| --- ".repeat(5));
    for Entry { name, cost, scores } in entries {
        let (ordered, words) = (scores.get("F1"), scores.get("all"));
        println!(
            "| {name} | {ordered:.3} | {words:.3} | {:.2} | {} |",
            cost.milliseconds, cost.failures
        );
    }
    begin_targets();
}

fn begin_targets() {
    println!("\n| Measure | fetch-guard | Peer | Ratio | Target | Met |");
    println!("{}|", "| --- ".repeat(6));
}

/// Without a `target` of its own, a score must equal the best peer's.
fn score_target(title: &str, entries: &[Entry], score: &str, target: Option<f64>) {
    let of = |entry: &Entry| entry.scores.get(score);
    let Some(best) = entries[1..].iter().max_by(|a, b| of(a).total_cmp(&of(b))) else {
        return;
    };
    let (ours, peer, target) = (of(&entries[0]), of(best), target.unwrap_or(of(best)));
    println!(
        "| {title} | {ours:.3} | {} {peer:.3} | {:.2} | at least {target:.3} | {} |",
        best.name,
        ours / peer,
        verdict(ours >= target)
    );
}

fn time_target(ours: &Entry, peer: &Entry, share: f64) {
    let (name, ours, peer) = (peer.name, ours.cost.milliseconds, peer.cost.milliseconds);
    let ratio = ours / peer;
    println!(
        "| CPU ms a file | {ours:.2} | {name} {peer:.2} | {ratio:.2} | a ratio of at most {share} | {} |",
        verdict(ratio <= share)
    );
}

fn verdict(met: bool) -> &'static str {
    if met { "yes" } else { "NO" }
}
