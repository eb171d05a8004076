//! `cargo xtask dist`: the Debian package, the tarball and the container image.

pub mod deb;
pub mod image;
pub mod manifest;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::shell::{Run, step};
use crate::{artifacts, install, paths};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub struct Args {
    /// The image's name, without a tag
    #[arg(long, default_value = image::REPOSITORY)]
    repository: String,
    /// Only render deploy/kubernetes/fetch-guard.yaml from the chart
    #[arg(long)]
    manifest: bool,
}

pub fn run(args: Args) -> Result<()> {
    if args.manifest {
        return manifest::write();
    }
    let binary = artifacts::release()?;
    let folder = paths::target()?.join("dist");
    fs::create_dir_all(&folder)?;
    step("Packaging");
    let image = folder.join(format!("fetch-guard-{VERSION}-image.tar"));
    image::product(&binary, &args.repository, &image)?;
    for made in [
        deb::build(&binary, &folder)?,
        tarball(&binary, &folder)?,
        image,
    ] {
        println!("{}", made.display());
    }
    Ok(())
}

/// Its one top folder unpacks onto `/usr/local`.
pub fn tarball(binary: &Path, folder: &Path) -> Result<PathBuf> {
    let name = format!("fetch-guard-{VERSION}-{}-linux", std::env::consts::ARCH);
    let scratch = TempDir::new()?;
    let prefix = scratch.path().join(&name);
    lay_out(binary, &prefix)?;
    let unit = prefix.join("lib/systemd/system/fetch-guard.service");
    let text = fs::read_to_string(&unit)?.replace("=/usr/bin/", "=/usr/local/bin/");
    fs::write(unit, text)?;
    let settings = prefix.join("share/doc/fetch-guard/fetch-guard.env");
    put("deploy/systemd/fetch-guard.env", &settings)?;

    let archive = folder.join(format!("{name}.tar.gz"));
    tar(scratch.path(), &archive).args(["-z", &name]).run()?;
    Ok(archive)
}

/// The files of an installation, under a prefix such as `/usr`.
fn lay_out(binary: &Path, prefix: &Path) -> Result<()> {
    install::debian(&["binutils"])?;
    Command::new("install")
        .args(["-D", "--strip"])
        .arg(binary)
        .arg(prefix.join("bin/fetch-guard"))
        .run()?;
    let share = prefix.join("share");
    Command::new(binary).arg("manual").arg(&share).run()?;
    Command::new("gzip")
        .arg("-9nr")
        .arg(share.join("man"))
        .run()?;
    for (from, to) in [
        (
            "deploy/systemd/fetch-guard.service",
            "lib/systemd/system/fetch-guard.service",
        ),
        (
            "deploy/systemd/fetch-guard.sysusers",
            "lib/sysusers.d/fetch-guard.conf",
        ),
        ("LICENSE-MIT", "share/doc/fetch-guard/LICENSE-MIT"),
        ("LICENSE-APACHE", "share/doc/fetch-guard/LICENSE-APACHE"),
    ] {
        put(from, &prefix.join(to))?;
    }
    Ok(())
}

/// Copies a file of the checkout, making the folders on its way.
fn put(from: &str, to: &Path) -> Result<()> {
    Command::new("install")
        .args(["-D", "--mode=644"])
        .arg(paths::root().join(from))
        .arg(to)
        .run()
}

/// Awaits the names in `folder` to pack. Who packs them, and when, leaves no trace.
fn tar(folder: &Path, archive: &Path) -> Command {
    let mut tar = Command::new("tar");
    tar.args(["--create", "--sort=name", "--mtime=@1", "--mode=go=u,go-w"]);
    tar.args(["--owner=0", "--group=0", "--numeric-owner", "--file"]);
    tar.arg(archive).arg("--directory").arg(folder);
    tar
}
