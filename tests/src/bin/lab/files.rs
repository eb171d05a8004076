//! The lab's own view of the file system. The mounts are private, so the machine's files stay as
//! they are.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use fetch_guard_tests::layout::{BIN, DIR, NAMES, NAMESERVER, WWW};
use fetch_guard_tests::{Authority, process::tool};

pub const SYSTEM_ROOTS: &str = "/etc/ssl/certs/ca-certificates.crt";

/// Sites that nobody here wrote: a folder of the document root, and where Debian installs it.
const SITES: [(&str, &str); 4] = [
    ("python", "/usr/share/doc/python3.11/html"),
    ("postgresql", "/usr/share/doc/postgresql-doc-15/html"),
    ("debian-reference", "/usr/share/debian-reference"),
    ("debian-policy", "/usr/share/doc/debian-policy"),
];

pub fn lay_out() -> Result<()> {
    // Both are found before /run is covered, as either may lead there.
    let resolv_conf = fs::canonicalize("/etc/resolv.conf").context("/etc/resolv.conf")?;
    let product = std::env::var_os("FETCH_GUARD_BIN")
        .map(|path| fs::read(&path).with_context(|| format!("reading {path:?}")))
        .transpose()?;

    // A fresh /run keeps the sockets of the machine's services out.
    tool(Command::new("mount").args(["-t", "tmpfs", "-o", "mode=755", "lab", "/run"]))?;
    rustix::process::umask(0o022.into());
    for folder in [BIN, WWW, NAMES, &format!("{DIR}/pki")] {
        fs::create_dir_all(folder)?;
    }

    // Copies, because an unprivileged user may not be able to enter the checkout.
    let probe = std::env::current_exe()?.with_file_name("probe");
    fs::copy(&probe, format!("{BIN}/probe")).with_context(|| format!("copying {probe:?}"))?;
    if let Some(product) = product {
        let path = format!("{BIN}/fetch-guard");
        fs::write(&path, product)?;
        rustix::fs::chmod(&path, 0o755.into())?;
    }
    for (name, folder) in SITES {
        std::os::unix::fs::symlink(folder, format!("{WWW}/{name}"))?;
    }

    Authority::Lab.create()?;
    Authority::Company.create()?;
    let roots = fs::read_to_string(SYSTEM_ROOTS).context(SYSTEM_ROOTS)?;
    let lab_root = fs::read_to_string(Authority::Lab.certificate())?;
    cover(Path::new(SYSTEM_ROOTS), &(roots + &lab_root))?;
    cover(&resolv_conf, &format!("nameserver {NAMESERVER}\n"))?;
    let host_name = fs::read_to_string("/proc/sys/kernel/hostname")?;
    cover(
        Path::new("/etc/hosts"),
        &format!("127.0.0.1 localhost\n::1 localhost\n127.0.1.1 {host_name}"),
    )
}

/// Makes `path` read as `content` inside the lab.
fn cover(path: &Path, content: &str) -> Result<()> {
    if path.starts_with("/run") {
        fs::create_dir_all(path.parent().context("a parent")?)?;
        return Ok(fs::write(path, content)?);
    }
    let stand_in = Path::new(DIR).join(path.file_name().context("a file name")?);
    fs::write(&stand_in, content)?;
    tool(Command::new("mount").arg("--bind").arg(stand_in).arg(path))?;
    Ok(())
}
