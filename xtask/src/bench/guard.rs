//! The kernel guard's cost. The measurement is the lab program `guard-cost`.

use anyhow::Result;

use crate::artifacts;
use crate::lab::Lab;
use crate::shell::Run;

#[derive(clap::Args)]
pub struct Args {
    /// How many times each measurement alternates with its control
    #[arg(long, default_value_t = 301)]
    rounds: usize,
}

pub fn run(args: Args) -> Result<()> {
    let program = artifacts::lab_program("guard-cost")?;
    Lab::prepare()?
        .command(program)
        .arg(args.rounds.to_string())
        .run()
}
