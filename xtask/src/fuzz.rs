//! `cargo xtask fuzz`: runs the targets in `fuzz/` under libFuzzer, on stable Rust.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::artifacts::example;
use crate::report::Report;
use crate::shell::{Run, cargo};
use crate::{install, paths};

const TARGETS: [&str; 5] = ["html", "markdown", "bytes", "office", "wire"];

/// Coverage feedback without a sanitizer, which would need a nightly compiler.
const INSTRUMENTATION: &str = "--cfg fuzzing -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

#[derive(clap::Args)]
pub struct Args {
    /// The targets to run [default: all]
    #[arg(value_parser = TARGETS)]
    targets: Vec<String>,
    /// How long to run each
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
}

pub fn run(args: Args) -> Result<()> {
    install::debian(&["g++"])?;
    let version = cargo().arg("-vV").read()?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: "));
    let host = host.context("cargo does not name its host")?;
    let folder = paths::root().join("fuzz/target");
    // Naming the target keeps the instrumentation out of build scripts.
    cargo()
        .args(["build", "--release", "--locked", "--target", host])
        .args(["--manifest-path", "fuzz/Cargo.toml", "--target-dir"])
        .arg(&folder)
        .env("RUSTFLAGS", INSTRUMENTATION)
        .run()?;

    let (corpora, findings) = (folder.join("corpus"), folder.join("findings"));
    fs::create_dir_all(&findings)?;
    Command::new(example("samples", "dev")?)
        .arg("seeds")
        .arg(&corpora)
        .run()?;
    let mut report = Report::default();
    let chosen =
        |target: &&str| args.targets.is_empty() || args.targets.iter().any(|name| name == target);
    for target in TARGETS.into_iter().filter(chosen) {
        report.record(target, || {
            Command::new(folder.join(host).join("release").join(target))
                .arg(format!("-max_total_time={}", args.seconds))
                .arg(format!("-artifact_prefix={}/{target}-", findings.display()))
                .args(["-max_len=16384", "-timeout=10", "-rss_limit_mb=1024"])
                // The targets' own stream is closed: libraries' caught panics would flood it.
                .args(["-verbosity=0", "-print_final_stats=1", "-close_fd_mask=2"])
                .arg(corpora.join(target))
                .run()
        });
    }
    report.finish()
}
