//! Writes the manual pages and shell completions from the command line's own definition.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use anyhow::Context;
use clap_complete::Shell;

use crate::failure::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// The `share` folder of an installation
    share: PathBuf,
}

pub fn run(args: Args, whole: clap::Command) -> Outcome {
    write(&args.share, whole)
        .with_context(|| format!("Could not write to {}", args.share.display()))?;
    Ok(ExitCode::SUCCESS)
}

fn write(share: &Path, whole: clap::Command) -> io::Result<()> {
    let folder = |name| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    clap_mangen::generate_to(whole.clone(), folder("man/man1")?)?;

    // The completion generators would offer hidden commands too.
    let mut shown = clap::Command::new("fetch-guard")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommands(whole.get_subcommands().filter(|c| !c.is_hide_set()));
    for (shell, place, name) in [
        (Shell::Bash, "bash-completion/completions", "fetch-guard"),
        (Shell::Zsh, "zsh/vendor-completions", "_fetch-guard"),
        (Shell::Fish, "fish/vendor_completions.d", "fetch-guard.fish"),
    ] {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut shown, "fetch-guard", &mut script);
        fs::write(folder(place)?.join(name), script)?;
    }
    Ok(())
}
