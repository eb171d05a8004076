//! A web fetch tool for LLM agents that stays off private networks.
//!
//! This library is the code that the `fetch-guard` binary runs. A [`Client`] checks the URL and
//! every DNS answer, obeys robots.txt, fetches, converts the body in a sandboxed process, and serves
//! the text in pages.
//!
//! ```no_run
#![doc = include_str!("../examples/native_tool.rs")]
//! ```
//!
//! # Which enforcement you have
//!
//! Linking this library does not put the kernel guard on your process. [`Client::enforcement`]
//! finds out by a self-test, and every [`FetchOutput`] repeats the answer.
//!
//! | Your process | [`Enforcement`] |
//! | --- | --- |
//! | runs under `fetch-guard run`, is in a guarded pod, or called [`guard::enter`] | `Kernel` |
//! | is one of those, and has [`Config::proxy`] set | `UpstreamProxy` |
//! | anything else | `Userspace`: every address is checked, but nothing stands behind the check |
//!
//! The guard covers a whole process. One that needs private services of its own can send its
//! fetches to the host service with [`service::HostService`].

mod audit;
mod cache;
mod call;
mod client;
mod config;
mod error;
mod flight;
pub mod guard;
mod load;
pub mod net;
mod page;
mod parser;
pub mod policy;
mod progress;
mod robots;
mod seccomp;
pub mod service;
mod snapshot;
mod sys;
mod transfer;

pub use audit::Audit;
pub use call::{Call, Enforcement, FetchArgs, FetchOutput};
pub use client::Client;
pub use config::{Config, Restrictions, UA_AUTONOMOUS, UA_USER};
pub use error::{ErrorKind, FetchDenial, FetchError};
pub use fetch_guard_common::Reason;
pub use fetch_guard_extract::{ExtractError, Extracted, Extraction, Mode, Source, extraction_for};
pub use page::{Document, Page, View, paginate};
pub use parser::{Converter, ParserProgram, Parsers};
pub use policy::{check_resolved_addresses, check_scheme, is_blocked_address};
pub use progress::{Phase, Progress};
pub use sys::release_free_memory;
