//! The one redirect loop.

use std::sync::Arc;
use std::time::Duration;

use fetch_guard_egress::share::{Lease, Pools};
use fetch_guard_egress::{
    Caller, ErrorKind, FetchError, Gate, Phase, Policy, Setting, Target, Tracker,
    without_credentials,
};
use fetch_guard_sandbox::Budget;
use futures_util::future::BoxFuture;
use http::header::CONTENT_RANGE;
use http::{HeaderMap, HeaderValue, StatusCode};
use reqwest::Response;
use url::Url;

use super::body::{Body, Reading, Stop, discard, header_text};
use super::caching::{Freshness, Reuse, cache_request, cache_response};
use super::http::{Http, Transport};
use super::redirects::Redirects;

/// Of a failure's body, which may explain it.
const MAX_EXPLANATION_BYTES: usize = 256 << 10;

/// What must hold before each hop is requested, beside the gate's check.
pub(crate) trait Precondition: Sync {
    fn check<'a>(&'a self, target: &'a Target) -> BoxFuture<'a, Result<(), FetchError>>;
}

pub(crate) struct Request<'a> {
    pub policy: &'a Policy,
    pub user_agent: &'a HeaderValue,
    /// The first is sent, and the second after a 406.
    pub accept: [&'static str; 2],
    pub reading: Reading,
    /// How long to wait for the body of a failure.
    pub explanation_time: Duration,
    pub precondition: Option<&'a dyn Precondition>,
    pub earlier: Option<Earlier<'a>>,
    /// What to call the reading of the body, if not a download.
    pub phase: Option<Phase>,
    pub tracker: &'a Tracker,
}

/// A copy that is reused where HTTP's caching rules allow.
#[derive(Clone, Copy)]
pub(crate) struct Earlier<'a> {
    pub final_url: &'a Url,
    pub freshness: &'a Freshness,
}

pub(crate) enum Outcome {
    /// The earlier copy stands. It is renewed if the site was asked.
    Unchanged(Option<Arc<Freshness>>),
    Fetched(Box<Download>),
}

/// The last response, of any status.
pub(crate) struct Download {
    /// Without credentials.
    pub final_url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub freshness: Freshness,
    pub body: Body,
    /// It covers the body until it is dropped.
    pub lease: Lease,
}

enum Step {
    Done(Outcome),
    Redirected,
    /// The same URL is requested again, with so much memory in hand.
    Again(usize),
}

enum Answer {
    /// Its body is not wanted.
    Interim(Step, Response),
    /// Its body was read.
    Final(http::Response<()>),
}

pub(crate) struct Downloader<T = Http> {
    pub gate: Arc<Gate>,
    pub transport: T,
    pub budget: Arc<Budget>,
    /// By host, and for a bound that a caller set itself, by that caller and the bound.
    sites: Pools<(String, Option<(Caller, usize)>)>,
}

impl<T: Transport> Downloader<T> {
    pub fn new(gate: Arc<Gate>, transport: T, budget: Arc<Budget>) -> Self {
        Self {
            gate,
            transport,
            budget,
            sites: Pools::default(),
        }
    }

    /// Requests `redirects.url`, and follows where that leads.
    pub async fn download(
        &self,
        redirects: &mut Redirects,
        mut request: Request<'_>,
    ) -> Result<Outcome, FetchError> {
        let (policy, tracker) = (request.policy, request.tracker);
        loop {
            let target = match redirects.checked.take() {
                Some(target) => target,
                None => {
                    tracker.enter(Phase::Resolving);
                    let _socket = self.budget.sockets.take(policy.caller(), 1).await;
                    self.gate.admit(&redirects.url, policy).await?
                }
            };
            if let Some(precondition) = request.precondition {
                precondition.check(&target).await?;
            }
            redirects.hops.push(target.clone());
            let mut memory = 0;
            loop {
                match self
                    .attempt(&target, redirects, &mut request, memory)
                    .await?
                {
                    Step::Done(outcome) => return Ok(outcome),
                    Step::Redirected => break,
                    Step::Again(needed) => memory = memory.max(needed),
                }
            }
        }
    }

    /// One request, within the caller's shares of memory, of the site and of connections.
    async fn attempt(
        &self,
        target: &Target,
        redirects: &mut Redirects,
        request: &mut Request<'_>,
        memory: usize,
    ) -> Result<Step, FetchError> {
        let final_url = without_credentials(&redirects.url);
        let asked = cache_request(
            &final_url,
            redirects.headers(request.user_agent, request.accept[0]),
        );
        let earlier = request
            .earlier
            .filter(|earlier| *earlier.final_url == final_url);
        let stale =
            match earlier.map(|earlier| (earlier.freshness.reuse_for(&asked), earlier.freshness)) {
                Some((Reuse::Fresh, _)) => return Ok(Step::Done(Outcome::Unchanged(None))),
                Some((Reuse::Revalidate(conditions), freshness)) => Some((conditions, freshness)),
                Some((Reuse::Never, _)) | None => None,
            };

        let (caller, tracker) = (request.policy.caller(), request.tracker);
        tracker.enter(Phase::WaitingForMemory);
        let lease = match memory {
            0 => self.budget.bodies.charge(caller, 0),
            _ => self.budget.bodies.take(caller, memory).await,
        };
        tracker.enter(Phase::Queued);
        let queued = async {
            (
                self.turn_at(target, request.policy).await,
                self.budget.sockets.take(caller, 1).await,
            )
        };
        let Some(((turn, _own_turn), socket)) = lease.unless_wanted(queued).await else {
            return Ok(Step::Again(memory));
        };

        let mut body = Body::default();
        let exchange = async {
            let headers = stale
                .as_ref()
                .map_or(asked.headers(), |(conditions, _)| conditions);
            let response = self.transport.get(target, headers, tracker).await?;
            let (status, head) = (response.status(), cache_response(&response));
            let step = if let Some((_, freshness)) = stale
                .as_ref()
                .filter(|_| status == StatusCode::NOT_MODIFIED)
            {
                // If the site vouches for some other version, it is asked again without conditions.
                request.earlier = None;
                let renewed = freshness.renewed(&asked, &head);
                renewed.map_or(Step::Again(0), |renewed| {
                    Step::Done(Outcome::Unchanged(Some(renewed.into())))
                })
            } else if status == StatusCode::NOT_ACCEPTABLE && request.accept[0] != request.accept[1]
            {
                request.accept[0] = request.accept[1];
                Step::Again(0)
            } else if redirects.follow(status, head.headers())? {
                Step::Redirected
            } else {
                read(response, &mut body, request, &lease).await?;
                return Ok(Answer::Final(head));
            };
            Ok(Answer::Interim(step, response))
        };
        let exchanged = turn
            .unless_wanted(socket.unless_wanted(lease.unless_wanted(exchange)))
            .await;
        match exchanged.flatten().flatten() {
            Some(Ok(Answer::Interim(step, response))) => {
                discard(response).await;
                Ok(step)
            }
            Some(Ok(Answer::Final(head))) => {
                let (freshness, status) = (Freshness::new(&asked, &head), head.status());
                let lease = if lease.amount() == 0 { socket } else { lease };
                let download = Download {
                    final_url,
                    status,
                    headers: head.into_parts().0.headers,
                    freshness,
                    body,
                    lease,
                };
                Ok(Step::Done(Outcome::Fetched(download.into())))
            }
            Some(Err(Stop::Failed(error))) => Err(error),
            Some(Err(Stop::NeedsMemory(_))) if lease.amount() >= self.budget.bodies.max_share() => {
                let message = format!(
                    "the body is too large for the memory ({})",
                    Setting("max_memory")
                );
                Err(FetchError::new(ErrorKind::TooLarge, message))
            }
            Some(Err(Stop::NeedsMemory(needed))) => Ok(Step::Again(needed)),
            // A caller with less needed the room. Asking for as much again keeps this one from taking it back.
            None => Ok(Step::Again(lease.amount())),
        }
    }

    /// Waits until the site has room for one more request, by everyone's bound and by the caller's own.
    async fn turn_at(&self, target: &Target, policy: &Policy) -> (Lease, Option<Lease>) {
        let (host, caller) = (target.host().trim_end_matches('.'), policy.caller());
        let (bound, own_bound) = policy.max_per_site();
        let own_turn = match own_bound {
            Some(own) => Some(
                self.sites
                    .get((host.into(), Some((caller.clone(), own))), own)
                    .take(&Caller::Local, 1)
                    .await,
            ),
            None => None,
        };
        (
            self.sites
                .get((host.into(), None), bound)
                .take(caller, 1)
                .await,
            own_turn,
        )
    }
}

async fn read(
    response: Response,
    body: &mut Body,
    request: &Request<'_>,
    memory: &Lease,
) -> Result<(), Stop> {
    let unseen = Tracker::default();
    if !response.status().is_success() {
        // The status is the answer, however little of this comes.
        let reading = Reading::Start(MAX_EXPLANATION_BYTES);
        let _ = tokio::time::timeout(
            request.explanation_time,
            body.read(response, reading, memory, &unseen),
        )
        .await;
        return Ok(());
    }
    let whole = response
        .content_length()
        .map(|length| format!("bytes 0-{}/{length}", length.saturating_sub(1)));
    if response.status() == StatusCode::PARTIAL_CONTENT
        && (whole.is_none() || header_text(response.headers(), CONTENT_RANGE) != whole)
    {
        let message = "the site sent only a part of the body (status code 206)";
        return Err(FetchError::new(ErrorKind::IncompleteBody, message).into());
    }
    request
        .tracker
        .enter(request.phase.unwrap_or(Phase::Downloading));
    let tracker = if request.phase.is_some() {
        &unseen
    } else {
        request.tracker
    };
    body.read(response, request.reading, memory, tracker).await
}
