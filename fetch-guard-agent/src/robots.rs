//! robots.txt, by RFC 9309.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use robotxt::{Agent, Robots};
use url::{Position, Url};

use crate::cache::Cache;
use crate::config::Restrictions;
use crate::error::{ErrorKind, FetchDenial, FetchError, quote};
use crate::flight::Flights;
use crate::load::{Loader, Request};
use crate::policy::{Target, without_credentials};
use crate::progress::{Phase, Tracker};
use crate::transfer::{Body, Overflow, Trail, discard};

/// One byte past the 500 KiB that count, so that the parser knows to drop a line cut in two.
pub(crate) const READ_LIMIT: usize = robotxt::BYTE_LIMIT + 1;

/// The file's URL, and the restrictions that its redirects passed.
type Key = (Url, Restrictions);

/// What a site's robots.txt came to.
#[derive(Clone)]
enum Policy {
    Rules(Arc<Robots>),
    /// It answered with a status that bars the whole site.
    Closed(u16),
}

pub(crate) struct RobotsFiles {
    known: Cache<Key, Policy>,
    flights: Flights<Key, Result<Policy, FetchError>>,
}

impl Default for RobotsFiles {
    fn default() -> Self {
        Self {
            known: Cache::new(16 << 20, Duration::from_secs(60 * 60)),
            flights: Flights::default(),
        }
    }
}

impl Loader {
    pub async fn check_robots(
        self: &Arc<Self>,
        target: &Target,
        request: &Arc<Request>,
        tracker: &Tracker,
    ) -> Result<(), FetchError> {
        let location = target
            .url()
            .join("/robots.txt")
            .expect("an http URL is a base");
        let key = (location, request.restrictions.clone());
        let policy = match self.robots.known.get(&key) {
            Some(policy) => policy,
            None => {
                tracker.enter(Phase::Robots);
                let start = || {
                    self.clone()
                        .learn_policy(
                            key.clone(),
                            target.clone(),
                            request.clone(),
                            tracker.clone(),
                        )
                        .boxed()
                };
                self.robots
                    .flights
                    .join(key.clone(), tracker, start)
                    .outcome()
                    .await?
            }
        };
        let why = match policy {
            Policy::Closed(status) => Some(format!("answered with status code {status}")),
            Policy::Rules(rules) => barring_rule(&rules, target.url())
                .map(|rule| format!("has the rule \"Disallow: {}\"", quote(rule))),
        };
        why.map_or(Ok(()), |why| {
            Err(FetchDenial::Robots {
                robots_url: without_credentials(&key.0).into(),
                why,
            }
            .into())
        })
    }

    async fn learn_policy(
        self: Arc<Self>,
        key: Key,
        site: Target,
        request: Arc<Request>,
        tracker: Tracker,
    ) -> Result<Policy, FetchError> {
        // A deadline of its own, or a stream of new callers could keep a stalled download alive.
        let (policy, weight) = tracker
            .within(
                request.restrictions.timeout(),
                self.download_policy(site.with_path("/robots.txt"), &request, &tracker),
            )
            .await?;
        // A server error may be over by the next call.
        if !matches!(policy, Policy::Closed(500..)) {
            let weight = weight + key.0.as_str().len() + 512;
            self.robots.known.insert(key, policy.clone(), weight);
        }
        Ok(policy)
    }

    /// The policy, and about how many bytes it takes.
    async fn download_policy(
        &self,
        mut target: Target,
        request: &Request,
        tracker: &Tracker,
    ) -> Result<(Policy, usize), FetchError> {
        let open = || Ok((Policy::Rules(Arc::new(Robots::allow_all())), 0));
        let mut trail = Trail::new(target.url().clone());
        loop {
            let turn = self.turn_at(&target, request, tracker).await;
            let response = self
                .http
                .get(
                    &target,
                    &trail.headers(&self.autonomous_agent, "text/plain, */*;q=0.8"),
                    tracker,
                )
                .await?;
            tracker.enter(Phase::Robots);
            let status = response.status();
            if status.is_success() {
                let body = Body::read(
                    response,
                    READ_LIMIT,
                    Overflow::Truncate,
                    &self.budget,
                    &Tracker::default(),
                )
                .await?;
                let agent = self.autonomous_agent.to_str().unwrap_or_default();
                let rules = self
                    .parsers
                    .robots(&body.bytes, &body.encoding, agent)
                    .await?;
                let weight = rules
                    .rules()
                    .iter()
                    .map(|rule| rule.pattern().len() + 96)
                    .sum::<usize>()
                    + rules
                        .sitemaps()
                        .iter()
                        .map(|sitemap| sitemap.as_str().len() + 96)
                        .sum::<usize>();
                return Ok((Policy::Rules(Arc::new(rules)), weight));
            }
            let redirected = trail.follow(status, response.headers());
            discard(response).await;
            drop(turn);
            match (redirected, status.as_u16()) {
                (Ok(true), _) => {}
                (Ok(false), status @ (401 | 403 | 500..)) => {
                    return Ok((Policy::Closed(status), 0));
                }
                // A file that cannot be found bars nothing.
                (Ok(false) | Err(_), _) => return open(),
            }
            target = self
                .gate
                .check(&trail.url, &request.restrictions)
                .await
                .map_err(|mut error| {
                    if error.kind.is_refusal() || error.kind == ErrorKind::Unresolvable {
                        error.message = format!("its robots.txt redirects, and {}", error.message);
                    }
                    error
                })?;
        }
    }
}

/// The rules for `user_agent`. This runs in a parser process.
pub(crate) fn parse(file: &[u8], user_agent: &str) -> Robots {
    let name = user_agent
        .split(['/', ' ', ';', '('])
        .next()
        .unwrap_or_default();
    // The RFC wants the bare name, and sites also write it with its version. A part of it is no match.
    let rules = Robots::parse(file, Agent::Prefix(user_agent));
    match rules.user_agent() {
        group if group == "*" || group.len() >= name.len() => rules,
        _ => Robots::parse(file, Agent::Exact(name)),
    }
}

/// The pattern of the rule that bars `url`, if one does.
fn barring_rule<'a>(rules: &'a Robots, url: &Url) -> Option<&'a str> {
    let path = &url[Position::BeforePath..Position::AfterQuery];
    let against = |path: &str| {
        (!rules.is_allowed(path))
            .then(|| rules.matching_rule(path).map_or("/", |rule| rule.pattern()))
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
        let rules = parse(file, crate::UA_AUTONOMOUS);
        let rule =
            |path: &str| barring_rule(&rules, &format!("http://a.test{path}").parse().unwrap());
        assert_eq!(
            ["/", "/a/x?b", "/a/open/b"].map(rule),
            [None, Some("/a*b"), None]
        );
    }

    #[test]
    fn an_apostrophe_matches_in_either_spelling() {
        let url = "http://a.test/?q='x".parse().unwrap();
        for pattern in ["/*?q='", "/*?q=%27"] {
            let file = format!("User-agent: *\nDisallow: {pattern}");
            let rules = parse(file.as_bytes(), crate::UA_AUTONOMOUS);
            assert_eq!(barring_rule(&rules, &url), Some(pattern));
        }
    }

    #[test]
    fn a_group_names_us_with_or_without_a_version() {
        let bars_us = |group: &str| {
            !parse(
                format!("User-agent: {group}\nDisallow: /").as_bytes(),
                crate::UA_AUTONOMOUS,
            )
            .is_allowed("/")
        };
        assert_eq!(
            [
                "ModelContextProtocol/1.0",
                "ModelContextProtocol",
                "Model",
                "ModelContextProtocolX"
            ]
            .map(bars_us),
            [true, true, false, false]
        );
    }
}
