//! Finds the cause in a reqwest error, whose own message names little but the URL.

use fetch_guard_egress::outside_text::{causes, quote, root_cause};
use fetch_guard_egress::{ErrorKind, FetchError, Setting, connection_failed};
use rustls::CertificateError;

pub(super) fn describe(host: &str, error: &reqwest::Error) -> FetchError {
    if let Some(ours) = causes(error).find_map(|cause| cause.downcast_ref::<FetchError>()) {
        return ours.clone();
    }
    if let Some(tls) = causes(error).find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
        return FetchError::new(ErrorKind::TlsFailed, describe_tls(host, tls));
    }
    let cause = root_cause(error);
    let is_malformed = |cause: &(dyn std::error::Error + 'static)| {
        cause
            .downcast_ref::<hyper::Error>()
            .is_some_and(hyper::Error::is_parse)
    };
    if error.is_builder() {
        FetchError::new(ErrorKind::InvalidUrl, "HTTP cannot carry this URL")
    } else if error.is_connect() {
        connection_failed(host, error)
    } else if causes(error).any(is_malformed) {
        FetchError::new(
            ErrorKind::BadResponse,
            format!("the response is not valid HTTP: {cause}"),
        )
    } else {
        FetchError::new(
            ErrorKind::ConnectionFailed,
            format!("the connection to {host} ended before its response: {cause}"),
        )
    }
}

fn describe_tls(host: &str, error: &rustls::Error) -> String {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => format!(
            "the certificate of {host} comes from an unknown issuer. Either the site does not send its intermediate certificate, \
             which only its owner can mend, or its authority is not trusted here. If that is your organisation's CA, trust it with {}",
            Setting("ca_file")
        ),
        rustls::Error::InvalidCertificate(fault) => format!(
            "the certificate of {host} is not valid: {}",
            quote(&fault.to_string())
        ),
        _ => format!("TLS with {host} failed: {}", quote(&error.to_string())),
    }
}
