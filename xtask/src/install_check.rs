//! Proof that each documented way to get the binary gives one that fetches.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::artifacts::{self, PRODUCT_CRATES};
use crate::lab::Lab;
use crate::paths;
use crate::report::Report;
use crate::shell::{Run, cargo};

const PAGE: &str = "https://docs.lab.test/python/library/json.html";

pub fn run(report: &mut Report) -> Result<()> {
    let lab = Lab::without_product()?;
    report.record("cargo xtask run fetch", || {
        // The lab has no network, so cargo must have all of its downloads first.
        artifacts::product()?;
        let mut run = lab.command(cargo().get_program());
        expect_page(
            run.current_dir(paths::root())
                .args(["xtask", "run", "fetch", PAGE]),
        )
    });
    report.record("cargo install from git", || {
        let repository = format!("file://{}", paths::root().display());
        install_and_fetch(
            &lab,
            &["--locked", "--git", &repository, "fetch-guard-agent"],
        )
    });
    report.record("cargo install from the packaged crates", || {
        from_packages(&lab)
    });
    Ok(())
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
    install.arg("--target-dir").arg(paths::target()?).run()?;

    let mut fetch = lab.command(prefix.path().join("bin/fetch-guard"));
    expect_page(fetch.current_dir(Path::new("/")).args(["fetch", PAGE]))
}

fn expect_page(fetch: &mut Command) -> Result<()> {
    let result: serde_json::Value = serde_json::from_str(&fetch.arg("--json").read()?)?;
    let content = result["content"].as_str().unwrap_or_default();
    ensure!(
        result["enforcement"] == "kernel" && content.contains("JSON encoder and decoder"),
        "unexpected result: {result:.400}"
    );
    Ok(())
}
