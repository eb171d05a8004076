//! What each black-box suite needs beyond the lab. The lab has no network, so it is installed first.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{artifacts, install};

const COMPRESSORS: &[&str] = &["brotli", "zstd"];
const SUDO: &[&str] = &["sudo"];
const PROXIES: &[&str] = &["microsocks", "squid"];

/// Installs what `suite` needs, and tells it where through variables on `command`.
pub fn provide(suite: &str, command: &mut Command) -> Result<()> {
    match suite {
        "fetch" => install::debian(&[COMPRESSORS, SUDO].concat()),
        "abuse" => install::debian(COMPRESSORS),
        "mcp" => install::debian(PROXIES).and_then(|()| give_clients(command)),
        "serve" => give_clients(command),
        "library" => {
            command.env("LAB_EXAMPLE", artifacts::library_example("native_tool")?);
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn install_all() -> Result<()> {
    install::debian(&[COMPRESSORS, PROXIES, SUDO].concat())?;
    clients().map(drop)
}

fn give_clients(command: &mut Command) -> Result<()> {
    command.envs(clients()?);
    Ok(())
}

/// Other people's clients and checkers, and the reference server, by the variables that name them.
fn clients() -> Result<[(&'static str, PathBuf); 3]> {
    let packages = [
        "@modelcontextprotocol/client@2.6.0",
        "@modelcontextprotocol/conformance@0.2.0-alpha.12",
        "undici@8.14.1",
    ];
    Ok([
        ("LAB_PYTHON", python_clients()?),
        ("LAB_NODE", install::node()?),
        ("LAB_NPM", install::npm("node-clients", &packages)?),
    ])
}

fn python_clients() -> Result<PathBuf> {
    let requirements = [
        "mcp==2.4.1",
        "mcp-server-fetch==2026.10.24",
        "openapi-spec-validator",
        "prometheus-client",
        "requests",
        "types-jsonschema",
        "types-requests",
    ];
    install::python("python-clients", &requirements)
}

/// The environment with the packages that a Python file imports, for the type checker.
pub fn python_for(file: &str) -> Result<Option<PathBuf>> {
    if file.starts_with("tests/clients/") {
        return python_clients().map(Some);
    }
    Ok(None)
}
