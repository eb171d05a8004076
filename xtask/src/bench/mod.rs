//! `cargo xtask bench`: a module for each measurement.

pub mod extract;
mod guard;

use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    /// Extraction accuracy and CPU time beside the peers, and growth with size
    Extract(extract::Args),
    /// What the kernel guard adds to a connect, and takes from throughput
    Guard(guard::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.benchmark {
        Benchmark::Extract(args) => extract::run(args),
        Benchmark::Guard(args) => guard::run(args),
    }
}
