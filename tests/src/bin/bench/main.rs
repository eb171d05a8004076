//! `bench [CASE...]` measures whole calls beside the peers, inside the lab, and prints the table of
//! `docs/figures.md`. `cargo xtask bench` installs the peers, and names them in `BENCH_*` variables.

mod cases;
mod http;
mod inputs;
mod link;
mod mcp;
mod service;
mod site;
mod table;
mod timing;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use site::Site;
use table::Table;

fn main() -> Result<ExitCode> {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    for name in &wanted {
        let known = cases::ALL.iter().any(|(case, _)| case == name);
        ensure!(known, "there is no case called {name}");
    }
    // A thousand waiting calls need more than the usual 1,024 descriptors.
    let maximum = getrlimit(Resource::Nofile).maximum;
    let current = maximum;
    setrlimit(Resource::Nofile, Rlimit { current, maximum })?;

    let site = Site::start()?;
    println!("Measured on {}.\n", hardware()?);
    let mut table = Table::begin();
    for (name, measure) in cases::ALL {
        if (wanted.is_empty() || wanted.iter().any(|case| case == name))
            && let Err(error) = measure(&site, &mut table)
        {
            table.fail(name, &error);
        }
    }
    Ok(table.end())
}

/// A path that `cargo xtask bench` passes in a variable.
fn provided(variable: &str) -> Result<PathBuf> {
    let path = std::env::var_os(variable).with_context(|| format!("{variable} is not set"))?;
    Ok(path.into())
}

fn hardware() -> Result<String> {
    let processors = std::fs::read_to_string("/proc/cpuinfo")?;
    let model = processors
        .lines()
        .find(|line| line.starts_with("model name"));
    let model = model.and_then(|line| line.split_once(": "));
    let model = model.map_or("an unnamed processor", |(_, model)| model);
    let kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease")?;
    let version = kernel.split(['-', '\n']).next().unwrap_or_default();
    Ok(format!(
        "{} cores of {model}, under Linux {version}",
        cores()
    ))
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
