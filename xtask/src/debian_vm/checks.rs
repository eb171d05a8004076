//! Running a task's checks, each of which builds on those before it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, step};

/// A name, what it shows, and the check.
pub type Check<'a> = (&'a str, &'a str, &'a dyn Fn() -> Result<()>);

#[derive(clap::Args)]
pub struct CheckOptions {
    /// The first run's files, in the second run
    #[arg(long, hide = true)]
    pub stage: Option<PathBuf>,
    /// Run only these checks; they need `install` before them
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Run this command in the lab, in place of the checks
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl CheckOptions {
    /// `variables` are for the user's command.
    pub fn run(&self, variables: &[(&str, String)], checks: &[Check]) -> Result<()> {
        if let [program, arguments @ ..] = &self.command[..] {
            let mut command = Command::new(program);
            return command.args(arguments).envs(variables.to_vec()).run();
        }
        let names: Vec<_> = checks.iter().map(|check| check.0).collect();
        ensure!(
            self.only.iter().all(|name| names.contains(&name.as_str())),
            "the checks are: {}",
            names.join(", ")
        );
        for (name, claim, check) in checks {
            if self.only.is_empty() || self.only.iter().any(|wanted| wanted == name) {
                step(format!("{name}: {claim}"));
                let started = Instant::now();
                check().with_context(|| format!("the check `{name}` failed"))?;
                eprintln!("ok, {} s", started.elapsed().as_secs());
            }
        }
        Ok(())
    }
}
