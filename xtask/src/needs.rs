//! What each black-box suite needs beyond the lab. The lab has no network, so it is installed first.

use std::process::Command;

use anyhow::Result;

/// Installs what `suite` needs, and tells it where through variables on `command`.
pub fn provide(_suite: &str, _command: &mut Command) -> Result<()> {
    Ok(())
}
