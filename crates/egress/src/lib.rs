//! The one way out of fetch-guard: who calls, what they may reach, and the connection there.
//!
//! A [`Caller`] has a [`Policy`]. The [`Gate`] judges a URL by it and gives a [`Target`], without
//! which the [`Dialer`] opens nothing. The [`Audit`] line says what came of it.

mod audit;
mod caller;
mod checks;
mod config;
mod dial;
mod error;
mod error_kind;
mod gate;
pub mod net;
pub mod outside_text;
mod policy;
mod progress;
pub mod proxy;
mod quota;
mod setting;
pub mod share;
pub mod supervisor;
mod verdict;

pub use audit::{Audit, QUERY_VALUES};
pub use caller::Caller;
pub use checks::{check_resolved_addresses, check_scheme, parse_url, without_credentials};
pub use config::{Config, UA_AUTONOMOUS, UA_USER};
pub use dial::{Dialer, connection_failed};
pub use error::{FetchDenial, FetchError};
pub use error_kind::ErrorKind;
pub use gate::{Gate, Target};
pub use policy::{Domain, Policy, PolicyFile, Restrictions, Token};
pub use progress::{Phase, Progress, Tracker};
pub use quota::Permit;
pub use setting::Setting;
pub use verdict::{Verdict, judge};
