//! One request to a checked target.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};

use fetch_guard_egress::net::{ADDRESS_HEAD_START, Roots, UpstreamProxy, race};
use fetch_guard_egress::{ErrorKind, FetchError, Phase, Target, Tracker};
use http::HeaderMap;
use reqwest::Response;

use super::route::{Route, RouteKey};
use super::routes::Routes;

/// How the downloader reaches sites.
pub(crate) trait Transport: Sync {
    /// Sends a GET to the first of the target's addresses that takes a connection.
    fn get(
        &self,
        target: &Target,
        headers: &HeaderMap,
        tracker: &Tracker,
    ) -> impl Future<Output = Result<Response, FetchError>> + Send;
}

pub(crate) struct Http {
    roots: Mutex<Roots>,
    proxy: Option<UpstreamProxy>,
    routes: Mutex<Routes>,
}

impl Transport for Http {
    async fn get(
        &self,
        target: &Target,
        headers: &HeaderMap,
        tracker: &Tracker,
    ) -> Result<Response, FetchError> {
        // The address that served last probably has an open connection.
        let mut addresses = target.addresses().to_vec();
        let last_served = |&address: &_| {
            self.routes()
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
}

impl Http {
    pub fn new(roots: Roots, proxy: Option<UpstreamProxy>, max_idle: usize) -> Self {
        Self {
            roots: Mutex::new(roots),
            proxy,
            routes: Mutex::new(Routes::new(max_idle)),
        }
    }

    /// Trusts `roots` from now on, and says whether they differ. Requests in flight go on.
    pub fn trust(&self, roots: Roots) -> bool {
        let mut trusted = self.roots.lock().expect("no update panics");
        let differs = !trusted.adds_the_same_as(&roots);
        if differs {
            *trusted = roots;
            self.routes().clear();
        }
        differs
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
        self.routes()
            .count_connections(&RouteKey::new(target, address));
        response.await
    }

    fn route(&self, key: RouteKey) -> Result<Arc<Route>, FetchError> {
        if let Some(route) = self.routes().get(&key) {
            return Ok(route);
        }
        let roots = self.roots.lock().expect("no update panics");
        let route = Arc::new(Route::new(&key, &roots, self.proxy.as_ref())?);
        self.routes().insert(key, route.clone());
        Ok(route)
    }

    fn routes(&self) -> MutexGuard<'_, Routes> {
        self.routes.lock().expect("no update panics")
    }
}
