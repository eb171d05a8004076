//! `cargo xtask spec`: the published test cases for URLs and robots.txt, against the binary.

use std::path::PathBuf;

use anyhow::Result;

use crate::artifacts;
use crate::lab::Lab;
use crate::shell::Run;

#[derive(clap::Args)]
pub struct Args {
    /// A folder with url/urltestdata.json (web-platform-tests) and robots/*.textproto (Google's robotstxt-spec-test)
    folder: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    Lab::prepare()?
        .command(artifacts::lab_program("spec")?)
        .arg(args.folder.canonicalize()?)
        .run()
}
