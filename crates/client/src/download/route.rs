//! A reqwest client that can reach one checked address and no other.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fetch_guard_egress::net::{Roots, UpstreamProxy};
use fetch_guard_egress::{ErrorKind, FetchError, Target};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::HeaderMap;
use reqwest::Response;
use reqwest::dns::{Name, Resolve, Resolving};
use tokio::sync::watch;
use tower::{BoxError, ServiceExt};

use super::failure::describe;
use super::tunnel::Tunnel;

/// With reqwest's default of 2 MiB, a thousand downloads could hold gigabytes.
const HTTP2_STREAM_WINDOW: u32 = 1 << 20;
/// Large downloads must not use up the window that they share with small pages.
const HTTP2_CONNECTION_WINDOW: u32 = 1 << 30;

const MAX_IDLE: usize = 32;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct RouteKey {
    host: String,
    secure: bool,
    address: SocketAddr,
}

impl RouteKey {
    pub fn new(target: &Target, address: SocketAddr) -> Self {
        Self {
            host: target.host().into(),
            secure: target.url().scheme() == "https",
            address,
        }
    }
}

pub(super) struct Route {
    client: reqwest::Client,
    /// How many connections are being opened.
    dialling: watch::Sender<usize>,
    /// How many were ever opened.
    dials: Arc<AtomicUsize>,
    last_served: Mutex<Option<Instant>>,
}

impl Route {
    pub fn new(
        key: &RouteKey,
        roots: &Roots,
        proxy: Option<&UpstreamProxy>,
    ) -> Result<Self, FetchError> {
        let local = |error: &dyn std::fmt::Display| {
            FetchError::new(
                ErrorKind::Local,
                format!("could not set up a connection: {error}"),
            )
        };
        let tls = if key.secure {
            roots.client_config().clone()
        } else {
            Roots::trusting(rustls::RootCertStore::empty())
        };
        let tunnel = proxy
            .map(|proxy| Tunnel::new(proxy.clone(), key.address))
            .transpose()
            .map_err(|error| local(&error))?;
        let mut builder = reqwest::Client::builder()
            .dns_resolver(Pinned(key.address))
            .tls_backend_preconfigured(tls)
            .no_proxy()
            .no_decompression()
            .redirect(reqwest::redirect::Policy::none())
            .referer(false)
            .http1_title_case_headers()
            .http1_max_headers(256)
            // Browsers put up with these, so sites go on sending them.
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true)
            .http2_max_header_list_size(256 << 10)
            .http2_initial_stream_window_size(HTTP2_STREAM_WINDOW)
            .http2_initial_connection_window_size(HTTP2_CONNECTION_WINDOW)
            .pool_max_idle_per_host(MAX_IDLE)
            .pool_idle_timeout(Duration::from_secs(60));
        if let Some(tunnel) = &tunnel {
            builder = builder.unix_socket(tunnel.entrance());
        }

        let dialling = watch::Sender::new(0);
        let dials = Arc::<AtomicUsize>::default();
        let (counter, total) = (dialling.clone(), dials.clone());
        let watched = tower::layer::layer_fn(move |connector| {
            let (counter, total, tunnel) = (counter.clone(), total.clone(), tunnel.clone());
            tower::service_fn(move |destination| {
                total.fetch_add(1, Relaxed);
                let (dial, tunnel, connector) = (
                    Dial::start(&counter),
                    tunnel.clone(),
                    Clone::clone(&connector),
                );
                async move {
                    let _dial = dial;
                    if let Some(tunnel) = tunnel {
                        tunnel.open().await.map_err(BoxError::from)?;
                    }
                    ServiceExt::oneshot(connector, destination).await
                }
            })
        });
        let client = builder
            .connector_layer(watched)
            .build()
            .map_err(|error| local(&error))?;
        Ok(Self {
            client,
            dialling,
            dials,
            last_served: Mutex::default(),
        })
    }

    /// The most connections that it may be keeping. reqwest does not tell how many it is.
    pub fn max_idle(&self) -> usize {
        self.dials.load(Relaxed).min(MAX_IDLE)
    }

    pub fn last_served(&self) -> Option<Instant> {
        *self.last_served.lock().expect("no update panics")
    }

    /// Returns once the request has a connection, with the wait for its response.
    pub async fn send(
        self: Arc<Self>,
        target: &Target,
        headers: HeaderMap,
    ) -> Result<BoxFuture<'static, Result<Response, FetchError>>, FetchError> {
        let host = target.host().to_owned();
        let request = self
            .client
            .get(target.url().clone())
            .headers(headers)
            .send();
        let mut response = request
            .map(move |response| response.map_err(|error| describe(&host, &error)))
            .boxed();
        let mut dialling = self.dialling.subscribe();
        let response = tokio::select! {
            // First, since that starts the dial, and sees it fail.
            biased;
            early = &mut response => std::future::ready(Ok(early?)).boxed(),
            _ = dialling.wait_for(|&count| count == 0) => response,
        };
        *self.last_served.lock().expect("no update panics") = Some(Instant::now());
        Ok(response)
    }
}

/// Answers every name with the checked address. An IP literal skips it, but is that address.
struct Pinned(SocketAddr);

impl Resolve for Pinned {
    fn resolve(&self, _: Name) -> Resolving {
        let address = self.0;
        Box::pin(async move { Ok(Box::new(std::iter::once(address)) as _) })
    }
}

/// Counts one connection as being opened, for as long as it lives.
struct Dial(watch::Sender<usize>);

impl Dial {
    fn start(counter: &watch::Sender<usize>) -> Self {
        counter.send_modify(|count| *count += 1);
        Self(counter.clone())
    }
}

impl Drop for Dial {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}
