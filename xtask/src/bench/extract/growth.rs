//! Time and memory for a very large input, against one a tenth of its size.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::tools::{self, Job, Tool};
use crate::shell::Run;

const ROUNDS: usize = 5;

pub fn measure(work: &Path) -> Result<()> {
    Command::new(crate::artifacts::example("samples", "release")?)
        .arg("growth")
        .arg(work)
        .run()?;
    let cost = |name: String| {
        let job = Job {
            path: work.join(&name),
            id: name,
            content_type: "",
            url: String::new(),
        };
        let cost = tools::race(&[Tool::Ours], &[job], work, ROUNDS)?[0];
        ensure!(cost.failures == 0.0, "a sample failed to convert");
        Ok((
            cost.milliseconds,
            cost.peak_kib.context("no peak memory")? / 1024.0,
        ))
    };
    println!(
        "\n| Input | CPU ms, a tenth | CPU ms | Ratio | Peak MiB, a tenth | Peak MiB | Ratio |"
    );
    println!("{}|", "| --- ".repeat(7));
    for (title, extension) in [
        ("10 MB page", "html"),
        ("1,000-page PDF", "pdf"),
        ("100,000-row sheet", "xlsx"),
    ] {
        let (small_time, small_memory) = cost(format!("small.{extension}"))?;
        let (time, memory) = cost(format!("large.{extension}"))?;
        println!(
            "| {title} | {small_time:.0} | {time:.0} | {:.1} | {small_memory:.0} | {memory:.0} | {:.1} |",
            time / small_time,
            memory / small_memory
        );
    }
    Ok(())
}
