//! `cargo xtask lint`: formatting, and each language's linter.

use std::process::Command;

use anyhow::Result;

use crate::report::Report;
use crate::shell::{Run, cargo_at_low_priority};
use crate::{install, layout, paths};

#[derive(clap::Args)]
pub struct Args {
    /// Only these of rustfmt, clippy, layout, deny, shellcheck, python and javascript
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
    lint("layout", layout::check);
    lint("deny", deny);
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

/// Licences, sources and second versions of a crate; and advisories, where their database is at hand.
fn deny() -> Result<()> {
    let mut deny =
        in_root(install::conda("cargo-deny", &["cargo-deny=0.19"])?.join("bin/cargo-deny"));
    // The first run downloads the crates of other platforms, which cargo's metadata lists.
    crate::shell::cargo()
        .args(["fetch", "--quiet", "--locked"])
        .run()?;
    deny.args([
        "--locked",
        "check",
        "--disable-fetch",
        "--hide-inclusion-graph",
        "licenses",
        "bans",
        "sources",
    ]);
    let home = std::env::var_os("CARGO_HOME")
        .map(Into::into)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    match home.is_some_and(|home: std::path::PathBuf| home.join("advisory-dbs").exists()) {
        true => _ = deny.arg("advisories"),
        false => {
            eprintln!("Advisories are not checked: `cargo deny fetch db` gets their database.")
        }
    }
    deny.run()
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
