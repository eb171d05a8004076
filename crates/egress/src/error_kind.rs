//! The stable names of what can go wrong.

use serde::{Deserialize, Serialize};

enum Class {
    Refusal,
    Failure,
}

/// Declares each kind once, with its stable name, the status that an HTTP front end gives it, and its class.
macro_rules! kinds {
    ($($(#[$doc:meta])* $variant:ident $name:literal $status:literal $class:ident,)*) => {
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

            /// Whether the rules refused, as against something failing.
            pub const fn is_refusal(self) -> bool {
                match self {
                    $(Self::$variant => matches!(Class::$class, Class::Refusal),)*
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
    InvalidArguments "invalid_arguments" 400 Failure,
    /// The URL does not parse.
    InvalidUrl "invalid_url" 400 Failure,
    /// The URL is over 8 KiB.
    UrlTooLong "url_too_long" 403 Refusal,
    /// The scheme is neither http nor https.
    BlockedScheme "blocked_scheme" 403 Refusal,
    /// The host is, or resolves to, a denied address.
    BlockedAddress "blocked_address" 403 Refusal,
    /// A domain list bars the host.
    BlockedDomain "blocked_domain" 403 Refusal,
    /// The policy bars the port.
    BlockedPort "blocked_port" 403 Refusal,
    /// The caller is over its rate.
    RateLimited "rate_limited" 429 Failure,
    /// The site's robots.txt bars the page, or could not be had.
    RobotsDenied "robots_denied" 403 Refusal,
    /// The name has no address.
    Unresolvable "unresolvable" 502 Failure,
    /// No nameserver gave an answer.
    DnsFailed "dns_failed" 502 Failure,
    /// No address took the connection.
    ConnectionFailed "connection_failed" 502 Failure,
    /// The upstream proxy could not be reached, or refused the tunnel.
    ProxyFailed "proxy_failed" 502 Failure,
    /// The handshake failed, or the certificate is not trusted.
    TlsFailed "tls_failed" 502 Failure,
    /// The site answered with a status of 400 or more.
    HttpStatus "http_status" 502 Failure,
    /// The answer is not valid HTTP, or its compression is damaged.
    BadResponse "bad_response" 502 Failure,
    /// The body ended early.
    IncompleteBody "incomplete_body" 502 Failure,
    /// There were more than 20 redirects.
    TooManyRedirects "too_many_redirects" 502 Failure,
    /// The body is over the size limit.
    TooLarge "too_large" 502 Failure,
    /// The call ran out of time.
    Timeout "timeout" 504 Failure,
    /// The body is an image, an archive or another type without text.
    UnsupportedType "unsupported_type" 422 Failure,
    /// The document needs a password.
    PasswordLocked "password_locked" 422 Failure,
    /// The document has no text layer.
    NoText "no_text" 422 Failure,
    /// The document is damaged, or its parser crashed or ran out of memory.
    ExtractionFailed "extraction_failed" 422 Failure,
    /// The server has too many calls in hand, or too little memory for this one.
    Overloaded "overloaded" 503 Failure,
    /// The bearer token is missing or wrong.
    Unauthorized "unauthorized" 401 Failure,
    /// The request's Host or Origin is foreign.
    ForeignOrigin "foreign_origin" 403 Refusal,
    /// There is no kernel guard to be had.
    NoGuard "no_guard" 503 Failure,
    /// Something on this host failed, such as reading a file.
    Local "local" 500 Failure,
}
