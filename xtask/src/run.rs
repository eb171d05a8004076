//! `cargo xtask run`: build fetch-guard, and run it with the privilege that its guard needs.

use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;

use crate::artifacts;
use crate::shell::{Run, as_root};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// Arguments for fetch-guard, such as `fetch URL`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn run(args: Args) -> Result<()> {
    let product = artifacts::product()?;
    let unprivileged = [
        "check",
        "extract",
        "help",
        "--help",
        "-h",
        "--version",
        "-V",
    ];
    let mut command = match args.arguments.first() {
        Some(first) if !unprivileged.iter().any(|word| first == word) => as_root(product),
        _ => Command::new(product),
    };
    command.args(args.arguments).replace_us()
}
