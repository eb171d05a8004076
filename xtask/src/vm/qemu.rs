//! QEMU, with KVM where it works and emulation elsewhere.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::archive::source_line;
use super::initramfs::Initramfs;
use super::kernel::Kernel;
use crate::shell::{Run, as_root, step, which};
use crate::{install, paths};

const PROGRAM: &str = "qemu-system-x86_64";
const KERNEL_OPTIONS: &str = "console=ttyS0 quiet panic=-1 mitigations=off cryptomgr.notests";

pub struct Machine<'a> {
    pub kernel: &'a Kernel,
    pub initramfs: &'a Path,
    /// The file that gets the serial console.
    pub console: &'a Path,
    /// Added to the kernel's command line.
    pub kernel_options: &'a str,
    pub cpus: u32,
    pub memory_mib: u32,
}

impl Machine<'_> {
    /// The command that boots it, with no network device. It ends when the guest powers off,
    /// reboots or panics.
    pub fn command(&self) -> Result<Command> {
        install_qemu()?;
        Ok(self.accelerated_by(if kvm_works(self.kernel)? {
            "kvm"
        } else {
            "tcg"
        }))
    }

    fn accelerated_by(&self, accelerator: &str) -> Command {
        let mut qemu = Command::new(PROGRAM);
        qemu.args(["-machine", "q35", "-accel", accelerator, "-cpu", "max"]);
        qemu.args([
            "-smp",
            &self.cpus.to_string(),
            "-m",
            &self.memory_mib.to_string(),
        ]);
        qemu.args([
            "-nodefaults",
            "-nic",
            "none",
            "-display",
            "none",
            "-no-reboot",
        ]);
        qemu.arg("-kernel").arg(self.kernel.image());
        qemu.arg("-initrd").arg(self.initramfs);
        qemu.args([
            "-append",
            &format!("{KERNEL_OPTIONS} {}", self.kernel_options),
        ]);
        qemu.args(["-serial", &format!("file:{}", self.console.display())]);
        qemu
    }
}

/// `inner`, ended after `seconds`.
pub fn within(seconds: u32, inner: &Command) -> Command {
    let mut timeout = Command::new("timeout");
    timeout.args(["--foreground", "--kill-after=5", &seconds.to_string()]);
    timeout.arg(inner.get_program()).args(inner.get_args());
    timeout
}

/// Under some hypervisors /dev/kvm opens and yet runs no guest, so this boots one to see.
fn kvm_works(kernel: &Kernel) -> Result<bool> {
    if File::options()
        .read(true)
        .write(true)
        .open("/dev/kvm")
        .is_err()
    {
        return Ok(false);
    }
    let this_boot = fs::read_to_string("/proc/sys/kernel/random/boot_id")?;
    let trial = paths::cached("kvm-trial", this_boot, |folder| {
        let scratch = TempDir::new()?;
        let archive = scratch.path().join("initramfs");
        let initramfs = Initramfs::new()?;
        initramfs.write("/init", "#!/bin/sh\necho guest runs\nreboot -f\n")?;
        initramfs.pack(&archive)?;
        let console = folder.join("console");
        let machine = Machine {
            kernel,
            initramfs: &archive,
            console: &console,
            kernel_options: "",
            cpus: 1,
            memory_mib: 256,
        };
        within(8, &machine.accelerated_by("kvm")).succeeds();
        Ok(())
    })?;
    Ok(fs::read_to_string(trial.join("console")).is_ok_and(|text| text.contains("guest runs")))
}

pub fn install_qemu() -> Result<()> {
    const PACKAGE: &str = "qemu-system-x86";
    let _lock = paths::lock("qemu")?;
    if which(PROGRAM).is_ok() {
        return Ok(());
    }
    // The release's QEMU conflicts with a backported qemu-utils, so then it is backported too.
    let utilities = Command::new("dpkg-query")
        .args(["-Wf", "${Version}", "qemu-utils"])
        .output()?;
    if !String::from_utf8(utilities.stdout)?.contains("~bpo") {
        return install::debian(&[PACKAGE]);
    }
    let _lock = paths::lock("apt")?;
    let release = Command::new("sh")
        .args(["-c", ". /etc/os-release && echo $VERSION_CODENAME"])
        .read()?;
    let backports = format!("{release}-backports");
    step(format!("Installing {PACKAGE} from {backports}"));

    let state = TempDir::new()?;
    let place = |name| state.path().join(name).display().to_string();
    fs::create_dir_all(place("lists/partial"))?;
    let suites = [&release, &format!("{release}-security"), &backports];
    fs::write(
        place("sources.list"),
        suites
            .into_iter()
            .map(|suite| source_line(suite))
            .collect::<Result<String>>()?,
    )?;
    let options = [
        format!("-oDir::Etc::SourceList={}", place("sources.list")),
        format!("-oDir::State::Lists={}", place("lists")),
        "-oDir::Etc::SourceParts=/nonexistent".into(),
        "-oAPT::Sandbox::User=root".into(),
    ];
    as_root("apt-get")
        .args(&options)
        .args(["update", "-qq"])
        .run()?;
    install::apt_install()
        .args(&options)
        .args(["-t", &backports, PACKAGE])
        .run()?;
    as_root("rm").args(["-r", &place("lists")]).run()
}
