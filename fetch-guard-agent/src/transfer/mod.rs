//! HTTP: requests to checked targets, redirects and bodies.

mod body;
mod budget;
mod failure;
mod route;
mod sites;
mod trail;
mod tunnel;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use http::HeaderMap;
use reqwest::Response;

use crate::cache::Cache;
use crate::error::{ErrorKind, FetchError};
use crate::net::{ADDRESS_HEAD_START, Roots, UpstreamProxy, race};
use crate::policy::Target;
use crate::progress::{Phase, Tracker};

pub(crate) use body::{Body, Overflow, discard, header_text};
pub(crate) use budget::Budget;
use route::{Route, RouteKey};
pub(crate) use sites::Sites;
pub(crate) use trail::Trail;

/// Bounds the idle connections, since a route takes its own along when it goes.
const MOST_ROUTES: usize = 256;
const ROUTE_LIFETIME: Duration = Duration::from_secs(15 * 60);

pub(crate) struct Http {
    roots: Roots,
    proxy: Option<UpstreamProxy>,
    routes: Cache<RouteKey, Arc<Route>>,
}

impl Http {
    pub fn new(roots: Roots, proxy: Option<UpstreamProxy>) -> Self {
        Self {
            roots,
            proxy,
            routes: Cache::new(MOST_ROUTES, ROUTE_LIFETIME),
        }
    }

    /// Sends a GET to the first of the target's addresses that takes a connection.
    pub async fn get(
        &self,
        target: &Target,
        headers: &HeaderMap,
        tracker: &Tracker,
    ) -> Result<Response, FetchError> {
        // The address that served last probably has an open connection.
        let mut addresses = target.addresses().to_vec();
        let last_served = |&address: &_| {
            self.routes
                .get(&RouteKey::new(target, address))?
                .last_served()
        };
        addresses.sort_by_cached_key(|address| std::cmp::Reverse(last_served(address)));
        let may_be_kept = addresses.first().and_then(last_served).is_some();

        match self.send(target, &addresses, headers, tracker).await {
            // The site may have closed that connection just as we used it. A GET is safe to repeat.
            Err(error) if may_be_kept && error.kind == ErrorKind::ConnectionFailed => {
                self.send(target, &addresses, headers, tracker).await
            }
            response => response,
        }
    }

    async fn send(
        &self,
        target: &Target,
        addresses: &[SocketAddr],
        headers: &HeaderMap,
        tracker: &Tracker,
    ) -> Result<Response, FetchError> {
        tracker.enter(Phase::Connecting);
        let attempt = async |address| {
            tracker.update(|progress| progress.address = Some(address));
            self.route(RouteKey::new(target, address))?
                .send(target, headers.clone())
                .await
        };
        let (response, address) = race(addresses, ADDRESS_HEAD_START, attempt).await?;
        tracker.update(|progress| {
            (progress.phase, progress.address) = (Phase::Waiting, Some(address))
        });
        response.await
    }

    fn route(&self, key: RouteKey) -> Result<Arc<Route>, FetchError> {
        if let Some(route) = self.routes.get(&key) {
            return Ok(route);
        }
        let route = Arc::new(Route::new(&key, &self.roots, self.proxy.as_ref())?);
        self.routes.insert(key, route.clone(), 1);
        Ok(route)
    }
}
