//! `cargo xtask bench`: a module for each measurement.

mod calls;
pub mod extract;
mod guard;

use anyhow::Result;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    /// With none, whole calls are measured beside the peers
    #[command(subcommand)]
    benchmark: Option<Benchmark>,
    #[command(flatten)]
    calls: calls::Args,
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
        None => calls::run(args.calls),
        Some(Benchmark::Extract(args)) => extract::run(args),
        Some(Benchmark::Guard(args)) => guard::run(args),
    }
}
