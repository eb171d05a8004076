//! One converted copy of a page, from which every page of a read is served.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use http::HeaderMap;
use http_cache_semantics::{BeforeRequest, CacheOptions, CachePolicy};
use url::Url;

use crate::page::Document;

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

pub(crate) fn cache_response(response: &reqwest::Response) -> http::Response<()> {
    let mut head = http::Response::new(());
    (*head.status_mut(), *head.headers_mut()) = (response.status(), response.headers().clone());
    head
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
