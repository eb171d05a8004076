//! What `check` and `POST /v1/check` say of one target.

use std::net::{IpAddr, Ipv6Addr};

use url::Url;

use crate::audit::Audit;
use crate::checks::{parse_url, without_credentials};
use crate::error::FetchError;
use crate::error_kind::ErrorKind;
use crate::gate::Gate;
use crate::policy::Policy;
use crate::progress::Phase;

/// Whether a target may be fetched.
#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Verdict {
    /// As given, less any credentials.
    pub target: String,
    pub allowed: bool,
    /// The addresses that a fetch would dial.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub addresses: Vec<IpAddr>,
    /// Why not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<ErrorKind>,
    /// The class of the refused address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// `target` is a URL, a name or an IP address.
pub async fn judge(gate: &Gate, target: &str, policy: &Policy) -> Verdict {
    let mut audit = Audit::start("check", policy.caller().clone());
    let url = as_url(target);
    audit.url = url.as_ref().ok().map(|url| without_credentials(url).into());
    let check = async { gate.admit(&url?, policy).await };
    let checked = Phase::Resolving.within(policy.timeout(), check).await;
    audit.settle(&checked);

    let error = checked.as_ref().err();
    Verdict {
        target: if target.contains('@') {
            audit.url.clone().unwrap_or_default()
        } else {
            target.into()
        },
        allowed: checked.is_ok(),
        addresses: checked
            .iter()
            .flat_map(|target| target.addresses())
            .map(|address| address.ip())
            .collect(),
        kind: error.map(|error| error.kind),
        reason: error
            .and_then(FetchError::reason)
            .map(|reason| reason.name()),
        message: error.map(|error| error.message.clone()),
    }
}

fn as_url(target: &str) -> Result<Url, FetchError> {
    if target.parse::<Ipv6Addr>().is_ok() {
        return parse_url(&format!("http://[{target}]/"));
    }
    let is_port = |path: &str| {
        path.split('/')
            .next()
            .is_some_and(|port| port.parse::<u16>().is_ok())
    };
    match Url::parse(target) {
        // "host:8080" parses as a scheme and a path.
        Ok(url) if url.cannot_be_a_base() && is_port(url.path()) => {
            parse_url(&format!("http://{target}"))
        }
        Err(url::ParseError::RelativeUrlWithoutBase) => parse_url(&format!("http://{target}")),
        _ => parse_url(target),
    }
}

#[test]
fn names_and_addresses_become_urls() {
    for (target, url) in [
        ("::1", "http://[::1]/"),
        ("fe80::1", "http://[fe80::1]/"),
        ("[::1]:81", "http://[::1]:81/"),
        ("0x7f.1", "http://127.0.0.1/"),
        ("a.test:81/x", "http://a.test:81/x"),
        ("file:///etc", "file:///etc"),
        ("data:,x", "data:,x"),
    ] {
        assert_eq!(as_url(target).unwrap().as_str(), url);
    }
}
