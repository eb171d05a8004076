//! Debian's cloud kernels.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::archive::Archive;
use crate::shell::{Run, step, which};
use crate::{install, paths};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Series {
    #[value(name = "5.10")]
    V5_10,
    #[value(name = "6.1")]
    V6_1,
    #[value(name = "6.12")]
    V6_12,
}

impl Series {
    /// Its name, the suites that have it, and the metapackage that follows its newest build.
    fn source(self) -> (&'static str, &'static [&'static str], &'static str) {
        const BOOKWORM: &[&str] = &["bookworm", "bookworm-security"];
        match self {
            Self::V5_10 => ("5.10", &["bullseye"], "linux-image-cloud-amd64"),
            Self::V6_1 => ("6.1", BOOKWORM, "linux-image-cloud-amd64"),
            Self::V6_12 => ("6.12", BOOKWORM, "linux-image-6.12-cloud-amd64"),
        }
    }
}

impl std::fmt::Display for Series {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.source().0)
    }
}

/// An unpacked kernel package.
pub struct Kernel {
    /// Holds `boot` and `lib/modules`, the latter indexed for modprobe.
    pub root: PathBuf,
    /// What `uname -r` prints.
    pub release: String,
}

impl Kernel {
    /// Downloads it, unless the cache has it.
    pub fn get(series: Series) -> Result<Self> {
        install::debian(&["kmod", "xz-utils"])?;
        let (name, suites, metapackage) = series.source();
        let root = paths::cached(&format!("linux-{name}"), series.source(), |root| {
            step(format!("Downloading Linux {name}"));
            let archive = Archive::open(suites)?;
            let dependencies = archive.dependencies(metapackage)?;
            let release = dependencies
                .iter()
                .find_map(|name| name.strip_prefix("linux-image-"));
            let release = release.with_context(|| format!("{metapackage} names no kernel"))?;
            archive.unpack(&[&format!("linux-image-{release}")], root)?;
            fs::write(root.join("release"), release)?;
            Command::new(which("depmod")?)
                .arg("-b")
                .arg(root)
                .arg(release)
                .run()
        })?;
        Ok(Self {
            release: fs::read_to_string(root.join("release"))?,
            root,
        })
    }

    pub fn image(&self) -> PathBuf {
        self.root.join(format!("boot/vmlinuz-{}", self.release))
    }

    /// The files of these modules and of their dependencies, in loading order. A module that is
    /// built in has none.
    pub fn module_files(&self, modules: &[&str]) -> Result<Vec<PathBuf>> {
        let mut modprobe = Command::new(which("modprobe")?);
        modprobe.args([
            "--all",
            "--show-depends",
            "--config",
            "/dev/null",
            "-S",
            &self.release,
            "-d",
        ]);
        let mut files = Vec::new();
        for line in modprobe.arg(&self.root).args(modules).read()?.lines() {
            if let Some(file) = line
                .strip_prefix("insmod ")
                .map(|file| PathBuf::from(file.trim()))
                && !files.contains(&file)
            {
                files.push(file);
            }
        }
        Ok(files)
    }
}
