//! `cargo xtask test`: unit tests, black-box tests in the lab, and kernel tests in virtual machines.

use std::io::Write;

use anyhow::{Result, ensure};

use crate::artifacts::{self, PRODUCT_CRATES};
use crate::lab::Lab;
use crate::report::Report;
use crate::shell::{Run, cargo_at_low_priority, step};
use crate::vm::guest::Cgroups;
use crate::vm::kernel::Series;
use crate::{install_check, needs, vm};

#[derive(clap::Args)]
pub struct Args {
    /// The part to run [default: unit, lab and vm]
    part: Option<Part>,
    /// Only the tests whose names contain one of these
    filters: Vec<String>,
    /// Only this black-box suite, a name under tests/tests (repeatable)
    #[arg(long, short)]
    suite: Vec<String>,
    /// Only the virtual machine with this kernel
    #[arg(long, short)]
    kernel: Option<Series>,
    /// This cgroup layout in every virtual machine
    #[arg(long)]
    cgroups: Option<Cgroups>,
    /// Arguments for the test binaries, such as --nocapture
    #[arg(last = true)]
    harness: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// Unit tests and doctests of the product's crates
    Unit,
    /// Black-box tests of the binary, in the sealed lab
    Lab,
    /// The guard's tests on Debian's 5.10, 6.1 and 6.12 kernels
    Vm,
    /// `cargo xtask run`, and `cargo install` from git and from the packaged crates
    Install,
}

pub fn run(args: Args) -> Result<()> {
    let parts = args
        .part
        .map_or(vec![Part::Unit, Part::Lab, Part::Vm], |part| vec![part]);
    let harness = [&args.filters[..], &args.harness].concat();
    let mut report = Report::default();
    if args.part.is_none() {
        // It fills the cores that the unit tests leave idle. The lab builds it again, and so waits
        // for it and reports any failure.
        std::thread::spawn(artifacts::product);
    }
    for part in parts {
        match part {
            Part::Unit => report.record("unit tests", || unit(&harness)),
            Part::Lab => in_the_lab(&args, &harness, &mut report)?,
            Part::Vm => in_machines(&args, &harness, &mut report)?,
            Part::Install => install_check::run(&args.filters, &mut report)?,
        }
    }
    report.finish()
}

fn unit(harness: &[String]) -> Result<()> {
    let mut test = cargo_at_low_priority();
    test.args(["test", "--no-fail-fast"]);
    test.args(PRODUCT_CRATES.iter().flat_map(|name| ["--package", name]));
    test.arg("--").args(harness).run()
}

fn in_the_lab(args: &Args, harness: &[String], report: &mut Report) -> Result<()> {
    let (suites, lab) = (artifacts::suites(&args.suite)?, Lab::prepare()?);
    for suite in suites {
        if suite.name != vm::suites::VM_ONLY {
            report.record(&format!("{} in the lab", suite.name), || {
                let mut command = lab.command(&suite.path);
                needs::provide(&suite.name, &mut command)?;
                command.args(harness).run()
            });
        }
    }
    Ok(())
}

fn in_machines(args: &Args, harness: &[String], report: &mut Report) -> Result<()> {
    let mut names = vm::suites::SUITES.to_vec();
    names.retain(|name| args.suite.is_empty() || args.suite.iter().any(|wanted| wanted == name));
    if names.is_empty() {
        ensure!(
            args.part.is_none(),
            "only {:?} run in virtual machines",
            vm::suites::SUITES
        );
        return Ok(());
    }
    let (lab, suites) = (Lab::prepare()?, artifacts::suites(&names)?);
    let guests = vm::suites::MATRIX
        .into_iter()
        .filter(|&(series, _)| args.kernel.is_none_or(|wanted| wanted == series))
        .map(|(series, cgroups)| (series, args.cgroups.unwrap_or(cgroups)));

    // An emulated guest keeps one core busy, so they run side by side and report in turn.
    step("Booting the virtual machines");
    let boot = |guest| {
        let mut output = Vec::new();
        let verdict = vm::suites::run(&lab, guest, &suites, harness, &mut output);
        (output, verdict)
    };
    std::thread::scope(|scope| {
        let running: Vec<_> = guests
            .map(|guest| (guest, scope.spawn(move || boot(guest))))
            .collect();
        for ((series, cgroups), thread) in running {
            report.record(&format!("Linux {series}, {cgroups} cgroups"), || {
                let (output, verdict) = thread.join().expect("no guest's thread panics");
                std::io::stdout().write_all(&output)?;
                verdict
            });
        }
    });
    Ok(())
}
