use std::error::Error;
use std::fmt::Write;

/// Why there is no kernel guard.
#[derive(Debug, thiserror::Error)]
pub enum GuardError {
    #[error("setting up the kernel guard needs root")]
    NotRoot,
    #[error("no cgroup v2 hierarchy that holds this process is mounted")]
    NoCgroup2,
    #[error("the self-test failed: the kernel did not refuse {0}")]
    SelfTest(String),
    #[error("could not {step}: {cause}")]
    Step { step: &'static str, cause: String },
}

pub(crate) trait Step<T> {
    /// Names the step that failed, in words that follow "could not".
    fn step(self, step: &'static str) -> Result<T, GuardError>;
}

impl<T, E: Error> Step<T> for Result<T, E> {
    fn step(self, step: &'static str) -> Result<T, GuardError> {
        self.map_err(|error| {
            let mut cause = error.to_string();
            for source in std::iter::successors(error.source(), |&error| error.source()) {
                let _ = write!(cause, ": {source}");
            }
            GuardError::Step { step, cause }
        })
    }
}
