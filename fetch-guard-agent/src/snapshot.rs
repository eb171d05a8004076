//! One converted copy of a page, from which every page of a read is served.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use http::header::{AGE, CACHE_CONTROL, DATE};
use http::{HeaderMap, HeaderValue};
use http_cache_semantics::{BeforeRequest, CacheOptions, CachePolicy};
use url::Url;

use crate::page::Document;

/// RFC 9111 has any greater age read as this one.
const GREATEST_AGE: u64 = 1 << 31;

#[derive(Clone)]
pub(crate) struct Snapshot {
    /// Without credentials.
    pub final_url: Url,
    pub status: u16,
    pub content_type: Option<String>,
    pub document: Arc<Document>,
    pub policy: CachePolicy,
    /// The size of the headers that `policy` keeps.
    pub header_bytes: usize,
}

/// What HTTP's caching rules allow.
pub(crate) enum Reuse {
    Fresh,
    /// Only if the site agrees, when asked with these headers.
    Revalidate(HeaderMap),
    Never,
}

impl Snapshot {
    /// About how many bytes it takes.
    pub fn weight(&self) -> usize {
        self.document.weight() + self.header_bytes + 4 * self.final_url.as_str().len() + 1024
    }

    pub fn reuse_for(&self, request: &http::Request<()>) -> Reuse {
        if !self.policy.is_storable() {
            return Reuse::Never;
        }
        match self.policy.before_request(request, SystemTime::now()) {
            BeforeRequest::Fresh(_) => Reuse::Fresh,
            BeforeRequest::Stale {
                request,
                matches: true,
            } => Reuse::Revalidate(request.headers),
            BeforeRequest::Stale { .. } => Reuse::Never,
        }
    }
}

/// A request as the caching rules see it.
pub(crate) fn cache_request(url: &Url, headers: HeaderMap) -> http::Request<()> {
    let mut request = http::Request::new(());
    *request.uri_mut() = url[url::Position::BeforePath..url::Position::AfterQuery]
        .parse()
        .unwrap_or_default();
    *request.headers_mut() = headers;
    request
}

/// A response's head, in the form that http-cache-semantics reads rightly.
pub(crate) fn cache_response(response: &reqwest::Response) -> http::Response<()> {
    // hyper's values are slices of its read buffer, all of which a snapshot would keep alive.
    let mut headers: HeaderMap = (response.headers().iter())
        .filter_map(|(name, value)| Some((name.clone(), value.as_bytes().try_into().ok()?)))
        .collect();
    // It knows directives in lower case only, and keeps just one line of a 304's.
    let lines = headers.get_all(CACHE_CONTROL).iter();
    let lines: Vec<_> = lines
        .map(|line| line.as_bytes().to_ascii_lowercase())
        .collect();
    if !lines.is_empty()
        && let Ok(directives) = HeaderValue::from_bytes(&lines.join(&b','))
    {
        headers.insert(CACHE_CONTROL, directives);
    }
    // It does not count the time since `Date`, and it overflows on a huge age.
    headers.insert(AGE, age(&headers).into());

    let mut head = http::Response::new(());
    (*head.status_mut(), *head.headers_mut()) = (response.status(), headers);
    head
}

/// In seconds, on arrival.
fn age(headers: &HeaderMap) -> u64 {
    let text = |name| headers.get(name)?.to_str().ok();
    let stated = text(AGE).map(|age| age.parse().unwrap_or(GREATEST_AGE));
    let apparent = text(DATE).and_then(|date| httpdate::parse_http_date(date).ok()?.elapsed().ok());
    let age = stated.max(apparent.map(|age| age.as_secs()));
    age.unwrap_or_default().min(GREATEST_AGE)
}

/// Snapshots belong to one caller. Freshness is never guessed: a stale answer misleads a model.
pub(crate) fn cache_policy(
    request: &http::Request<()>,
    response: &http::Response<()>,
) -> CachePolicy {
    let options = CacheOptions {
        shared: false,
        cache_heuristic: 0.0,
        immutable_min_time_to_live: Duration::ZERO,
        ignore_cargo_cult: false,
    };
    CachePolicy::new_options(request, response, SystemTime::now(), options)
}
