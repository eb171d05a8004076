//! `cargo xtask lab`: any command, in a sealed lab of its own.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::artifacts::{self, PRODUCT_VARIABLE};
use crate::install;
use crate::shell::{Run, as_root};

/// The lab's tools, servers and sites.
pub const PACKAGES: &[&str] = &[
    "ca-certificates",
    "curl",
    "debian-policy",
    "debian-reference-en",
    "dnsmasq-base",
    "iproute2",
    "mount",
    "nftables",
    "nginx",
    "openssl",
    "postgresql-doc-15",
    "python3.11-doc",
    "util-linux",
];

#[derive(clap::Args)]
pub struct Args {
    /// Leave fetch-guard unbuilt, and off the lab's PATH
    #[arg(long)]
    no_product: bool,
    /// The command, which runs as root on the lab's client host
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<()> {
    let lab = if args.no_product {
        Lab::without_product()?
    } else {
        Lab::prepare()?
    };
    lab.command(&args.command[0])
        .args(&args.command[1..])
        .replace_us()
}

/// What it takes to start labs.
pub struct Lab {
    pub launcher: PathBuf,
    pub product: Option<PathBuf>,
}

impl Lab {
    /// Installs and builds all that a lab needs, `fetch-guard` included.
    pub fn prepare() -> Result<Self> {
        let lab = Self::without_product()?;
        Ok(Self {
            product: Some(artifacts::product()?),
            ..lab
        })
    }

    pub fn without_product() -> Result<Self> {
        install::debian(PACKAGES)?;
        Ok(Self {
            launcher: artifacts::lab_program("lab")?,
            product: None,
        })
    }

    /// A command that starts a fresh lab, and runs `program` in it as root. Arguments and
    /// variables that are added to it reach `program`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = as_root(&self.launcher);
        match &self.product {
            Some(product) => command.env(PRODUCT_VARIABLE, product),
            None => command.env_remove(PRODUCT_VARIABLE),
        };
        command.arg(program);
        command
    }
}
