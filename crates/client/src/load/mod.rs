//! From a URL to a snapshot: robots.txt and the download, then the parser.

mod keep;

use std::sync::Arc;
use std::time::Duration;

use fetch_guard_egress::share::Lease;
use fetch_guard_egress::{
    Caller, Config, ErrorKind, FetchError, Gate, Phase, Policy, Setting, Target, Tracker,
    UA_AUTONOMOUS, UA_USER,
};
use fetch_guard_extract::{Extracted, Extraction, Mode, refresh_target};
use fetch_guard_sandbox::Budget;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::HeaderValue;
use http::header::{CONTENT_TYPE, REFRESH};

use crate::convert::{Conversion, Owner, ParserProgram, Parsers};
use crate::download::{
    Download, Downloader, Earlier, Http, Outcome, Precondition, Reading, Redirects, Request,
    header_text,
};
use crate::offload::Offload;
use crate::robots::RobotsFiles;
use crate::snapshot::{Key, Snapshot, Snapshots};
use crate::status;

const ACCEPT_MARKDOWN: &str =
    "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8";
const ACCEPT_HTML: &str = "text/html, application/xhtml+xml, */*;q=0.8";
/// For reading a failure's body, and again for converting it.
const EXPLANATION_TIME: Duration = Duration::from_secs(2);
/// A longer text is indexed and searched at a low priority.
pub(crate) const LONG_TEXT: usize = 2 << 20;

pub(crate) struct Loader {
    pub downloader: Arc<Downloader>,
    pub parsers: Arc<Parsers>,
    pub offload: Arc<Offload>,
    pub snapshots: Arc<Snapshots>,
    pub robots: Arc<RobotsFiles>,
    obeys_robots_txt: bool,
    autonomous_agent: HeaderValue,
    user_agent: HeaderValue,
}

struct ObeyRobotsTxt<'a>(&'a Arc<RobotsFiles>, &'a Policy, &'a Tracker);

impl Precondition for ObeyRobotsTxt<'_> {
    fn check<'a>(&'a self, target: &'a Target) -> BoxFuture<'a, Result<(), FetchError>> {
        self.0.check(target, self.1, self.2).boxed()
    }
}

impl Loader {
    pub fn new(config: &Config, parsers: ParserProgram) -> Result<Self, FetchError> {
        let agent = |default| {
            let invalid = |_| {
                FetchError::invalid(format!(
                    "{} holds a control character",
                    Setting("user_agent")
                ))
            };
            HeaderValue::from_str(config.user_agent.as_deref().unwrap_or(default)).map_err(invalid)
        };
        let budget = Budget::new(config.max_memory);
        let http = Http::new(
            config.roots.clone(),
            config.proxy.clone(),
            budget.max_idle_sockets,
        );
        let downloader = Arc::new(Downloader::new(
            Arc::new(Gate::new(config)?),
            http,
            budget.clone(),
        ));
        let (offload, snapshots) = (
            Arc::new(Offload::new(budget.cores)),
            Arc::new(Snapshots::new(budget.texts.clone())),
        );
        let (parsers, stored) = (Parsers::within(parsers, budget), snapshots.clone());
        let reclaim = Box::new(move |caller: &Caller| stored.0.evict_for(caller));
        let robots = RobotsFiles::new(
            downloader.clone(),
            parsers.clone(),
            offload.clone(),
            agent(UA_AUTONOMOUS)?,
            reclaim,
        );
        Ok(Self {
            robots: Arc::new(robots),
            obeys_robots_txt: !config.ignore_robots_txt,
            autonomous_agent: agent(UA_AUTONOMOUS)?,
            user_agent: agent(UA_USER)?,
            downloader,
            parsers,
            offload,
            snapshots,
        })
    }

    /// `earlier` is reused where HTTP's caching rules allow.
    pub async fn load(
        &self,
        key: &Key,
        policy: &Policy,
        earlier: Option<Snapshot>,
        tracker: &Tracker,
    ) -> Result<Snapshot, FetchError> {
        let mut redirects = Redirects::new(key.url.clone());
        let loaded = self
            .follow(&mut redirects, key, policy, earlier, tracker)
            .await;
        loaded.map_err(|mut error| {
            // A status message has a fixed form, and the others name a host that may be new to the caller.
            if redirects.was_redirected()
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

    /// The whole page of `main`, from the body that it kept.
    pub async fn full_page_of(
        &self,
        main: &Snapshot,
        caller: &Caller,
    ) -> Option<Result<Snapshot, FetchError>> {
        if main.text.document.extracted().extraction == Extraction::PlainText {
            return Some(Ok(main.clone()));
        }
        let (conversion, body) = main.origin.body.as_ref()?;
        let conversion = Conversion {
            mode: Mode::FullPage,
            ..conversion.clone()
        };
        let convert = async {
            let (extracted, lease) = self.convert(caller, conversion, body).await?;
            Ok(Snapshot {
                text: self.index(caller, extracted, lease).await?,
                ..main.clone()
            })
        };
        Some(convert.await)
    }

    async fn follow(
        &self,
        redirects: &mut Redirects,
        key: &Key,
        policy: &Policy,
        mut earlier: Option<Snapshot>,
        tracker: &Tracker,
    ) -> Result<Snapshot, FetchError> {
        let (robots, is_raw) = (
            ObeyRobotsTxt(&self.robots, policy, tracker),
            key.mode == Mode::Raw,
        );
        let explanation_time = EXPLANATION_TIME.min(policy.timeout() / 4);
        loop {
            let request = Request {
                policy,
                user_agent: if key.user_initiated {
                    &self.user_agent
                } else {
                    &self.autonomous_agent
                },
                accept: [
                    if is_raw { ACCEPT_HTML } else { ACCEPT_MARKDOWN },
                    ACCEPT_HTML,
                ],
                reading: Reading::Whole(policy.max_bytes()),
                explanation_time,
                precondition: (self.obeys_robots_txt && !key.user_initiated).then_some(&robots),
                earlier: earlier.as_ref().map(|copy| Earlier {
                    final_url: &copy.origin.final_url,
                    freshness: &copy.freshness,
                }),
                phase: None,
                tracker,
            };
            let download = match self.downloader.download(redirects, request).await? {
                Outcome::Fetched(download) => *download,
                Outcome::Unchanged(renewed) => {
                    let copy = earlier.expect("only a copy can be unchanged");
                    return Ok(Snapshot {
                        freshness: renewed.unwrap_or(copy.freshness),
                        ..copy
                    });
                }
            };
            // The new text may need the old one's memory.
            earlier.take_if(|copy| copy.origin.final_url == download.final_url);
            tracker.enter(Phase::Extracting);
            let conversion = Conversion {
                encoding: download.body.encoding.clone(),
                max_bytes: policy.max_bytes(),
                is_partial: false,
                content_type: header_text(&download.headers, CONTENT_TYPE),
                url: Some(download.final_url.to_string()),
                mode: key.mode,
            };
            if !download.status.is_success() {
                return Err(self
                    .failure(&key.caller, &download, conversion, explanation_time)
                    .await);
            }
            let refresh = download.headers.get(REFRESH).filter(|_| !is_raw);
            let refresh = refresh.and_then(|value| {
                refresh_target(
                    &String::from_utf8_lossy(value.as_bytes()),
                    download.final_url.as_str(),
                )
            });
            if redirects.follow_refresh(refresh.as_deref(), &download.headers)? {
                continue;
            }
            let (extracted, lease) = self
                .convert(&key.caller, conversion.clone(), &download.body.bytes)
                .await?;
            if !redirects.follow_refresh(extracted.refresh.as_deref(), &download.headers)? {
                let may_have_more =
                    key.mode == Mode::Main && extracted.extraction != Extraction::PlainText;
                let text = self.index(&key.caller, extracted, lease).await?;
                return Ok(self.snapshot(
                    key,
                    download,
                    std::mem::take(&mut redirects.hops),
                    may_have_more.then_some(conversion),
                    text,
                ));
            }
        }
    }

    async fn convert(
        &self,
        caller: &Caller,
        conversion: Conversion,
        body: &[u8],
    ) -> Result<(Extracted, Lease), FetchError> {
        let owner = Owner {
            caller,
            reclaim: &|| self.robots.reclaim(caller),
        };
        self.parsers.convert(owner, conversion, body).await
    }

    async fn failure(
        &self,
        caller: &Caller,
        download: &Download,
        conversion: Conversion,
        patience: Duration,
    ) -> FetchError {
        let conversion = Conversion {
            max_bytes: conversion.max_bytes.min(2 << 20),
            is_partial: true,
            mode: Mode::Main,
            ..conversion
        };
        let converted = match download.body.bytes.is_empty() {
            true => None,
            false => tokio::time::timeout(
                patience,
                self.convert(caller, conversion, &download.body.bytes),
            )
            .await
            .ok(),
        };
        let explanation = converted
            .iter()
            .flatten()
            .next()
            .map_or("", |(extracted, _)| &extracted.text);
        status::failure(download.status, &download.headers, explanation)
    }
}
