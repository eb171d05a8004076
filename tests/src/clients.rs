//! Other people's clients. `cargo xtask test` installs them, and `tests/clients` drives them.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::hosts::next_number;
use crate::{command, layout};

const DRIVERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/clients");
const SYSTEM_ROOTS: &str = "/etc/ssl/certs/ca-certificates.crt";

fn installed(variable: &str) -> PathBuf {
    let folder = std::env::var_os(variable);
    folder.expect("`cargo xtask test` provides it").into()
}

/// A program of the Python environment, which holds the reference server too.
pub fn python_program(name: &str) -> String {
    format!("{}/bin/{name}", installed("LAB_PYTHON").display())
}

/// Python, with only the lab's programs on `PATH`: given Node, the reference runs `npm install`.
pub fn python() -> Command {
    let mut python = command(python_program("python"));
    python.env("PATH", layout::BIN);
    python.env("SSL_CERT_FILE", SYSTEM_ROOTS);
    python.env("REQUESTS_CA_BUNDLE", SYSTEM_ROOTS);
    python
}

pub fn python_driver(file: &str) -> Command {
    let mut python = python();
    python.arg(format!("{DRIVERS}/{file}"));
    python
}

/// The Python SDK's client, as a server for [`Mcp`](crate::Mcp). `server` is a URL or a command.
pub fn python_sdk(mode: &str, server: &[&str]) -> Command {
    let mut sdk = python_driver("python_sdk.py");
    sdk.arg(mode).args(server);
    sdk
}

pub fn node_program(name: &str) -> Command {
    let mut node = command(installed("LAB_NODE").join("node"));
    node.arg(installed("LAB_NPM").join("node_modules/.bin").join(name));
    node
}

pub fn node_driver(file: &str) -> Command {
    let folder = PathBuf::from(format!("{}/node{}", layout::DIR, next_number("node")));
    std::fs::create_dir(&folder).expect("a folder");
    std::fs::copy(format!("{DRIVERS}/{file}"), folder.join(file)).expect("copying a driver");
    let mut node = command("node");
    equip(&mut node, &folder).arg(file);
    node
}

/// Has `command` run in `folder`, where it finds `python`, `node` and their packages.
pub fn equip<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    // A module finds its packages only from the folder that it lies in.
    let packages = installed("LAB_NPM").join("node_modules");
    std::os::unix::fs::symlink(packages, folder.join("node_modules")).expect("a link");
    let path = format!(
        "{}:{}:{}:/usr/bin:/bin",
        layout::BIN,
        installed("LAB_NODE").display(),
        python_program("")
    );
    command
        .current_dir(folder)
        .env("PATH", path)
        .env("NODE_EXTRA_CA_CERTS", SYSTEM_ROOTS)
}
