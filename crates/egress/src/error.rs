//! Why a fetch gave no text.

use std::net::IpAddr;

use fetch_guard_common::Reason;
use serde::{Deserialize, Serialize};

use crate::error_kind::ErrorKind;
use crate::setting::Setting;

/// A URL that the rules do not let through. The message names no resolved address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FetchDenial {
    #[error("the URL has {length} bytes, and the limit is 8192")]
    UrlTooLong { length: usize },
    #[error("the scheme {scheme}: is not allowed, only http and https are")]
    Scheme { scheme: String },
    /// `address` is for the operator's log.
    #[error("{host} leads to {}, and only public addresses may be fetched{}", reason.description(), advice(host, *reason))]
    Address {
        host: String,
        address: IpAddr,
        reason: Reason,
    },
    #[error("{host} is not among the allowed domains")]
    DomainNotAllowed { host: String },
    #[error("{host} is in a blocked domain")]
    DomainBlocked { host: String },
    #[error("port {port} is not among the allowed ports")]
    PortNotAllowed { port: u16 },
    /// A tunnel to `host` asked its far end for the site `named`.
    #[error("a tunnel to {host} named {named} inside")]
    OtherServerName { host: String, named: String },
    #[error("this caller is over its rate; try again in {retry_after} s")]
    RateLimited { retry_after: u64 },
    /// `why` completes "robots.txt ...".
    #[error(
        "{robots_url} {why}, so autonomous fetching is not allowed. The user can still fetch the page with the fetch prompt or {}",
        Setting("user_initiated")
    )]
    Robots { robots_url: String, why: String },
    /// With no address there is nothing to check, and so nothing to dial.
    #[error("{host} is unresolvable: DNS has no address for it")]
    Unresolvable { host: String },
}

fn advice(host: &str, reason: Reason) -> String {
    if reason == Reason::Benchmarking && host.parse::<IpAddr>().is_err() {
        return format!(
            ". The likely cause is a VPN or proxy that resolves every name into 198.18.0.0/15 (fake IP mode); \
                name a real resolver with {}",
            Setting("dns_server")
        );
    }
    String::new()
}

impl FetchDenial {
    /// The stable name of the cause.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::UrlTooLong { .. } => ErrorKind::UrlTooLong,
            Self::Scheme { .. } => ErrorKind::BlockedScheme,
            Self::Address { .. } => ErrorKind::BlockedAddress,
            Self::DomainNotAllowed { .. }
            | Self::DomainBlocked { .. }
            | Self::OtherServerName { .. } => ErrorKind::BlockedDomain,
            Self::PortNotAllowed { .. } => ErrorKind::BlockedPort,
            Self::RateLimited { .. } => ErrorKind::RateLimited,
            Self::Robots { .. } => ErrorKind::RobotsDenied,
            Self::Unresolvable { .. } => ErrorKind::Unresolvable,
        }
    }
}

/// A refusal or a failure.
#[derive(
    Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema, thiserror::Error,
)]
#[error("{message}")]
pub struct FetchError {
    /// The cause.
    pub kind: ErrorKind,
    /// For the caller. It holds no credentials and no resolved private address.
    pub message: String,
    /// The rule that refused. It stays in this process.
    #[serde(skip)]
    pub denial: Option<Box<FetchDenial>>,
}

impl FetchError {
    /// An error that no rule caused.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            denial: None,
        }
    }

    /// An argument or a setting that is missing or out of range.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArguments, message)
    }

    /// The class of address that was refused, if one was.
    pub fn reason(&self) -> Option<Reason> {
        match self.denial.as_deref()? {
            FetchDenial::Address { reason, .. } => Some(*reason),
            _ => None,
        }
    }

    /// The seconds after which the same call may succeed, if time alone stands in its way.
    pub fn retry_after(&self) -> Option<u64> {
        match self.denial.as_deref() {
            Some(FetchDenial::RateLimited { retry_after }) => Some(*retry_after),
            _ => (self.kind == ErrorKind::Overloaded).then_some(1),
        }
    }

    /// Says which URL the error is about.
    pub fn about(mut self, url: impl std::fmt::Display) -> Self {
        let verb = if self.kind.is_refusal() {
            "Refused"
        } else {
            "Failed"
        };
        let separator = if self.kind == ErrorKind::HttpStatus {
            " -"
        } else {
            ":"
        };
        self.message = format!("{verb} to fetch {url}{separator} {}", self.message);
        self
    }
}

impl From<FetchDenial> for FetchError {
    fn from(denial: FetchDenial) -> Self {
        Self {
            kind: denial.kind(),
            message: denial.to_string(),
            denial: Some(Box::new(denial)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_the_class_and_not_the_address() {
        let denial = FetchDenial::Address {
            host: "a.test".into(),
            address: [10, 1, 2, 3].into(),
            reason: Reason::Private,
        };
        let json = serde_json::to_string(&FetchError::from(denial)).unwrap();
        assert!(
            json.contains("private")
                && json.contains("blocked_address")
                && !json.contains("10.1.2.3"),
            "{json}"
        );
    }
}
