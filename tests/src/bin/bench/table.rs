//! The results, printed as a Markdown table a row at a time.

use std::process::ExitCode;

const HEADINGS: [&str; 6] = ["Case", "fetch-guard", "Against", "Ratio", "Target", "Met"];
const WIDTHS: [usize; 6] = [52, 14, 34, 6, 14, 3];

#[derive(Default)]
pub struct Row {
    pub case: String,
    pub ours: String,
    pub against: String,
    /// Above 1 where we lead.
    pub ratio: Option<f64>,
    /// Its wording, and whether it is met. A row without one is there for context.
    pub target: Option<(String, bool)>,
}

#[derive(Default)]
pub struct Table {
    met: usize,
    missed: usize,
    notes: Vec<String>,
}

impl Table {
    pub fn begin() -> Self {
        print_cells(HEADINGS);
        print_cells(["---"; 6]);
        Self::default()
    }

    pub fn row(&mut self, row: Row) {
        let (target, verdict) = match &row.target {
            Some((target, true)) => (target.as_str(), "yes"),
            Some((target, false)) => (target.as_str(), "NO"),
            None => ("", ""),
        };
        self.met += usize::from(verdict == "yes");
        self.missed += usize::from(verdict == "NO");
        let ratio = row.ratio.map(rounded).unwrap_or_default();
        print_cells([&row.case, &row.ours, &row.against, &ratio, target, verdict]);
    }

    /// Compares two times in seconds. `least` is the ratio to reach.
    pub fn times(&mut self, case: &str, ours: f64, peer: (&str, f64), least: Option<f64>) {
        let (name, theirs) = peer;
        let against = format!("{name} {}", milliseconds(theirs));
        self.compare(case, milliseconds(ours), against, theirs / ours, least);
    }

    /// Compares two figures of which more is better.
    pub fn rates(
        &mut self,
        case: &str,
        (ours, unit): (f64, &str),
        (name, theirs): (&str, f64),
        least: Option<f64>,
    ) {
        let show = |rate| format!("{}{unit}", rounded(rate));
        let against = format!("{name} {}", show(theirs));
        self.compare(case, show(ours), against, ours / theirs, least);
    }

    fn compare(
        &mut self,
        case: &str,
        ours: String,
        against: String,
        ratio: f64,
        least: Option<f64>,
    ) {
        self.row(Row {
            case: case.into(),
            ours,
            against,
            ratio: Some(ratio),
            target: least.map(|least| (format!("≥ {least}"), ratio >= least)),
        });
    }

    /// Adds a remark, to be printed below the table.
    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// Records that something gave no result, which counts as a miss.
    pub fn fail(&mut self, what: &str, error: &anyhow::Error) {
        self.missed += 1;
        self.note(format!("No result for {what}: {error:#}"));
    }

    pub fn end(self) -> ExitCode {
        let Self { met, missed, notes } = self;
        println!("\n{met} of {} targets are met.", met + missed);
        for note in notes {
            println!("- {note}");
        }
        ExitCode::from(u8::from(missed > 0))
    }
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{} ms", rounded(seconds * 1e3))
}

/// To about three figures.
pub fn rounded(figure: f64) -> String {
    let decimals = usize::from(figure < 100.0) + usize::from(figure < 10.0);
    format!("{figure:.decimals$}")
}

fn print_cells(cells: [&str; 6]) {
    let padded = cells.iter().zip(WIDTHS);
    let padded: Vec<_> = padded
        .map(|(cell, width)| format!("{cell:width$}"))
        .collect();
    println!("| {} |", padded.join(" | "));
}
