//! The checks that hold for every caller, and the forms of a URL.

use std::net::IpAddr;

use fetch_guard_common::{Reason, classify};
use url::Url;

use crate::error::{FetchDenial, FetchError};
use crate::error_kind::ErrorKind;

const MAX_URL_BYTES: usize = 8 << 10;

/// Admits http and https.
pub fn check_scheme(url: &Url) -> Result<(), FetchDenial> {
    match url.scheme() {
        "http" | "https" => Ok(()),
        scheme => Err(FetchDenial::Scheme {
            scheme: scheme.into(),
        }),
    }
}

/// Refuses `host` if it has no address, or if the compiled-in rules deny any one of them.
pub fn check_resolved_addresses(host: &str, addresses: &[IpAddr]) -> Result<(), FetchDenial> {
    if addresses.is_empty() {
        return Err(FetchDenial::Unresolvable { host: host.into() });
    }
    refuse_any(host, addresses, |address| classify(address.into()))
}

pub(crate) fn refuse_any(
    host: &str,
    addresses: &[IpAddr],
    judge: impl Fn(IpAddr) -> Option<Reason>,
) -> Result<(), FetchDenial> {
    match addresses
        .iter()
        .find_map(|&address| Some((address, judge(address)?)))
    {
        Some((address, reason)) => Err(FetchDenial::Address {
            host: host.into(),
            address,
            reason,
        }),
        None => Ok(()),
    }
}

/// Parses a caller's URL as a browser would. The error does not repeat it: it may hold a password.
pub fn parse_url(text: &str) -> Result<Url, FetchError> {
    check_length(text)?;
    Url::parse(text).map_err(|error| {
        let advice = if error == url::ParseError::RelativeUrlWithoutBase {
            "start it with https://".into()
        } else {
            error.to_string()
        };
        FetchError::new(
            ErrorKind::InvalidUrl,
            format!("The URL is not valid: {advice}"),
        )
    })
}

pub(crate) fn check_length(url: &str) -> Result<(), FetchDenial> {
    match url.len() {
        length if length > MAX_URL_BYTES => Err(FetchDenial::UrlTooLong { length }),
        _ => Ok(()),
    }
}

/// `url` as it may be shown or logged.
pub fn without_credentials(url: &Url) -> Url {
    if !url.has_host() {
        // "user:secret@host" parses as a scheme and a path.
        return Url::parse(&format!("{}:", url.scheme())).unwrap_or_else(|_| url.clone());
    }
    let mut url = url.clone();
    let _ = (url.set_password(None), url.set_username(""));
    url
}

#[cfg(test)]
mod tests {
    use fetch_guard_kernel::rules::is_within;

    use super::*;

    #[test]
    fn one_denied_answer_refuses_the_name() {
        let (public, private) = ("11.0.0.1".parse().unwrap(), "fd00::1".parse().unwrap());
        assert_eq!(check_resolved_addresses("a.test", &[public]), Ok(()));
        let refusal = FetchDenial::Address {
            host: "a.test".into(),
            address: private,
            reason: Reason::Private,
        };
        assert_eq!(
            check_resolved_addresses("a.test", &[public, private]),
            Err(refusal)
        );
        assert_eq!(
            check_resolved_addresses("a.test", &[]).unwrap_err().kind(),
            ErrorKind::Unresolvable
        );
    }

    #[test]
    fn a_denied_network_covers_every_spelling_and_one_family() {
        let within = |network: &str, address: &str| {
            is_within(&[network.parse().unwrap()], address.parse().unwrap())
        };
        for address in ["11.0.0.1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"] {
            assert!(
                within("11.9.9.9/8", address) && within("::ffff:11.0.0.0/104", address),
                "{address}"
            );
            assert!(
                !within("::/0", address)
                    && !within("::/8", address)
                    && !within("12.0.0.0/8", address),
                "{address}"
            );
        }
        assert!(
            within("::/0", "2a00::1")
                && within("2a00::/16", "2a00::1")
                && !within("0.0.0.0/0", "2a00::1")
        );
    }

    #[test]
    fn credentials_are_never_shown() {
        for url in [
            "https://user:secret@a.test/",
            "ftp://secret@a.test/",
            "user:secret@a.test/",
        ] {
            assert!(
                !without_credentials(&parse_url(url).unwrap())
                    .as_str()
                    .contains("secret"),
                "{url}"
            );
        }
        assert!(
            !parse_url("https://user:secret@[/")
                .unwrap_err()
                .message
                .contains("secret")
        );
    }
}
