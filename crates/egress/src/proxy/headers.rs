//! What a proxy does to the headers that it forwards.

use http::header::{CONNECTION, CONTENT_LENGTH, TRANSFER_ENCODING, VIA};
use http::{HeaderMap, HeaderName, HeaderValue};

const HOP_BY_HOP: [&str; 7] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "upgrade",
];

/// Removes what concerns one connection only, and signs the message as RFC 9110 asks.
pub fn pass_on(headers: &mut HeaderMap) {
    // hyper frames the body anew by this header. A length beside it could smuggle a second request.
    if headers.contains_key(TRANSFER_ENCODING) {
        headers.remove(CONTENT_LENGTH);
    }
    let listed = headers
        .get_all(CONNECTION)
        .iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|value| value.split(','))
        .filter_map(|name| name.trim().parse().ok());
    let always = headers
        .keys()
        .filter(|name| HOP_BY_HOP.contains(&name.as_str()));
    let unwanted: Vec<HeaderName> = always.cloned().chain(listed).collect();
    for name in unwanted {
        headers.remove(name);
    }
    headers.append(VIA, HeaderValue::from_static("1.1 fetch-guard"));
}
