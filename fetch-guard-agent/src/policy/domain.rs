use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::Host;

/// An entry of a domain list: a name with all its subdomains, or one IP address.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Domain(String);

impl Domain {
    /// `host` comes from a parsed URL, so it is in lower case and in its ASCII spelling.
    pub(super) fn covers(&self, host: &str) -> bool {
        let before = host.trim_end_matches('.').strip_suffix(&self.0);
        before.is_some_and(|before| before.is_empty() || before.ends_with('.'))
    }
}

impl FromStr for Domain {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim();
        let name = name.strip_prefix("*.").unwrap_or(name).trim_matches('.');
        match Host::parse(name) {
            Ok(host) if !name.contains('*') => Ok(Self(host.to_string())),
            _ => Err("expected a domain such as example.com, with no scheme, port or path".into()),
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
        domain
            .parse::<Domain>()
            .unwrap()
            .covers(url::Url::parse(url).unwrap().host_str().unwrap())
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
        ] {
            assert!(text.parse::<Domain>().is_err(), "{text}");
        }
    }
}
