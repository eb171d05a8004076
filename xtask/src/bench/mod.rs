//! `cargo xtask bench`: a module for each measurement.

mod guard;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    /// What the kernel guard adds to a connect, and takes from throughput
    Guard(guard::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.benchmark {
        Benchmark::Guard(args) => guard::run(args),
    }
}
