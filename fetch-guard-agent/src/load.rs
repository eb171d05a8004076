//! From a URL to a snapshot: the check, robots.txt and HTTP for each hop, then the parser.

use std::sync::Arc;
use std::time::SystemTime;

use fetch_guard_extract::{Mode, Source};
use http::header::{CONTENT_RANGE, CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderValue, StatusCode};
use http_cache_semantics::AfterResponse;
use reqwest::Response;
use url::Url;

use crate::config::{Config, Restrictions, UA_AUTONOMOUS, UA_USER};
use crate::error::{ErrorKind, FetchError};
use crate::page::Document;
use crate::parser::{ParserProgram, Parsers};
use crate::policy::{Gate, Target, without_credentials};
use crate::progress::{Phase, Tracker};
use crate::robots::RobotsFiles;
use crate::snapshot::{Reuse, Snapshot, cache_policy, cache_request, cache_response};
use crate::transfer::{Body, Budget, Http, Overflow, Sites, Trail, discard, header_text};

const ACCEPT_MARKDOWN: &str =
    "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8";
const ACCEPT_HTML: &str = "text/html, application/xhtml+xml, */*;q=0.8";
const UNPROVEN_END: &str =
    "The site hung up without marking the end of the body, so the text may be cut short.";

/// Everything that decides which copy a call reads.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    pub caller: String,
    /// With credentials, and without a fragment.
    pub url: Url,
    pub mode: Mode,
    pub user_initiated: bool,
    /// The caller's, with the client's limits filled in.
    pub restrictions: Restrictions,
}

pub(crate) struct Loader {
    pub config: Config,
    pub gate: Gate,
    pub http: Http,
    pub parsers: Arc<Parsers>,
    pub robots: RobotsFiles,
    pub budget: Budget,
    pub autonomous_agent: HeaderValue,
    user_agent: HeaderValue,
    sites: Sites,
}

impl Loader {
    pub fn new(config: Config, parsers: ParserProgram) -> Result<Self, FetchError> {
        let agent = |default| {
            let invalid = |_| {
                FetchError::new(
                    ErrorKind::InvalidArguments,
                    "--user-agent holds a control character",
                )
            };
            HeaderValue::from_str(config.user_agent.as_deref().unwrap_or(default)).map_err(invalid)
        };
        Ok(Self {
            autonomous_agent: agent(UA_AUTONOMOUS)?,
            user_agent: agent(UA_USER)?,
            gate: Gate::new(&config)?,
            http: Http::new(config.roots.clone(), config.proxy.clone()),
            parsers: Parsers::new(parsers),
            robots: RobotsFiles::default(),
            budget: Budget::default(),
            sites: Sites::default(),
            config,
        })
    }

    /// `earlier` is reused where HTTP's caching rules allow.
    pub async fn load(
        self: &Arc<Self>,
        request: &Arc<Request>,
        earlier: Option<Arc<Snapshot>>,
        tracker: &Tracker,
    ) -> Result<Arc<Snapshot>, FetchError> {
        let mut trail = Trail::new(request.url.clone());
        self.follow(&mut trail, request, earlier, tracker)
            .await
            .map_err(|mut error| {
                // A status message has a fixed form, and the others name a host that may be new to the caller.
                if trail.was_redirected()
                    && !matches!(
                        error.kind,
                        ErrorKind::HttpStatus | ErrorKind::TooManyRedirects
                    )
                {
                    error.message = format!("after a redirect, {}", error.message);
                }
                error
            })
    }

    async fn follow(
        self: &Arc<Self>,
        trail: &mut Trail,
        request: &Arc<Request>,
        mut earlier: Option<Arc<Snapshot>>,
        tracker: &Tracker,
    ) -> Result<Arc<Snapshot>, FetchError> {
        let agent = if request.user_initiated {
            &self.user_agent
        } else {
            &self.autonomous_agent
        };
        let mut accept = if request.mode == Mode::Raw {
            ACCEPT_HTML
        } else {
            ACCEPT_MARKDOWN
        };
        loop {
            tracker.enter(Phase::Resolving);
            let target = self.gate.check(&trail.url, &request.restrictions).await?;
            if !request.user_initiated && !self.config.ignore_robots_txt {
                self.check_robots(&target, request, tracker).await?;
            }

            let final_url = without_credentials(&trail.url);
            let asked = cache_request(&final_url, trail.headers(agent, accept));
            let copy = earlier.clone().filter(|copy| copy.final_url == final_url);
            let (stale, conditional) = match copy.map(|copy| (copy.reuse_for(&asked), copy)) {
                Some((Reuse::Fresh, copy)) => return Ok(copy),
                Some((Reuse::Revalidate(headers), copy)) => (Some(copy), Some(headers)),
                Some((Reuse::Never, _)) | None => (None, None),
            };

            let turn = self.turn_at(&target, request, tracker).await;
            let response = self
                .http
                .get(
                    &target,
                    conditional.as_ref().unwrap_or(asked.headers()),
                    tracker,
                )
                .await?;
            let (status, head) = (response.status(), cache_response(&response));
            if let Some(stale) = stale.filter(|_| status == StatusCode::NOT_MODIFIED) {
                match stale
                    .policy
                    .after_response(&asked, &head, SystemTime::now())
                {
                    AfterResponse::NotModified(policy, _) => {
                        return Ok(Arc::new(Snapshot {
                            policy,
                            ..(*stale).clone()
                        }));
                    }
                    // It vouches for some other version, so ask again without conditions.
                    AfterResponse::Modified(..) => earlier = None,
                }
            } else if status == StatusCode::NOT_ACCEPTABLE && accept != ACCEPT_HTML {
                accept = ACCEPT_HTML;
            } else if !trail.follow(status, head.headers())? {
                let content_type = header_text(head.headers(), CONTENT_TYPE);
                let body = self.download(response, request, tracker).await?;
                drop(turn);

                tracker.enter(Phase::Extracting);
                let source = Source {
                    bytes: &body.bytes,
                    content_type: content_type.as_deref(),
                    url: Some(final_url.as_str()),
                };
                let mut extracted = self
                    .parsers
                    .extract(
                        source,
                        request.mode,
                        &body.encoding,
                        request.restrictions.max_bytes(),
                    )
                    .await?;
                extracted.notes.extend(
                    body.end_is_unproven
                        .then(|| fetch_guard_extract::Note::Remark(UNPROVEN_END.into())),
                );
                return Ok(Arc::new(Snapshot {
                    final_url,
                    status: status.as_u16(),
                    content_type,
                    document: Arc::new(Document::new(extracted)),
                    policy: cache_policy(&asked, &head),
                    header_bytes: head.headers().values().map(|value| value.len() + 160).sum(),
                }));
            }
            discard(response).await;
        }
    }

    async fn download(
        &self,
        response: Response,
        request: &Request,
        tracker: &Tracker,
    ) -> Result<Body<'_>, FetchError> {
        let status = response.status();
        if !status.is_success() {
            let retry = header_text(response.headers(), RETRY_AFTER)
                .map(|after| format!(", Retry-After: {after}"));
            discard(response).await;
            let message = format!(
                "status code {}{}",
                status.as_u16(),
                retry.unwrap_or_default()
            );
            return Err(FetchError::new(ErrorKind::HttpStatus, message));
        }
        let whole = response
            .content_length()
            .map(|length| format!("bytes 0-{}/{length}", length.saturating_sub(1)));
        if status == StatusCode::PARTIAL_CONTENT
            && (whole.is_none() || header_text(response.headers(), CONTENT_RANGE) != whole)
        {
            return Err(FetchError::new(
                ErrorKind::IncompleteBody,
                "the site sent only a part of the body (status code 206)",
            ));
        }
        tracker.enter(Phase::Downloading);
        Body::read(
            response,
            request.restrictions.max_bytes(),
            Overflow::Fail,
            &self.budget,
            tracker,
        )
        .await
    }

    /// Waits until the site has room for one more request, and holds that room until dropped.
    pub async fn turn_at(
        &self,
        target: &Target,
        request: &Request,
        tracker: &Tracker,
    ) -> impl Send + use<> {
        tracker.enter(Phase::Queued);
        let callers = match request.restrictions.max_per_site {
            Some(bound) => Some(
                self.sites
                    .turn(Some(&request.caller), target.host(), bound.get())
                    .await,
            ),
            None => None,
        };
        (
            callers,
            self.sites
                .turn(None, target.host(), self.config.restrictions.max_per_site())
                .await,
        )
    }
}
