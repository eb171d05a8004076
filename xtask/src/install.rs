//! Installing what a task needs, if it is missing, from the registries that the machine is set up
//! to use. Only Debian packages go outside the cache.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::paths::{self, cached};
use crate::shell::{Run, as_root, step, which};

/// Installs Debian packages. It never removes one to make room.
pub fn debian(packages: &[&str]) -> Result<()> {
    let mut missing = packages.to_vec();
    missing.retain(|name| !is_installed(name));
    if missing.is_empty() {
        return Ok(());
    }
    let _lock = paths::lock("apt")?;
    // Another run may have installed them while this one waited.
    if missing.iter().all(|name| is_installed(name)) {
        return Ok(());
    }
    step(format!("Installing {}", missing.join(", ")));
    // A third party's broken source fails the update, and yet leaves Debian's lists usable.
    if let Err(error) = as_root("apt-get").args(["update", "-qq"]).run() {
        eprintln!("warning: {error}");
    }
    apt_install().args(missing).run()
}

/// `apt-get install` as root, asking nothing, and awaiting its packages.
pub fn apt_install() -> Command {
    let mut apt = as_root("apt-get");
    apt.env("DEBIAN_FRONTEND", "noninteractive");
    apt.args(["install", "-qq", "--no-install-recommends", "--no-remove"]);
    apt.args(["-o", "DPkg::Lock::Timeout=600", "-o", "Dpkg::Use-Pty=0"]);
    apt.stdout(std::io::stderr());
    apt
}

fn is_installed(package: &str) -> bool {
    let query = Command::new("dpkg-query")
        .args(["-Wf", "${db:Status-Status}", package])
        .output();
    query.is_ok_and(|output| output.stdout.starts_with(b"installed"))
}

/// Makes the conda-forge environment `name`, and returns its prefix. `arguments` are package
/// specifications, and options for `micromamba create`.
pub fn conda(name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let folder = cached(name, arguments, |folder| {
        step(format!(
            "Installing {} from conda-forge",
            arguments.join(" ")
        ));
        // Every environment shares one package cache.
        let _lock = paths::lock("conda")?;
        let micromamba = which("micromamba").context("conda-forge's packages need micromamba")?;
        Command::new(micromamba)
            .args([
                "create",
                "--yes",
                "--quiet",
                "--override-channels",
                "-c",
                "conda-forge",
            ])
            .arg("--prefix")
            .arg(folder.join("env"))
            .args(arguments)
            .run()
    })?;
    Ok(folder.join("env"))
}

/// Makes the Python environment `name`, and returns its folder. Its programs are in `bin`.
pub fn python(name: &str, requirements: &[&str]) -> Result<PathBuf> {
    cached(name, requirements, |folder| {
        debian(&["python3-venv"])?;
        step(format!("Installing {} from PyPI", requirements.join(" ")));
        Command::new("/usr/bin/python3")
            .args(["-m", "venv"])
            .arg(folder)
            .run()?;
        Command::new(folder.join("bin/pip"))
            .args(["install", "--quiet", "--disable-pip-version-check"])
            .args(requirements)
            .run()
    })
}

/// Installs Node from conda-forge, and returns the folder that holds `node` and `npm`.
pub fn node() -> Result<PathBuf> {
    Ok(conda("node", &["nodejs=22"])?.join("bin"))
}

/// Installs npm packages for [`node`], and returns the folder that holds their `node_modules`.
pub fn npm(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let node = node()?;
    cached(name, packages, |folder| {
        step(format!("Installing {} from npm", packages.join(" ")));
        Command::new(node.join("npm"))
            .env(
                "PATH",
                format!("{}:{}", node.display(), std::env::var("PATH")?),
            )
            .args([
                "install",
                "--silent",
                "--no-audit",
                "--no-fund",
                "--ignore-scripts",
                "--prefix",
            ])
            .arg(folder)
            .args(packages)
            .run()
    })
}
