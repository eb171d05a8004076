//! The entries of domain lists.

use std::borrow::Borrow;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::Host;

/// An entry of a domain list: a name with all its subdomains, or one IP address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Domain(String);

impl Domain {
    pub(super) fn contains(&self, other: &Self) -> bool {
        enclosing(&other.0).any(|domain| domain == self.0)
    }
}

/// `host` and each domain above it. It comes from a parsed URL, so it is in lower case and in its ASCII spelling.
pub(super) fn enclosing(host: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(host.trim_end_matches('.')), |name| {
        Some(name.split_once('.')?.1)
    })
}

impl Borrow<str> for Domain {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl FromStr for Domain {
    type Err = String;

    /// A URL's host may hold quotes and semicolons, but an entry that does is a slip that would match nothing.
    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim();
        let name = name.strip_prefix("*.").unwrap_or(name).trim_matches('.');
        let is_label = |label: &str| {
            !label.is_empty()
                && label
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        // A word processor's quotes would pass for letters of an international name.
        let is_quoted = name.contains(['‘', '’', '‚', '“', '”', '„', '«', '»']);
        match Host::parse(name) {
            Ok(Host::Domain(name)) if !is_quoted && name.split('.').all(is_label) => Ok(Self(name)),
            Ok(address @ (Host::Ipv4(_) | Host::Ipv6(_))) => Ok(Self(address.to_string())),
            _ => Err(
                "expected one domain such as example.com, with no scheme, port, path or quotes"
                    .into(),
            ),
        }
    }
}

impl TryFrom<String> for Domain {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(domain: &str, url: &str) -> bool {
        let (domain, url) = (
            domain.parse::<Domain>().unwrap(),
            url::Url::parse(url).unwrap(),
        );
        enclosing(url.host_str().unwrap()).any(|name| name == domain.0)
    }

    #[test]
    fn covers_the_domain_and_what_is_below_it() {
        for url in [
            "http://example.com",
            "http://A.b.EXAMPLE.com.:81/",
            "http://ｅxample。com",
            "http://example.com../",
        ] {
            assert!(
                covers("Example.com.", url) && covers("*.example.com", url),
                "{url}"
            );
        }
        assert!(
            covers("bücher.test", "http://xn--bcher-kva.test")
                && covers("xn--bcher-kva.test", "http://BÜCHER.test")
        );
        assert!(covers("11.0.0.1", "http://0xb000001/"));
    }

    #[test]
    fn covers_no_look_alike() {
        for url in [
            "http://example.com.evil.test",
            "http://evilexample.com",
            "http://evil.test/?example.com",
            "http://example.com@evil.test",
        ] {
            assert!(!covers("example.com", url), "{url}");
        }
    }

    #[test]
    fn an_entry_that_could_match_nothing_is_an_error() {
        for text in [
            "",
            "*",
            "a.*.com",
            "https://example.com",
            "example.com:443",
            "example.com/docs",
            "a.org;b.com",
            "a.org,b.com",
            "\"a.org\"",
            "'a.org'",
            "“a.org”",
            "a..org",
        ] {
            assert!(text.parse::<Domain>().is_err(), "{text}");
        }
    }
}
