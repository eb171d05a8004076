//! Building the binaries that other tasks run.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::shell::{Run, cargo};

pub const PRODUCT_CRATES: [&str; 3] = [
    "fetch-guard-common",
    "fetch-guard-extract",
    "fetch-guard-agent",
];

/// Names a binary to use instead of building one.
pub const PRODUCT_VARIABLE: &str = "FETCH_GUARD_BIN";

/// An executable that cargo built.
pub struct Executable {
    pub name: String,
    pub path: PathBuf,
}

/// The release build of `fetch-guard`, or the binary that [`PRODUCT_VARIABLE`] names.
pub fn product() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os(PRODUCT_VARIABLE) {
        return std::fs::canonicalize(&path)
            .with_context(|| format!("{PRODUCT_VARIABLE}={path:?}"));
    }
    let mut build = cargo();
    build.args([
        "build",
        "--release",
        "--package",
        "fetch-guard-agent",
        "--bin",
        "fetch-guard",
    ]);
    Ok(executables(&mut build, "bin")?
        .pop()
        .context("no binary was built")?
        .path)
}

/// An example of a product crate. With the profile `dev`, it shares the unit tests' build.
pub fn example(name: &str, profile: &str) -> Result<PathBuf> {
    let mut build = cargo();
    build.args(["build", "--profile", profile, "--example", name]);
    build.args(PRODUCT_CRATES.iter().flat_map(|name| ["--package", name]));
    let example = executables(&mut build, "example")?.pop();
    Ok(example.context("no example was built")?.path)
}

/// A program of the tests crate, such as `lab` or `probe`.
pub fn lab_program(name: &str) -> Result<PathBuf> {
    // The lab takes `probe` from the folder that it is in.
    let mut build = cargo();
    build.args(["build", "--quiet", "--package", "fetch-guard-tests"]);
    build.args(["--bin", "lab", "--bin", "probe", "--bin", name]);
    let program = executables(&mut build, "bin")?
        .into_iter()
        .find(|built| built.name == name);
    Ok(program
        .with_context(|| format!("{name} was not built"))?
        .path)
}

/// The black-box test binaries with these names, or all of them.
pub fn suites(names: &[impl AsRef<str>]) -> Result<Vec<Executable>> {
    let mut build = cargo();
    build.args(["build", "--package", "fetch-guard-tests"]);
    if names.is_empty() {
        build.args(["--test", "*"]);
    }
    for name in names {
        build.args(["--test", name.as_ref()]);
    }
    let mut suites = executables(&mut build, "test")?;
    suites.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(suites)
}

/// Runs a cargo build, and returns its executables of one kind of target.
fn executables(build: &mut Command, kind: &str) -> Result<Vec<Executable>> {
    let messages = build
        .arg("--message-format=json-render-diagnostics")
        .read()?;
    let executable = |line| {
        let message: Value = serde_json::from_str(line).ok()?;
        (message["target"]["kind"][0] == kind).then_some(Executable {
            name: message["target"]["name"].as_str()?.into(),
            path: message["executable"].as_str()?.into(),
        })
    };
    Ok(messages.lines().filter_map(executable).collect())
}
