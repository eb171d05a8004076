//! A guest's first file system, assembled from files of this machine.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::kernel::Kernel;
use crate::install;
use crate::shell::{Run, which};

pub const PACKAGES: &[&str] = &["busybox-static", "cpio"];

pub struct Initramfs {
    tree: TempDir,
}

impl Initramfs {
    /// A tree with the usual folders, and busybox's commands in `/bin`.
    pub fn new() -> Result<Self> {
        install::debian(PACKAGES)?;
        let initramfs = Self {
            tree: TempDir::new()?,
        };
        fs::set_permissions(&initramfs.tree, Permissions::from_mode(0o755))?;
        for folder in ["dev", "etc", "proc", "run", "sys", "tmp", "var", "modules"] {
            fs::create_dir(initramfs.place(folder)?)?;
        }
        symlink("/run", initramfs.place("var/run")?)?;
        let busybox = which("busybox")?;
        initramfs.copy(&busybox, "/bin/busybox")?;
        for name in Command::new(busybox)
            .arg("--list")
            .read()?
            .lines()
            .filter(|&name| name != "busybox")
        {
            symlink("busybox", initramfs.place("bin")?.join(name))?;
        }
        Ok(initramfs)
    }

    /// Where a path of the guest is on this machine. Its parent folders are made.
    pub fn place(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let path = path.as_ref();
        let place = self
            .tree
            .path()
            .join(path.strip_prefix("/").unwrap_or(path));
        fs::create_dir_all(place.parent().context("no parent")?)?;
        Ok(place)
    }

    /// Writes a file that anyone can read and run.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let place = self.place(path)?;
        fs::write(&place, content)?;
        Ok(fs::set_permissions(place, Permissions::from_mode(0o755))?)
    }

    pub fn copy(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<()> {
        let (from, place) = (from.as_ref(), self.place(to)?);
        // Otherwise the copy would be written through one of busybox's links.
        if place.is_symlink() {
            fs::remove_file(&place)?;
        }
        fs::copy(from, place).with_context(|| format!("copying {}", from.display()))?;
        Ok(())
    }

    /// Copies a program, and the shared libraries that it needs.
    pub fn program(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<()> {
        self.copy(&from, to)?;
        // It fails on a static program, which needs nothing.
        let listing = Command::new("ldd").arg(from.as_ref()).output()?.stdout;
        for library in String::from_utf8(listing)?
            .split_whitespace()
            .filter(|word| word.starts_with('/'))
        {
            if !self.place(library)?.exists() {
                self.copy(library, library)?;
            }
        }
        Ok(())
    }

    /// Puts modules in `/modules`, named so that `for m in /modules/*.ko` gives the loading order.
    pub fn modules(&self, kernel: &Kernel, modules: &[&str]) -> Result<()> {
        for (order, file) in kernel.module_files(modules)?.iter().enumerate() {
            let unpacked = File::create(self.place(format!("modules/{order:03}.ko"))?)?;
            // With --force, a module that is not compressed passes through.
            Command::new("xz")
                .args(["--decompress", "--stdout", "--force"])
                .arg(file)
                .stdout(unpacked)
                .run()?;
        }
        Ok(())
    }

    /// Writes the archive, uncompressed: an emulated CPU copies far faster than it inflates.
    pub fn pack(&self, archive: &Path) -> Result<()> {
        Command::new("sh")
            .args([
                "-c",
                "find . -print0 | cpio --null --create --quiet --format=newc --owner=0:0",
            ])
            .current_dir(&self.tree)
            .stdout(File::create(archive)?)
            .run()
    }
}
