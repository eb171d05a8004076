//! `cargo xtask test`: unit tests, black-box tests in the lab, and kernel tests in virtual machines.

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::artifacts;
use crate::lab::Lab;
use crate::shell::{Run, cargo, step};

const PRODUCT_CRATES: [&str; 3] = [
    "fetch-guard-common",
    "fetch-guard-extract",
    "fetch-guard-agent",
];

#[derive(clap::Args)]
pub struct Args {
    /// The part to run [default: all]
    part: Option<Part>,
    /// Only the tests whose names contain one of these
    filters: Vec<String>,
    /// Only this black-box suite, a name under tests/tests (repeatable)
    #[arg(long, short)]
    suite: Vec<String>,
    /// Arguments for the test binaries, such as --nocapture
    #[arg(last = true)]
    harness: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// Unit tests and doctests of the product's crates
    Unit,
    /// Black-box tests of the release binary, in the sealed lab
    Lab,
}

pub fn run(args: Args) -> Result<()> {
    let wanted = |part| args.part.is_none_or(|chosen| chosen == part);
    let harness = [&args.filters[..], &args.harness].concat();
    let mut report = Report::default();

    if wanted(Part::Unit) {
        let mut test = cargo();
        test.args(["test", "--release", "--no-fail-fast"]);
        test.args(PRODUCT_CRATES.iter().flat_map(|name| ["--package", name]));
        report.record("unit tests", || test.arg("--").args(&harness).run());
    }
    if wanted(Part::Lab) {
        let lab = Lab::prepare()?;
        for suite in artifacts::suites(&args.suite)? {
            report.record(&format!("{} in the lab", suite.name), || {
                let mut command = lab.command(&suite.path);
                crate::needs::provide(&suite.name, &mut command)?;
                command.args(&harness).run()
            });
        }
    }
    report.finish()
}

/// Lets every stage run, and sums them up at the end.
#[derive(Default)]
pub struct Report {
    lines: Vec<String>,
    failures: usize,
}

impl Report {
    pub fn record(&mut self, name: &str, stage: impl FnOnce() -> Result<()>) {
        step(name);
        let started = Instant::now();
        let verdict = match stage() {
            Ok(()) => "ok",
            Err(error) => {
                eprintln!("error: {error:#}");
                self.failures += 1;
                "FAILED"
            }
        };
        self.lines.push(format!(
            "{verdict:6} {:4} s  {name}",
            started.elapsed().as_secs()
        ));
    }

    pub fn finish(self) -> Result<()> {
        eprintln!("\n{}", self.lines.join("\n"));
        ensure!(
            self.failures == 0,
            "{} of {} stages failed",
            self.failures,
            self.lines.len()
        );
        Ok(())
    }
}
