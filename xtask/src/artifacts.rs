//! Building the binaries that other tasks run.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::shell::{Run, cargo};

pub const PRODUCT_CRATES: [&str; 9] = [
    "fetch-guard-common",
    "fetch-guard-kernel",
    "fetch-guard-egress",
    "fetch-guard-sandbox",
    "fetch-guard-client",
    "fetch-guard-server",
    "fetch-guard-node",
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

/// `fetch-guard` for tests and for trying out: optimised, but without the minutes that linking it whole takes.
pub fn product() -> Result<PathBuf> {
    binary("fast")
}

/// `fetch-guard` as it is shipped and measured.
pub fn release() -> Result<PathBuf> {
    binary("release")
}

/// Or the binary that [`PRODUCT_VARIABLE`] names.
fn binary(profile: &str) -> Result<PathBuf> {
    if let Some(path) = std::env::var_os(PRODUCT_VARIABLE) {
        return std::fs::canonicalize(&path)
            .with_context(|| format!("{PRODUCT_VARIABLE}={path:?}"));
    }
    let mut build = cargo();
    build.args([
        "build",
        "--profile",
        profile,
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

/// An example of the library, which shares the build of [`product`].
pub fn library_example(name: &str) -> Result<PathBuf> {
    example_of(&["fetch-guard-agent"], name, "fast")
}

/// An example of the converter. Selecting the binary's package too makes the two share a build.
pub fn example(name: &str, profile: &str) -> Result<PathBuf> {
    example_of(&["fetch-guard-agent", "fetch-guard-extract"], name, profile)
}

fn example_of(packages: &[&str], name: &str, profile: &str) -> Result<PathBuf> {
    let mut build = cargo();
    build.args(["build", "--profile", profile, "--example", name]);
    build.args(packages.iter().flat_map(|name| ["--package", name]));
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
