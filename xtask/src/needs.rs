//! What each black-box suite needs beyond the lab. The lab has no network, so it is installed first.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{artifacts, install};

/// Installs what `suite` needs, and tells it where through variables on `command`.
pub fn provide(suite: &str, command: &mut Command) -> Result<()> {
    match suite {
        "fetch" | "abuse" => install::debian(&["brotli", "zstd"]),
        "mcp" => install::debian(&["microsocks", "squid"]).and_then(|()| clients(command)),
        "serve" => clients(command),
        "library" => {
            command.env("LAB_EXAMPLE", artifacts::example("native_tool", "dev")?);
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Other people's clients and checkers, and the reference server.
fn clients(command: &mut Command) -> Result<()> {
    let packages = [
        "@modelcontextprotocol/client@2.6.0",
        "@modelcontextprotocol/conformance@0.2.0-alpha.12",
        "undici@8.14.1",
    ];
    command
        .env("LAB_PYTHON", python_clients()?)
        .env("LAB_NODE", install::node()?)
        .env("LAB_NPM", install::npm("node-clients", &packages)?);
    Ok(())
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
