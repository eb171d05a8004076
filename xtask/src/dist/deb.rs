//! The Debian package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{VERSION, lay_out, put};
use crate::shell::Run;
use crate::{install, paths};

const SETTINGS: &str = "etc/default/fetch-guard";

pub fn build(binary: &Path, folder: &Path) -> Result<PathBuf> {
    let scratch = TempDir::new()?;
    let root = scratch.path().join("root");
    lay_out(binary, &root.join("usr"))?;
    put("deploy/systemd/fetch-guard.env", &root.join(SETTINGS))?;
    fs::write(
        root.join("usr/share/doc/fetch-guard/copyright"),
        "You may use fetch-guard under LICENSE-MIT or LICENSE-APACHE, both in this folder.\n",
    )?;

    let architecture = Command::new("dpkg").arg("--print-architecture").read()?;
    let size = Command::new("du").arg("-sk").arg(&root).read()?;
    let size = size.split('\t').next().context("du gave no size")?;
    let debian = root.join("DEBIAN");
    fs::create_dir(&debian)?;
    let libraries = libraries(scratch.path())?;
    let control = format!(
        "\
Package: fetch-guard
Version: {VERSION}
Architecture: {architecture}
Maintainer: The fetch-guard project
Installed-Size: {size}
Depends: {libraries}, adduser, ca-certificates
Section: net
Priority: optional
Description: web fetch tool for LLM agents, kept off private networks by the kernel
 It fetches pages and documents as text, from the command line, over MCP or
 over REST. Members of the fetch-guard group use its service without privilege.
"
    );
    Command::new("install")
        .args(["--mode=755", "--target-directory"])
        .arg(&debian)
        .args(["postinst", "prerm", "postrm"])
        .current_dir(paths::root().join("deploy/debian"))
        .run()?;
    fs::write(debian.join("control"), control)?;
    fs::write(debian.join("conffiles"), format!("/{SETTINGS}\n"))?;
    Command::new("chmod")
        .args(["-R", "go=u,go-w"])
        .arg(&root)
        .run()?;

    let package = folder.join(format!("fetch-guard_{VERSION}_{architecture}.deb"));
    Command::new("dpkg-deb")
        .args(["--build", "--root-owner-group", "-Zgzip", "-z6"])
        .args([&root, &package])
        .read()?;
    Ok(package)
}

/// The packages of the shared libraries, each with the least version that has the binary's symbols.
fn libraries(scratch: &Path) -> Result<String> {
    install::debian(&["dpkg-dev"])?;
    // The tool works only in a source package.
    fs::create_dir(scratch.join("debian"))?;
    fs::write(scratch.join("debian/control"), "")?;
    let line = Command::new("dpkg-shlibdeps")
        .arg("-O")
        .arg("root/usr/bin/fetch-guard")
        .current_dir(scratch)
        .read()?;
    let packages = line.strip_prefix("shlibs:Depends=");
    Ok(packages.context("dpkg-shlibdeps named no library")?.into())
}
