//! What each black-box suite needs beyond the lab. The lab has no network, so it is installed first.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::install;

/// Installs what `suite` needs, and tells it where through variables on `command`.
pub fn provide(suite: &str, _command: &mut Command) -> Result<()> {
    match suite {
        "fetch" => install::debian(&["brotli", "zstd"]),
        _ => Ok(()),
    }
}

/// The environment with the packages that a Python file imports, for the type checker.
pub fn python_for(_file: &str) -> Result<Option<PathBuf>> {
    Ok(None)
}
