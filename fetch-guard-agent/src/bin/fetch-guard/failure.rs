//! What a command comes to, and the exit status for it.

use std::process::ExitCode;

use fetch_guard_agent::{ErrorKind, FetchError};
use fetch_guard_node::NodeError;

/// Its exit status, or an error to report.
pub type Outcome = anyhow::Result<ExitCode>;

/// The failures that have an exit status of their own.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error("There is no kernel guard: {0}")]
    NoGuard(String),
}

pub fn usage(message: impl Into<String>) -> anyhow::Error {
    Failure::Usage(message.into()).into()
}

/// In the form that JSON output has for every error.
pub fn report(error: anyhow::Error) -> FetchError {
    let kind = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Failure::Usage(_)), _) | (_, Some(NodeError::NoSuchNode(_))) => {
            ErrorKind::InvalidArguments
        }
        (Some(Failure::NoGuard(_)), _) | (_, Some(NodeError::CannotGuard(_))) => ErrorKind::NoGuard,
        _ => ErrorKind::Local,
    };
    error
        .downcast()
        .unwrap_or_else(|error| FetchError::new(kind, format!("{error:#}")))
}

pub fn exit_code(kind: ErrorKind) -> ExitCode {
    ExitCode::from(match kind {
        ErrorKind::InvalidArguments | ErrorKind::InvalidUrl => 2,
        ErrorKind::NoGuard => 4,
        _ if kind.is_refusal() => 3,
        _ => 1,
    })
}
