//! Why a fetch gave no text.

use std::net::IpAddr;

use fetch_guard_common::Reason;
use fetch_guard_extract::ExtractError;
use serde::{Deserialize, Serialize};

/// Declares each kind once, with its stable name and the status that an HTTP front end gives it.
macro_rules! kinds {
    ($($(#[$doc:meta])* $variant:ident $name:literal $status:literal,)*) => {
        /// The cause of an error. Its name is stable.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
        pub enum ErrorKind {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl ErrorKind {
            /// The name in JSON, logs and metrics.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The status of the REST API's or the proxy's answer.
            pub const fn http_status(self) -> u16 {
                match self {
                    $(Self::$variant => $status,)*
                }
            }
        }
    };
}

kinds! {
    /// An argument or option is missing or out of range.
    InvalidArguments "invalid_arguments" 400,
    /// The URL does not parse.
    InvalidUrl "invalid_url" 400,
    /// The URL is over 8 KiB.
    UrlTooLong "url_too_long" 403,
    /// The scheme is neither http nor https.
    BlockedScheme "blocked_scheme" 403,
    /// The host is, or resolves to, a denied address.
    BlockedAddress "blocked_address" 403,
    /// A domain list bars the host.
    BlockedDomain "blocked_domain" 403,
    /// The site's robots.txt bars the page, or could not be had.
    RobotsDenied "robots_denied" 403,
    /// The name has no address.
    Unresolvable "unresolvable" 502,
    /// No nameserver gave an answer.
    DnsFailed "dns_failed" 502,
    /// No address took the connection.
    ConnectionFailed "connection_failed" 502,
    /// The upstream proxy could not be reached, or refused the tunnel.
    ProxyFailed "proxy_failed" 502,
    /// The handshake failed, or the certificate is not trusted.
    TlsFailed "tls_failed" 502,
    /// The site answered with a status of 400 or more.
    HttpStatus "http_status" 502,
    /// The answer is not valid HTTP, or its compression is damaged.
    BadResponse "bad_response" 502,
    /// The body ended early.
    IncompleteBody "incomplete_body" 502,
    /// There were more than 20 redirects.
    TooManyRedirects "too_many_redirects" 502,
    /// The body is over the size limit.
    TooLarge "too_large" 502,
    /// The call ran out of time.
    Timeout "timeout" 504,
    /// The body is an image, an archive or another type without text.
    UnsupportedType "unsupported_type" 422,
    /// The document needs a password.
    PasswordLocked "password_locked" 422,
    /// The document has no text layer.
    NoText "no_text" 422,
    /// The document is damaged, or its parser crashed or ran out of memory.
    ExtractionFailed "extraction_failed" 422,
    /// The server has too many calls in hand.
    Overloaded "overloaded" 503,
    /// The bearer token is missing or wrong.
    Unauthorized "unauthorized" 401,
    /// The request's Host or Origin is foreign.
    ForeignOrigin "foreign_origin" 403,
    /// There is no kernel guard to be had.
    NoGuard "no_guard" 503,
    /// Something on this host failed, such as reading a file.
    Local "local" 500,
}

impl ErrorKind {
    /// Whether the rules refused, as against something failing.
    pub const fn is_refusal(self) -> bool {
        self.http_status() == 403
    }
}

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
    /// `why` completes "robots.txt ...".
    #[error(
        "{robots_url} {why}, so autonomous fetching is not allowed. The user can still fetch the page with the fetch prompt or --user-initiated"
    )]
    Robots { robots_url: String, why: String },
    /// With no address there is nothing to check, and so nothing to dial.
    #[error("{host} is unresolvable: DNS has no address for it")]
    Unresolvable { host: String },
}

fn advice(host: &str, reason: Reason) -> &'static str {
    if reason == Reason::Benchmarking && host.parse::<IpAddr>().is_err() {
        return ". The likely cause is a VPN or proxy that resolves every name into 198.18.0.0/15 (fake IP mode); \
                name a real resolver with --dns-server";
    }
    ""
}

impl FetchDenial {
    /// The stable name of the cause.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::UrlTooLong { .. } => ErrorKind::UrlTooLong,
            Self::Scheme { .. } => ErrorKind::BlockedScheme,
            Self::Address { .. } => ErrorKind::BlockedAddress,
            Self::DomainNotAllowed { .. } | Self::DomainBlocked { .. } => ErrorKind::BlockedDomain,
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

    /// The class of address that was refused, if one was.
    pub fn reason(&self) -> Option<Reason> {
        match self.denial.as_deref()? {
            FetchDenial::Address { reason, .. } => Some(*reason),
            _ => None,
        }
    }

    /// Says which URL the error is about.
    pub(crate) fn about(mut self, url: impl std::fmt::Display) -> Self {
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

impl From<ExtractError> for FetchError {
    fn from(error: ExtractError) -> Self {
        let kind = match error {
            ExtractError::Unsupported(_) => ErrorKind::UnsupportedType,
            ExtractError::PasswordLocked(_) => ErrorKind::PasswordLocked,
            ExtractError::NoText(_) => ErrorKind::NoText,
            ExtractError::Failed(_) => ErrorKind::ExtractionFailed,
        };
        Self::new(kind, error.to_string())
    }
}

/// An error and its sources, outermost first. `io::Error` hides what it wraps from `source`.
pub(crate) fn causes<'a>(
    error: &'a (dyn std::error::Error + 'static),
) -> impl Iterator<Item = &'a (dyn std::error::Error + 'static)> {
    std::iter::successors(Some(error), |&error| {
        match error.downcast_ref::<std::io::Error>() {
            Some(error) => error.get_ref().map(|inner| inner as _),
            None => error.source(),
        }
    })
}

/// Quoted, since a server can put words of its own in it.
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    quote(&causes(error).last().unwrap_or(error).to_string())
}

/// Makes outside text safe to quote in a message: one short line that cannot pass for a notice.
pub(crate) fn quote(text: &str) -> String {
    const MOST: usize = 200;
    let mut quoted = String::new();
    for (count, character) in text.chars().enumerate() {
        match character {
            _ if count == MOST => return quoted + "…",
            '<' => quoted.push_str("\\<"),
            '\\' | '"' | '\'' => quoted.push(character),
            _ if character.is_alphanumeric() => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    quoted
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

    #[test]
    fn quoted_text_is_one_short_harmless_line() {
        assert_eq!(
            quote("a\n\x1b[2J<error>é\u{e0041}"),
            r"a\n\u{1b}[2J\<error>é\u{e0041}"
        );
        assert_eq!(quote(&"x".repeat(10_000)).chars().count(), 201);
    }
}
