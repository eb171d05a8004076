//! `cargo xtask lint`: formatting, and each language's linter.

use std::process::Command;

use anyhow::Result;

use crate::report::Report;
use crate::shell::{Run, cargo_at_low_priority};
use crate::{install, paths};

#[derive(clap::Args)]
pub struct Args {
    /// Only these of rustfmt, clippy, shellcheck, python and javascript
    only: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let mut report = Report::default();
    let mut lint = |name: &str, check: fn() -> Result<()>| {
        if args.only.is_empty() || args.only.iter().any(|wanted| wanted == name) {
            report.record(name, check);
        }
    };
    lint("rustfmt", rustfmt);
    lint("clippy", clippy);
    lint("shellcheck", shellcheck);
    lint("python", python);
    lint("javascript", javascript);
    report.finish()
}

fn clippy() -> Result<()> {
    let mut clippy = cargo_at_low_priority();
    clippy.args(["clippy", "--workspace", "--all-targets", "--locked"]);
    clippy.args(["--", "-D", "warnings"]).run()
}

/// File by file, so that crates outside the workspace are covered too.
fn rustfmt() -> Result<()> {
    in_root("rustfmt")
        .args(["--check", "--edition", "2024"])
        .args(tracked(&["*.rs"])?)
        .run()
}

fn shellcheck() -> Result<()> {
    install::debian(&["shellcheck"])?;
    let scripts = in_root("git")
        .args([
            "grep",
            "-lE",
            "^#!.*[/ ](ba|da)?sh$",
            "--",
            ":!*.rs",
            ":!*.md",
        ])
        .read()?;
    in_root("shellcheck").args(scripts.lines()).run()
}

fn python() -> Result<()> {
    let files = tracked(&["*.py"])?;
    if files.is_empty() {
        return Ok(());
    }
    let tools = install::python("python-lint", &["ruff", "mypy"])?.join("bin");
    in_root(tools.join("ruff"))
        .args(["check", "--no-cache"])
        .args(&files)
        .run()?;
    in_root(tools.join("ruff"))
        .args(["format", "--check", "--no-cache"])
        .args(&files)
        .run()?;
    // One at a time, as they are separate programs and may share a name.
    for file in &files {
        let mut mypy = in_root(tools.join("mypy"));
        mypy.arg("--strict")
            .arg("--cache-dir")
            .arg(paths::cache()?.join("mypy"));
        if let Some(environment) = crate::needs::python_for(file)? {
            mypy.arg("--python-executable")
                .arg(environment.join("bin/python"));
        }
        mypy.arg(file).run()?;
    }
    Ok(())
}

fn javascript() -> Result<()> {
    let tools = install::npm("javascript-lint", &["@biomejs/biome@2.6.12"])?;
    let mut biome = in_root(install::node()?.join("node"));
    biome.arg(tools.join("node_modules/.bin/biome"));
    biome
        .args(["check", "--error-on-warnings"])
        .args(tracked(&["*.mjs"])?)
        .run()
}

fn tracked(patterns: &[&str]) -> Result<Vec<String>> {
    let files = in_root("git")
        .args(["ls-files", "--"])
        .args(patterns)
        .read()?;
    Ok(files.lines().map(String::from).collect())
}

fn in_root(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(paths::root());
    command
}
