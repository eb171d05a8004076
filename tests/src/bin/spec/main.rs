//! Runs published test cases against the binary, in the lab. `cargo xtask spec` starts it.

mod robots;
mod urls;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

fn main() -> Result<()> {
    let folder = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .context("name the folder of cases")?,
    );
    let failed =
        urls::run(&folder.join("url/urltestdata.json"))? + robots::run(&folder.join("robots"))?;
    ensure!(failed == 0, "{failed} cases failed");
    Ok(())
}
