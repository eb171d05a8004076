//! `cargo xtask prepare`: installs ahead what the tests would install on their first run.

use anyhow::Result;

use crate::vm::kernel::Kernel;
use crate::vm::{initramfs, qemu, suites};
use crate::{debian_vm, ebpf, install, k8s, lab, needs};

/// In the order that CI needs them, so that it can run beside CI.
pub fn run() -> Result<()> {
    install::debian(lab::PACKAGES)?;
    needs::install_all()?;
    for (series, _) in suites::MATRIX {
        Kernel::get(series)?;
    }
    install::debian(initramfs::PACKAGES)?;
    qemu::install_qemu()?;
    debian_vm::system()?;
    k8s::Programs::install()?;
    ebpf::Tools::install().map(drop)
}
