//! robots.txt, by RFC 9309.

use std::sync::Arc;
use std::time::Duration;

use fetch_guard_egress::outside_text::quote;
use fetch_guard_egress::share::Lease;
use fetch_guard_egress::{
    Caller, ErrorKind, FetchDenial, FetchError, Phase, Policy, Target, Tracker, without_credentials,
};
use futures_util::FutureExt;
use http::HeaderValue;
use robotxt::Robots;
use url::{Position, Url};

use crate::convert::{Owner, Parsers, ROBOTS_TXT_LIMIT};
use crate::download::{Downloader, Outcome, Reading, Redirects, Request};
use crate::flight::Flights;
use crate::offload::Offload;
use crate::snapshot::{Store, Stored};

const ACCEPT: &str = "text/plain, */*;q=0.8";
const LIFETIME: Duration = Duration::from_secs(60 * 60);
/// Rules times the URL's bytes. Matching more than this would hold other calls up.
const QUICK_MATCH: usize = 100_000;

/// The file's URL, and a digest of the policy that its redirects passed.
type Key = (Url, u64);
/// Frees some stored text for this caller.
pub(crate) type Reclaim = Box<dyn Fn(&Caller) -> bool + Send + Sync>;

struct File {
    rules: Robots,
    lease: Lease,
}

impl Stored for Arc<File> {
    fn weight(&self) -> usize {
        self.lease.amount()
    }
}

/// Each caller has its own copies, as they came through its own parsers.
pub(crate) struct RobotsFiles {
    downloader: Arc<Downloader>,
    parsers: Arc<Parsers>,
    offload: Arc<Offload>,
    user_agent: HeaderValue,
    known: Store<Key, Arc<File>>,
    flights: Flights<(Caller, Key), Result<Arc<File>, FetchError>>,
    reclaim_others: Reclaim,
}

impl RobotsFiles {
    pub fn new(
        downloader: Arc<Downloader>,
        parsers: Arc<Parsers>,
        offload: Arc<Offload>,
        user_agent: HeaderValue,
        reclaim_others: Reclaim,
    ) -> Self {
        let known = Store::new(downloader.budget.texts.clone(), LIFETIME);
        Self {
            downloader,
            parsers,
            offload,
            user_agent,
            known,
            flights: Flights::default(),
            reclaim_others,
        }
    }

    /// Frees some stored text for `caller`. Rules are small and often needed, so they go last.
    pub fn reclaim(&self, caller: &Caller) -> bool {
        (self.reclaim_others)(caller) || self.known.evict_for(caller)
    }

    pub fn drop_expired(&self) {
        self.known.drop_expired();
    }

    pub async fn check(
        self: &Arc<Self>,
        target: &Target,
        policy: &Policy,
        tracker: &Tracker,
    ) -> Result<(), FetchError> {
        let (location, caller) = (target.with_path("/robots.txt"), policy.caller());
        let key = (location.url().clone(), policy.digest());
        let file = match self.known.get(caller, &key) {
            Some(file) => file,
            None => {
                tracker.enter(Phase::Robots);
                let start = || {
                    self.clone()
                        .learn(key.clone(), location, policy.clone(), tracker.clone())
                        .boxed()
                };
                let mut waiter = self
                    .flights
                    .join((caller.clone(), key.clone()), tracker, start);
                waiter.outcome().await?
            }
        };
        let url = target.url();
        let rule = match file.rules.rules().len() * url.as_str().len() > QUICK_MATCH {
            false => barring_rule(&file.rules, url),
            true => {
                tracker.enter(Phase::Robots);
                let url = url.clone();
                self.offload
                    .run(caller, true, move |_| barring_rule(&file.rules, &url))
                    .await?
            }
        };
        rule.map_or(Ok(()), |rule| {
            Err(refusal(
                &key.0,
                format!("has the rule \"Disallow: {rule}\""),
            ))
        })
    }

    async fn learn(
        self: Arc<Self>,
        key: Key,
        location: Target,
        policy: Policy,
        tracker: Tracker,
    ) -> Result<Arc<File>, FetchError> {
        // A deadline of its own, or a stream of new calls could keep a stalled download alive.
        let (rules, lease) = tracker
            .within(policy.timeout(), self.download(location, &policy, &tracker))
            .await?;
        let patterns = rules.rules().iter().map(|rule| rule.pattern());
        let texts = patterns
            .chain(rules.sitemaps().iter().map(Url::as_str))
            .chain([key.0.as_str()]);
        let weight = 512 + texts.map(|text| text.len() + 96).sum::<usize>();
        drop(lease);
        let lease = self
            .downloader
            .budget
            .texts
            .take_or_reclaim(policy.caller(), weight, || self.reclaim(policy.caller()))
            .await;
        let file = Arc::new(File { rules, lease });
        self.known.insert(policy.caller(), key, |_| file.clone());
        Ok(file)
    }

    async fn download(
        &self,
        location: Target,
        policy: &Policy,
        tracker: &Tracker,
    ) -> Result<(Robots, Option<Lease>), FetchError> {
        let url = location.url().clone();
        let mut redirects = Redirects::starting_at(location);
        let request = Request {
            policy,
            user_agent: &self.user_agent,
            accept: [ACCEPT; 2],
            reading: Reading::Start(ROBOTS_TXT_LIMIT),
            explanation_time: Duration::from_millis(50),
            precondition: None,
            earlier: None,
            phase: Some(Phase::Robots),
            tracker,
        };
        match self.downloader.download(&mut redirects, request).await {
            Ok(Outcome::Fetched(file)) if file.status.is_success() => {
                let owner = Owner {
                    caller: policy.caller(),
                    reclaim: &|| self.reclaim(policy.caller()),
                };
                let agent = String::from_utf8_lossy(self.user_agent.as_bytes());
                let (rules, lease) = self
                    .parsers
                    .robots(owner, &file.body.bytes, &file.body.encoding, &agent)
                    .await?;
                Ok((rules, Some(lease)))
            }
            // It is not kept, as a server's error may be over by the next call.
            Ok(Outcome::Fetched(file)) if file.status.as_u16() >= 500 => Err(refusal(
                &url,
                format!("answered with status code {}", file.status.as_u16()),
            )),
            // A file that cannot be found bars nothing.
            Ok(_) => Ok((Robots::allow_all(), None)),
            Err(_) if redirects.is_broken() => Ok((Robots::allow_all(), None)),
            Err(mut error) => {
                if error.kind.is_refusal() || error.kind == ErrorKind::Unresolvable {
                    error.message = format!("its robots.txt redirects, and {}", error.message);
                }
                Err(error)
            }
        }
    }
}

fn refusal(robots_url: &Url, why: String) -> FetchError {
    FetchDenial::Robots {
        robots_url: without_credentials(robots_url).into(),
        why,
    }
    .into()
}

/// The pattern of the rule that bars `url`, if one does.
fn barring_rule(rules: &Robots, url: &Url) -> Option<String> {
    let path = &url[Position::BeforePath..Position::AfterQuery];
    let against = |path: &str| {
        (!rules.is_allowed(path))
            .then(|| quote(rules.matching_rule(path).map_or("/", |rule| rule.pattern())))
    };
    // A URL's query has its apostrophes encoded, and a rule may not.
    against(path).or_else(|| against(&path.contains("%27").then(|| path.replace("%27", "'"))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_group_decides_and_its_rule_is_named() {
        let file = b"User-agent: *\nDisallow: /\n\nUser-agent: modelcontextprotocol\nDisallow: /a*b\nAllow: /a/open/b";
        let rules = Robots::parse(file, "ModelContextProtocol");
        let rule =
            |path: &str| barring_rule(&rules, &format!("http://a.test{path}").parse().unwrap());
        assert_eq!(
            ["/", "/a/x?b", "/a/open/b"].map(rule),
            [None, Some("/a*b".into()), None]
        );
    }

    #[test]
    fn an_apostrophe_matches_in_either_spelling() {
        let url = "http://a.test/?q='x".parse().unwrap();
        for pattern in ["/*?q='", "/*?q=%27"] {
            let file = format!("User-agent: *\nDisallow: {pattern}");
            let rules = Robots::parse(file.as_bytes(), "a");
            assert_eq!(barring_rule(&rules, &url), Some(pattern.into()));
        }
    }
}
