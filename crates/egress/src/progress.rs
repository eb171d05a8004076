//! How far a call has come.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::FetchError;
use crate::error_kind::ErrorKind;
use crate::setting::proxy_variable_hint;

/// What a call is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Resolving,
    Robots,
    Queued,
    Connecting,
    Waiting,
    Downloading,
    Extracting,
    WaitingForMemory,
    Searching,
}

impl Phase {
    /// Words that follow "while".
    pub const fn description(self) -> &'static str {
        match self {
            Self::Resolving => "resolving the name in DNS",
            Self::Robots => "reading robots.txt",
            Self::Queued => "waiting behind other requests to the site",
            Self::Connecting => "connecting",
            Self::Waiting => "waiting for the response headers",
            Self::Downloading => "downloading the body",
            Self::Extracting => "extracting the text",
            Self::WaitingForMemory => "waiting for memory",
            Self::Searching => "searching the text",
        }
    }

    /// Runs `work`, which is all of this phase, against a deadline.
    pub async fn within<T>(
        self,
        limit: Duration,
        work: impl Future<Output = Result<T, FetchError>>,
    ) -> Result<T, FetchError> {
        let outcome = tokio::time::timeout(limit, work).await;
        outcome.unwrap_or_else(|_| Err(self.timed_out(limit)))
    }

    /// The error of a call that ran out of time in this phase.
    pub fn timed_out(self, limit: Duration) -> FetchError {
        let (seconds, doing) = (limit.as_secs_f64(), self.description());
        let mut message = format!("timed out after {seconds} s while {doing}");
        if matches!(self, Self::Resolving | Self::Connecting) {
            message += &proxy_variable_hint();
        }
        FetchError::new(ErrorKind::Timeout, message)
    }
}

/// A call's state at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// What it is doing.
    pub phase: Phase,
    /// Bytes of the body so far, as sent.
    pub received: u64,
    /// The body's length, if the site gave it.
    pub expected: Option<u64>,
    /// The address last dialled.
    pub address: Option<SocketAddr>,
}

/// Written by a fetch, and read by every call that shares it.
#[derive(Clone, Default)]
pub struct Tracker(Arc<Mutex<Progress>>);

impl Tracker {
    pub fn get(&self) -> Progress {
        *self.0.lock().expect("no update panics")
    }

    pub fn update(&self, update: impl FnOnce(&mut Progress)) {
        update(&mut self.0.lock().expect("no update panics"));
    }

    pub fn enter(&self, phase: Phase) {
        self.update(|progress| progress.phase = phase);
    }

    /// Runs `work` against a deadline. A timeout names the phase that it struck in.
    pub async fn within<T>(
        &self,
        limit: Duration,
        work: impl Future<Output = Result<T, FetchError>>,
    ) -> Result<T, FetchError> {
        let outcome = tokio::time::timeout(limit, work).await;
        outcome.unwrap_or_else(|_| Err(self.get().phase.timed_out(limit)))
    }
}

impl Progress {
    /// In words for a person.
    pub fn describe(self) -> String {
        let size = |bytes: u64| match bytes {
            ..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
            _ => format!("{:.1} MB", bytes as f64 / 1e6),
        };
        let doing = self.phase.description();
        match (self.phase, self.expected) {
            (Phase::Downloading, Some(whole @ 1..)) => {
                format!(
                    "{doing}: {} of {} ({}%)",
                    size(self.received),
                    size(whole),
                    self.received * 100 / whole
                )
            }
            (Phase::Downloading, _) => format!("{doing}: {}", size(self.received)),
            _ => doing.into(),
        }
    }
}
