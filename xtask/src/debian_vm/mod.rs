//! A whole Debian system with systemd, in a virtual machine that is wired into the sealed lab.
//!
//! A task runs twice. First it gathers files in a [`Stage`], while it has a network. Then it starts
//! itself again in a lab, boots the [`Guest`] there, and runs its checks.

mod checks;
mod guest;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::lab::Lab;
use crate::shell::{Run, as_root, step, which};
use crate::vm::archive::source_line;
use crate::vm::initramfs::Initramfs;
use crate::vm::kernel::{Kernel, Series};
use crate::vm::qemu::Machine;
use crate::{install, paths};

pub use checks::CheckOptions;
pub use guest::*;

/// The first Debian whose containerd and etcd suit a current Kubernetes.
pub const SUITE: &str = "trixie";

const PACKAGES: &str = "systemd,dbus,libpam-systemd,sudo,adduser,ca-certificates,curl,iproute2,\
    kmod,procps,busybox,bpftool,containerd,crun,containernetworking-plugins,nftables,iptables";

const MODULES: &[&str] = &["virtio_pci", "virtio_blk", "virtio_net", "virtio_rng"];

/// `pod-probe` looks for the first. The rest spare an emulated CPU some work.
const KERNEL_OPTIONS: &str = "lab.sealed tsc=reliable highres=off norandmaps transparent_hugepage=never init_on_alloc=0 audit=0 nosoftlockup";

pub struct Stage {
    folder: TempDir,
}

impl Stage {
    pub fn new() -> Result<Self> {
        let stage = Self {
            folder: TempDir::new()?,
        };
        fs::create_dir(stage.payload())?;
        Ok(stage)
    }

    /// The second run gets this folder as `--stage`.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// What the guest has at `/lab`.
    pub fn payload(&self) -> PathBuf {
        self.path().join("payload")
    }

    /// Runs this task again, with the same arguments, in a fresh lab. All ends with the lab.
    pub fn run_in_lab(self) -> Result<()> {
        let (kernel, system) = system()?;
        let [payload, initramfs, console] =
            ["payload.img", "initramfs", CONSOLE].map(|name| self.path().join(name));
        Command::new(which("mke2fs")?)
            .args(["-q", "-t", "ext4", "-O", "^has_journal", "-d"])
            .args([&self.payload(), &payload])
            .arg("1G")
            .read()?;
        boot_files(&kernel)?.pack(&initramfs)?;

        let machine = Machine {
            kernel: &kernel,
            initramfs: &initramfs,
            console: &console,
            kernel_options: KERNEL_OPTIONS,
            cpus: 1,
            memory_mib: 3072,
        };
        let mut qemu = machine.command()?;
        // The features of newer CPUs, such as byte-wise block copies, are slow to emulate.
        qemu.args(["-cpu", "Nehalem"]);
        if qemu.get_args().any(|word| word == "tcg") {
            // The guest's clock follows its instructions while it is busy. On the wall clock of a
            // loaded machine, the kubelet's periodic chores would leave no time for anything else.
            qemu.args(["-icount", "shift=0,sleep=on"]);
        }
        for disk in [system, payload] {
            let drive = format!("file={},format=raw,if=virtio,snapshot=on", disk.display());
            qemu.args(["-drive", &drive]);
        }
        qemu.args(["-device", "virtio-rng-pci"]);
        qemu.args(["-device", "virtio-net-pci,netdev=lab,romfile=", "-netdev"]);
        qemu.arg(format!("tap,id=lab,ifname={TAP},script=no,downscript=no"));
        let words = std::iter::once(qemu.get_program()).chain(qemu.get_args());
        let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
        fs::write(self.path().join(QEMU_COMMAND), words.join("\n"))?;

        let mut arguments = std::env::args_os().skip(1);
        Lab::without_product()?
            .command(std::env::current_exe()?)
            .args(arguments.next())
            .arg("--stage")
            .arg(self.path())
            .args(arguments)
            .run()
    }
}

/// The guest's kernel, and its disk image.
pub fn system() -> Result<(Kernel, PathBuf)> {
    const SCRIPT: &str = include_str!("disk.sh");
    let kernel = Kernel::get(Series::V6_12)?;
    install::debian(&["mmdebstrap", "e2fsprogs"])?;
    let recipe = (SCRIPT, SUITE, PACKAGES, &kernel.release);
    let folder = paths::cached("debian-disk", recipe, |folder| {
        step(format!("Installing Debian {SUITE} on a disk image"));
        as_root("sh")
            .args(["-c", SCRIPT, "disk.sh"])
            .arg(folder.join("disk.img"))
            .args([SUITE, source_line(SUITE)?.trim(), PACKAGES])
            .arg(kernel.root.join("lib/modules"))
            .run()
    })?;
    Ok((kernel, folder.join("disk.img")))
}

fn boot_files(kernel: &Kernel) -> Result<Initramfs> {
    let files = Initramfs::new()?;
    files.write("/init", include_str!("init.sh"))?;
    files.modules(kernel, MODULES)?;
    let unit = format!(
        "[Service]
         ExecStartPre=ip address add {GUEST}/24 dev eth0
         ExecStartPre=ip link set eth0 up
         ExecStartPre=ip route add default via {ROUTER}
         ExecStart=busybox nc -ll -p {SHELL_PORT} -e /bin/sh\n"
    );
    for (path, content) in [
        ("/lab.service", unit),
        ("/etc/hostname", format!("{HOST_NAME}\n")),
        ("/etc/hosts", format!("127.0.0.1 localhost {HOST_NAME}\n")),
        ("/etc/resolv.conf", format!("nameserver {NAMESERVER}\n")),
    ] {
        fs::write(files.place(path)?, content)?;
    }
    Ok(files)
}
