//! `cargo xtask vm`: any command, in the lab, on another kernel.

pub mod archive;
pub mod guest;
pub mod initramfs;
pub mod kernel;
pub mod qemu;
pub mod suites;

use anyhow::Result;

use crate::lab::Lab;
use guest::{Cgroups, Guest};
use kernel::{Kernel, Series};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, short, default_value = "6.12")]
    kernel: Series,
    #[arg(long, default_value = "unified")]
    cgroups: Cgroups,
    /// The command. The guest has fetch-guard, probe, curl, ip, nft and busybox
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let guest = Guest::new(Kernel::get(args.kernel)?, &Lab::prepare()?)?;
    guest.run(args.cgroups, &args.command, &mut std::io::stdout())
}
