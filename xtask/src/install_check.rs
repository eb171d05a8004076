//! Proof that each documented way to get the binary gives one that fetches.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::artifacts::{self, PRODUCT_CRATES};
use crate::lab::Lab;
use crate::paths;
use crate::report::Report;
use crate::shell::{Run, cargo, which};

const PAGE: &str = "https://docs.lab.test/python/library/json.html";

/// Tries the ways whose names contain one of `filters`, or all of them.
pub fn run(filters: &[String], report: &mut Report) -> Result<()> {
    let lab = Lab::without_product()?;
    let mut attempt = |name: &str, way: fn(&Lab) -> Result<()>| {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            report.record(name, || way(&lab));
        }
    };
    attempt("cargo xtask run fetch", through_xtask);
    attempt("cargo install from git", from_git);
    attempt("cargo install from the packaged crates", from_packages);
    Ok(())
}

fn through_xtask(lab: &Lab) -> Result<()> {
    // The lab has no network, so cargo must have all of its downloads first.
    artifacts::product()?;
    let mut run = lab.command(cargo().get_program());
    expect_page(
        run.current_dir(paths::root())
            .args(["xtask", "run", "fetch", PAGE]),
    )
}

fn from_git(lab: &Lab) -> Result<()> {
    let repository = format!("file://{}", paths::root().display());
    install_and_fetch(
        lab,
        &["--locked", "--git", &repository, "fetch-guard-agent"],
    )
}

/// Packages the crates as for publishing, and builds from those files alone.
fn from_packages(lab: &Lab) -> Result<()> {
    let mut package = cargo();
    package.args([
        "package",
        "--no-verify",
        "--allow-dirty",
        "--exclude-lockfile",
    ]);
    package
        .args(PRODUCT_CRATES.iter().flat_map(|name| ["--package", name]))
        .run()?;

    let unpacked = tempfile::tempdir()?;
    let mut manifest =
        String::from("[workspace]\nresolver = '3'\nmembers = ['*-*']\n[patch.crates-io]\n");
    for name in PRODUCT_CRATES {
        let folder = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
        let archive = paths::target()?.join(format!("package/{folder}.crate"));
        Command::new("tar")
            .arg("-xf")
            .arg(archive)
            .current_dir(&unpacked)
            .run()?;
        // Stands in for the registry, which does not have these versions yet.
        manifest += &format!("{name} = {{ path = '{folder}' }}\n");
    }
    // The same versions and profile, so that the dependencies are not compiled again.
    let ours = fs::read_to_string(paths::root().join("Cargo.toml"))?;
    manifest += &ours[ours.find("[profile.").context("no profile")?..];
    fs::write(unpacked.path().join("Cargo.toml"), manifest)?;
    fs::copy(
        paths::root().join("Cargo.lock"),
        unpacked.path().join("Cargo.lock"),
    )?;

    let agent = unpacked
        .path()
        .join(format!("fetch-guard-agent-{}", env!("CARGO_PKG_VERSION")));
    install_and_fetch(lab, &["--locked", "--path", &agent.to_string_lossy()])
}

fn install_and_fetch(lab: &Lab, source: &[&str]) -> Result<()> {
    let prefix = tempfile::tempdir()?;
    let mut install = cargo();
    install
        .current_dir(&prefix)
        .arg("install")
        .args(source)
        .arg("--root")
        .arg(prefix.path());
    // The target folder is shared for the dependencies' sake, but there cargo would take the
    // checkout's build of our own crates for this one. A new wrapper keeps the two apart.
    let wrapper = prefix.path().join("env");
    std::os::unix::fs::symlink(which("env")?, &wrapper)?;
    install
        .env("RUSTC_WORKSPACE_WRAPPER", wrapper)
        .arg("--target-dir")
        .arg(paths::target()?);
    let messages = install
        .arg("--message-format=json-render-diagnostics")
        .read()?;
    for name in PRODUCT_CRATES.map(|name| name.replace('-', "_")) {
        let mut messages = messages.lines().flat_map(serde_json::from_str::<Value>);
        let compiled =
            messages.any(|message| message["target"]["name"] == name && message["fresh"] == false);
        ensure!(
            compiled,
            "{name} was not compiled from the source under test"
        );
    }

    let mut fetch = lab.command(prefix.path().join("bin/fetch-guard"));
    expect_page(fetch.current_dir(Path::new("/")).args(["fetch", PAGE]))
}

fn expect_page(fetch: &mut Command) -> Result<()> {
    let result: Value = serde_json::from_str(&fetch.arg("--json").read()?)?;
    let content = result["content"].as_str().unwrap_or_default();
    ensure!(
        result["enforcement"] == "kernel" && content.contains("JSON encoder and decoder"),
        "unexpected result: {result:.400}"
    );
    Ok(())
}
