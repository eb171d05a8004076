//! Prints each tool's figures, and how ours stand against the targets, as Markdown tables.

use super::corpus::Scores;
use super::tools::Cost;

/// One tool's results. Ours is the first of each list.
pub struct Entry {
    pub name: &'static str,
    pub cost: Cost,
    pub scores: Scores,
}

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    /// Better than the best peer's score, by this much or more.
    Ahead(f64),
    /// No worse than the best peer's.
    Level,
}

/// `columns` holds each one's heading and the name of its score.
pub fn figures(title: &str, columns: &[(&str, &str)], entries: &[Entry]) {
    let headings: Vec<_> = columns.iter().map(|column| column.0).collect();
    println!(
        "\n| {title} | {} | CPU ms | Failures |",
        headings.join(" | ")
    );
    println!("{}|", "| --- ".repeat(columns.len() + 3));
    for Entry { name, cost, scores } in entries {
        let cell = |(_, score): &(&str, &str)| format!("{:.3}", scores.get(score));
        let cells = columns.iter().map(cell).collect::<Vec<_>>().join(" | ");
        println!(
            "| {name} | {cells} | {:.2} | {} |",
            cost.milliseconds, cost.failures
        );
    }
    println!("\n| Measure | fetch-guard | Best peer | Target | Met |");
    println!("{}|", "| --- ".repeat(5));
}

pub fn score(title: &str, entries: &[Entry], score: &str, target: Target) {
    let of = |entry: &Entry| entry.scores.get(score);
    let Some(best) = entries[1..].iter().max_by(|a, b| of(a).total_cmp(&of(b))) else {
        return;
    };
    let (ours, peer) = (of(&entries[0]), of(best));
    // The script prints three places, so leads are compared in thousandths.
    let lead = ((ours - peer) * 1000.0).round() / 1000.0;
    let (wanted, met) = match target {
        Target::AtLeast(least) => (format!("at least {least:.3}"), ours >= least),
        Target::Ahead(0.0) => ("ahead".to_owned(), lead > 0.0),
        Target::Ahead(margin) => (format!("ahead by {margin:.3}"), lead >= margin),
        Target::Level => ("no worse".to_owned(), lead >= 0.0),
    };
    let (name, verdict) = (best.name, verdict(met));
    println!("| {title} | {ours:.3} | {name} {peer:.3} | {wanted} | {verdict} |");
}

/// Our CPU time may be at most `share` of the peer's.
pub fn time(ours: &Entry, peer: &Entry, share: f64) {
    let (name, ours, peer) = (peer.name, ours.cost.milliseconds, peer.cost.milliseconds);
    let ratio = ours / peer;
    println!(
        "| CPU ms a file | {ours:.2} | {name} {peer:.2} | a ratio of at most {share}; it is {ratio:.3} | {} |",
        verdict(ratio <= share)
    );
}

fn verdict(met: bool) -> &'static str {
    if met { "yes" } else { "NO" }
}
