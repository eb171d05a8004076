//! Lets every stage of a task run, and sums them up at the end.

use std::time::Instant;

use anyhow::{Result, ensure};

use crate::shell::step;

#[derive(Default)]
pub struct Report {
    lines: Vec<String>,
    failures: usize,
}

impl Report {
    pub fn record(&mut self, name: &str, stage: impl FnOnce() -> Result<()>) {
        step(name);
        let started = Instant::now();
        let verdict = match stage() {
            Ok(()) => "ok",
            Err(error) => {
                eprintln!("error: {error:#}");
                self.failures += 1;
                "FAILED"
            }
        };
        self.lines.push(format!(
            "{verdict:6} {:4} s  {name}",
            started.elapsed().as_secs()
        ));
    }

    pub fn finish(self) -> Result<()> {
        ensure!(!self.lines.is_empty(), "nothing was selected to run");
        eprintln!("\n{}", self.lines.join("\n"));
        ensure!(
            self.failures == 0,
            "{} of {} stages failed",
            self.failures,
            self.lines.len()
        );
        Ok(())
    }
}
