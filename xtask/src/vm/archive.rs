//! Packages of any Debian release, from the machine's own mirror, without touching its apt state.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::paths;
use crate::shell::{Run, as_root};

/// Fresh package lists of some suites, on a system where nothing is installed.
pub struct Archive {
    state: TempDir,
}

impl Archive {
    /// `suites` are such as `bookworm` and `bookworm-security`.
    pub fn open(suites: &[&str]) -> Result<Self> {
        let state = TempDir::with_prefix_in("apt-", paths::cache()?)?;
        for folder in ["lists/partial", "cache/archives/partial", "empty"] {
            fs::create_dir_all(state.path().join(folder))?;
        }
        let sources: Result<String> = suites.iter().map(|suite| source_line(suite)).collect();
        fs::write(state.path().join("sources.list"), sources?)?;
        fs::write(state.path().join("status"), "")?;
        let archive = Self { state };
        archive
            .apt("apt-get")
            .args(["update", "-qq", "--error-on=any"])
            .run()?;
        Ok(archive)
    }

    /// The packages that `package` depends on directly.
    pub fn dependencies(&self, package: &str) -> Result<Vec<String>> {
        let listing = self.apt("apt-cache").args(["depends", package]).read()?;
        let names = listing
            .lines()
            .filter_map(|line| line.trim().strip_prefix("Depends: "));
        Ok(names.map(String::from).collect())
    }

    /// Unpacks exactly these packages under `root`. No maintainer script runs.
    pub fn unpack(&self, packages: &[&str], root: &Path) -> Result<()> {
        let mut download = self.apt("apt-get");
        download
            .current_dir(self.downloads())
            .args(["download", "-qq"])
            .args(packages)
            .run()?;

        // Packages old and new then agree on where their files go.
        for folder in ["bin", "sbin", "lib", "lib64"] {
            fs::create_dir_all(root.join("usr").join(folder))?;
            if !root.join(folder).exists() {
                std::os::unix::fs::symlink(format!("usr/{folder}"), root.join(folder))?;
            }
        }
        for entry in fs::read_dir(self.downloads())? {
            let package = entry?.path();
            if package
                .extension()
                .is_some_and(|extension| extension == "deb")
            {
                let script =
                    r#"dpkg-deb --fsys-tarfile "$1" | tar -x --keep-directory-symlink -C "$2""#;
                Command::new("bash")
                    .args(["-o", "pipefail", "-c", script, "unpack"])
                    .arg(&package)
                    .arg(root)
                    .run()?;
                fs::remove_file(package)?;
            }
        }
        Ok(())
    }

    fn downloads(&self) -> PathBuf {
        self.state.path().join("cache/archives")
    }

    fn apt(&self, program: &str) -> Command {
        let mut apt = Command::new(program);
        for (option, name) in [
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "empty"),
            ("Dir::State::Lists", "lists"),
            ("Dir::State::status", "status"),
            ("Dir::Cache", "cache"),
        ] {
            apt.arg(format!(
                "-o{option}={}",
                self.state.path().join(name).display()
            ));
        }
        // apt's own download user cannot enter the cache.
        apt.args([
            "-oAPT::Sandbox::User=root",
            "-oAPT::Architecture=amd64",
            "-oAcquire::Languages=none",
        ]);
        apt
    }
}

/// The line of a sources list for `suite`, on the mirror that this machine uses.
pub fn source_line(suite: &str) -> Result<String> {
    let label = if suite.ends_with("-security") {
        "Label: Debian-Security"
    } else {
        "Label: Debian"
    };
    let mirrors = || {
        Command::new("apt-get")
            .args(["indextargets", "--format", "$(REPO_URI)", label])
            .read()
    };
    if mirrors()?.is_empty() {
        as_root("apt-get").args(["update", "-qq"]).succeeds();
    }
    let mirrors = mirrors()?;
    let mirror = mirrors
        .lines()
        .next()
        .with_context(|| format!("apt has no source with {label:?}"))?;
    Ok(format!(
        "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {mirror} {suite} main\n"
    ))
}
