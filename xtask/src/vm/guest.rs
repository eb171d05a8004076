//! A guest that holds a small copy of the lab, and runs one job in it.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::initramfs::Initramfs;
use super::kernel::Kernel;
use super::qemu::{Machine, within};
use crate::lab::Lab;
use crate::shell::which;

const TIME_LIMIT_SECONDS: u32 = 1500;

const MODULES: &[&str] = &[
    "virtio_pci",
    "virtio_console",
    "virtio_rng",
    "vsock",
    "veth",
    "nft_nat",
    "nft_chain_nat",
];

/// Those that busybox lacks, or has too little of.
const TOOLS: &[&str] = &[
    "curl", "dnsmasq", "ip", "mount", "nft", "nginx", "openssl", "setpriv", "umount", "unshare",
];

/// What the lab reads, with one page and one PDF of its sites.
const FILES: &[&str] = &[
    "/etc/nginx/mime.types",
    "/usr/share/doc/python3.11/html/library/socket.html",
    "/usr/share/doc/debian-policy/fhs/fhs-3.0.pdf.gz",
];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Cgroups {
    /// cgroup v2 alone, with controllers
    Unified,
    /// The controllers in v1, and a bare v2 tree beside them
    Hybrid,
}

impl std::fmt::Display for Cgroups {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(if *self == Self::Unified {
            "unified"
        } else {
            "hybrid"
        })
    }
}

pub struct Guest {
    kernel: Kernel,
    /// Programs in its `/usr/bin` are on the job's `PATH`.
    pub files: Initramfs,
}

impl Guest {
    pub fn new(kernel: Kernel, lab: &Lab) -> Result<Self> {
        let files = Initramfs::new()?;
        files.write("/init", include_str!("init.sh"))?;
        files.modules(&kernel, MODULES)?;
        for tool in TOOLS {
            files.program(which(tool)?, format!("/usr/bin/{tool}"))?;
        }
        // Unlike busybox's, this shell does not prefer built-in commands to those above.
        files.program(which("dash")?, "/bin/sh")?;
        files.program(&lab.launcher, "/usr/bin/lab")?;
        files.program(lab.launcher.with_file_name("probe"), "/usr/bin/probe")?;
        files.program(
            lab.product.as_ref().context("no product")?,
            "/usr/bin/fetch-guard",
        )?;
        for file in FILES {
            files.copy(file, file)?;
        }
        files.write(
            "/etc/passwd",
            "root:x:0:0::/:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n",
        )?;
        files.write("/etc/group", "root:x:0:\nnogroup:x:65534:\n")?;
        for file in [
            "/etc/hosts",
            "/etc/resolv.conf",
            "/etc/ssl/certs/ca-certificates.crt",
        ] {
            files.write(file, "")?;
        }
        Ok(Self { kernel, files })
    }

    /// Boots, runs `command` in the guest's lab, and fails unless it succeeds.
    pub fn run(
        &self,
        cgroups: Cgroups,
        command: &[String],
        output: &mut impl std::io::Write,
    ) -> Result<()> {
        let words: Vec<_> = command.iter().map(|word| quoted(word)).collect();
        let job = format!(
            "#!/bin/sh\nFETCH_GUARD_BIN=/usr/bin/fetch-guard exec lab {}\n",
            words.join(" ")
        );
        self.files.write("/job", job)?;

        let scratch = TempDir::new()?;
        let [initramfs, console, status] =
            ["initramfs", "console", "status"].map(|name| scratch.path().join(name));
        self.files.pack(&initramfs)?;
        let machine = Machine {
            kernel: &self.kernel,
            initramfs: &initramfs,
            console: &console,
            kernel_options: &format!("lab.cgroups={cgroups}"),
            cpus: 1,
            memory_mib: 1536,
        };
        let mut qemu = within(TIME_LIMIT_SECONDS, &machine.command()?);
        qemu.args(["-device", "virtio-rng-pci", "-device", "virtio-serial-pci"]);
        for (port, file) in [("output", Path::new("/dev/stdout")), ("status", &status)] {
            qemu.args([
                "-chardev",
                &format!("file,id={port},path={}", file.display()),
            ]);
            qemu.args([
                "-device",
                &format!("virtserialport,chardev={port},name={port}"),
            ]);
        }
        let mut qemu = qemu.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
        std::io::copy(qemu.stdout.as_mut().context("no pipe")?, output)?;
        let ending = qemu.wait()?;

        let status = fs::read_to_string(status).unwrap_or_default();
        if status.is_empty() {
            let console = fs::read_to_string(console).unwrap_or_default();
            bail!("the guest gave no verdict ({ending}); its console:\n{console}");
        }
        ensure!(
            status.trim() == "0",
            "{command:?} failed in the guest: exit status {}",
            status.trim()
        );
        Ok(())
    }
}

/// `word` as one word of a shell script.
pub fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}
