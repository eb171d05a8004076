//! The converters, ours and the peers', behind one way of running them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::artifacts::example;
use crate::shell::{Run, cargo, step};
use crate::{install, paths};

const PYTHON_PEERS: [&str; 8] = [
    "trafilatura==2.4.0",
    "lxml_html_clean",
    "resiliparse==2.1.0",
    "html-to-markdown==3.21.2",
    "pypdfium2==5.16.1",
    "pymupdf==2.2",
    "pymupdf4llm==2.2",
    "firecrawl-anydoc==0.2.4",
];

#[derive(Clone, Copy)]
pub enum Tool {
    Ours,
    Rust(&'static str),
    Python(&'static str),
}

/// One file to convert.
pub struct Job {
    pub id: String,
    pub path: PathBuf,
    pub content_type: &'static str,
    pub url: String,
}

/// What a tool reports about one run.
#[derive(Clone, Copy)]
pub struct Cost {
    /// CPU time in the converter's calls, for each file.
    pub milliseconds: f64,
    pub failures: f64,
    /// Only ours reports it.
    pub peak_kib: Option<f64>,
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ours => "fetch-guard",
            Self::Rust(name) | Self::Python(name) => name,
        }
    }

    fn command(self) -> Result<Command> {
        let peers = paths::root().join("xtask/peers");
        let mut command;
        match self {
            Self::Ours => command = Command::new(example("convert", "release")?),
            Self::Rust(name) => {
                cargo()
                    .args([
                        "build",
                        "--quiet",
                        "--release",
                        "--locked",
                        "--target-dir",
                        "target",
                    ])
                    .current_dir(&peers)
                    .run()?;
                command = Command::new(peers.join("target/release/extraction-peers"));
                command.arg(name);
            }
            Self::Python(name) => {
                command = Command::new(
                    install::python("extraction-peers", &PYTHON_PEERS)?.join("bin/python"),
                );
                command.arg(peers.join("convert.py")).arg(name);
            }
        }
        Ok(command)
    }
}

/// Runs the tools in turns, `rounds` times, and gives each one's fastest run. A tool's output is
/// left in the folder of its name under `work`.
pub fn race(tools: &[Tool], jobs: &[Job], work: &Path, rounds: usize) -> Result<Vec<Cost>> {
    let list = work.join("jobs.tsv");
    let line = |job: &Job| {
        format!(
            "{}\t{}\t{}\t{}\n",
            job.id,
            job.path.display(),
            job.content_type,
            job.url
        )
    };
    fs::create_dir_all(work)?;
    fs::write(&list, jobs.iter().map(line).collect::<String>())?;
    let mut commands = Vec::new();
    for tool in tools {
        let out = work.join(tool.name());
        if out.exists() {
            fs::remove_dir_all(&out)?;
        }
        fs::create_dir(&out)?;
        let mut command = tool.command()?;
        command.arg(&list).arg(out);
        commands.push(command);
    }
    let mut best: Vec<Cost> = Vec::new();
    for _ in 0..rounds {
        for (index, command) in commands.iter_mut().enumerate() {
            let cost = parse(&command.read()?, jobs.len())
                .with_context(|| format!("{command:?} gave no figures"))?;
            match best.get_mut(index) {
                None => best.push(cost),
                Some(best) if cost.milliseconds < best.milliseconds => *best = cost,
                Some(_) => {}
            }
        }
    }
    Ok(best)
}

fn parse(report: &str, files: usize) -> Option<Cost> {
    let mut figures = report
        .lines()
        .last()?
        .split(' ')
        .map_while(|figure| figure.parse::<f64>().ok());
    Some(Cost {
        milliseconds: figures.next()? * 1000.0 / files as f64,
        failures: figures.next()?,
        peak_kib: figures.next(),
    })
}

/// Says which tools are about to run.
pub fn announce(tools: &[Tool], jobs: &[Job]) {
    let names: Vec<_> = tools.iter().map(|tool| tool.name()).collect();
    step(format!(
        "Converting {} files with {}",
        jobs.len(),
        names.join(", ")
    ));
}
