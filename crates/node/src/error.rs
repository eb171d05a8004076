//! Why the agent cannot go on.

/// A failure at the agent's start.
#[derive(Debug, thiserror::Error)]
pub enum NodeError {
    #[error(
        "Cannot guard pods: {0}. The node agent runs as root in a privileged container, on a node with cgroup v2."
    )]
    CannotGuard(String),
    #[error("The cluster has no node {0}")]
    NoSuchNode(String),
    #[error("Could not {step}: {cause}")]
    Step { step: String, cause: String },
}

/// Names a failure, in words that follow "Could not".
pub(crate) fn could_not<E: ToString>(step: impl Into<String>) -> impl FnOnce(E) -> NodeError {
    move |cause| NodeError::Step {
        step: step.into(),
        cause: cause.to_string(),
    }
}

pub(crate) fn cannot_guard(cause: impl ToString) -> NodeError {
    NodeError::CannotGuard(cause.to_string())
}
