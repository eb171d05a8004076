//! HTTP's caching rules.

use std::time::{Duration, SystemTime};

use http::header::{AGE, CACHE_CONTROL, DATE};
use http::{HeaderMap, HeaderValue};
use http_cache_semantics::{AfterResponse, BeforeRequest, CacheOptions, CachePolicy};
use url::Url;

/// RFC 9111 has any greater age read as this one.
const GREATEST_AGE: u64 = 1 << 31;

/// How long a copy may be used without asking, and how to ask.
#[derive(Clone)]
pub(crate) struct Freshness(CachePolicy);

pub(super) enum Reuse {
    Fresh,
    /// Only if the site agrees, when asked with these headers.
    Revalidate(HeaderMap),
    Never,
}

impl Freshness {
    /// Copies belong to one caller. Freshness is never guessed: a stale answer misleads a model.
    pub(super) fn new(request: &http::Request<()>, response: &http::Response<()>) -> Self {
        let options = CacheOptions {
            shared: false,
            cache_heuristic: 0.0,
            immutable_min_time_to_live: Duration::ZERO,
            ignore_cargo_cult: false,
        };
        Self(CachePolicy::new_options(
            request,
            response,
            SystemTime::now(),
            options,
        ))
    }

    pub(super) fn reuse_for(&self, request: &http::Request<()>) -> Reuse {
        match self
            .0
            .is_storable()
            .then(|| self.0.before_request(request, SystemTime::now()))
        {
            Some(BeforeRequest::Fresh(_)) => Reuse::Fresh,
            Some(BeforeRequest::Stale {
                request,
                matches: true,
            }) => Reuse::Revalidate(request.headers),
            _ => Reuse::Never,
        }
    }

    /// After a 304, unless that vouches for some other version.
    pub(super) fn renewed(
        &self,
        request: &http::Request<()>,
        response: &http::Response<()>,
    ) -> Option<Self> {
        match self.0.after_response(request, response, SystemTime::now()) {
            AfterResponse::NotModified(policy, _) => Some(Self(policy)),
            AfterResponse::Modified(..) => None,
        }
    }
}

/// A request as the caching rules see it.
pub(super) fn cache_request(url: &Url, headers: HeaderMap) -> http::Request<()> {
    let mut request = http::Request::new(());
    *request.uri_mut() = url[url::Position::BeforePath..url::Position::AfterQuery]
        .parse()
        .unwrap_or_default();
    *request.headers_mut() = headers;
    request
}

/// A response's head, in the form that http-cache-semantics reads rightly.
pub(super) fn cache_response(response: &reqwest::Response) -> http::Response<()> {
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
