//! Whole calls beside the peers. The measurement is the lab program `bench`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::lab::Lab;
use crate::shell::{Run, cargo, step};
use crate::{artifacts, install, paths};

const FETCHKIT: &str = "fetchkit-cli@0.7.0";
const REFERENCE: &str = "mcp-server-fetch==2026.10.24";
const PROGRAMS: [&str; 4] = ["poppler-utils", "squid", "tinyproxy-bin", "wrk"];
const PDFS: [&str; 4] = [
    "debian-faq",
    "debian-refcard",
    "maint-guide",
    "packaging-tutorial",
];
const CASES: [&str; 10] = [
    "html", "pdf", "article", "start", "cold", "delay", "serve", "proxy", "load", "memory",
];

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The cases to measure [default: all]
    #[arg(long, value_delimiter = ',', value_parser = CASES)]
    only: Vec<String>,
    /// Also time calls for a sample of the pages and PDFs below this folder, gzipped or not
    #[arg(long, value_name = "FOLDER")]
    inputs: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    install::debian(&[PROGRAMS, PDFS].concat())?;
    let reference = install::python("mcp-server-fetch", &[REFERENCE])?;
    let lab = Lab {
        product: Some(artifacts::release()?),
        ..Lab::without_product()?
    };
    let mut bench = lab.command(artifacts::lab_program("bench")?);
    bench.env("BENCH_REFERENCE", reference.join("bin/mcp-server-fetch"));
    bench.env("BENCH_FETCHKIT", fetchkit()?);
    if args.only.is_empty() || args.only.iter().any(|case| case == "serve") {
        bench.env("BENCH_CONVERT", artifacts::example("convert", "release")?);
    }
    if let Some(folder) = args.inputs {
        let found = folder.canonicalize();
        bench.env(
            "BENCH_INPUTS",
            found.with_context(|| format!("no folder at {}", folder.display()))?,
        );
    }
    bench.args(args.only).replace_us()
}

fn fetchkit() -> Result<PathBuf> {
    let root = paths::cached("fetchkit", FETCHKIT, |folder| {
        step(format!("Building {FETCHKIT}"));
        cargo()
            .args(["install", "--quiet", "--locked", FETCHKIT, "--root"])
            .arg(folder)
            .run()
    })?;
    Ok(root.join("bin/fetchkit"))
}
