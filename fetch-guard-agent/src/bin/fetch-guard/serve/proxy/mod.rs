//! The forward proxy: CONNECT and plain HTTP, behind the same gate and dialer as a fetch.

mod forward;
mod headers;
mod kept;
mod lanes;
mod metered;
mod relayed;
mod tunnel;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::response::{IntoResponse, Response};
use fetch_guard_agent::net::Dialer;
use fetch_guard_agent::policy::{Target, parse_url, without_credentials};
use fetch_guard_agent::{Audit, ErrorKind, FetchError, Phase, Restrictions};
use http::header::{PROXY_AUTHENTICATE, PROXY_AUTHORIZATION, WWW_AUTHENTICATE};
use http::{HeaderValue, Method, Request, StatusCode};
use hyper::body::Incoming;
use tokio::net::TcpStream;
use url::Url;

use super::connections::Peer;
use super::failure::Failure;
use super::{Admission, Server};
use crate::usage;

pub use lanes::start_lanes;

pub struct Proxy {
    server: Arc<Server>,
    dialer: Dialer,
    idle_timeout: Duration,
    kept: kept::Kept,
}

/// One request's place and audit line, which last until its last byte.
struct Record {
    admission: Admission,
    audit: Audit,
}

impl Record {
    fn settle<T>(&mut self, result: Result<T, FetchError>) -> Result<T, FetchError> {
        self.admission.settle(&result);
        self.audit.settle(&result);
        result
    }
}

impl Proxy {
    pub(super) fn new(server: Arc<Server>, idle_timeout: Duration) -> Self {
        Self {
            dialer: server.client.dialer(),
            server,
            idle_timeout,
            kept: kept::Kept::default(),
        }
    }

    pub async fn answer(self: Arc<Self>, request: Request<Incoming>, peer: Peer) -> Response {
        self.relay(request, peer).await.unwrap_or_else(|error| {
            let unauthorized = error.kind == ErrorKind::Unauthorized;
            let mut response = Failure::from(error).into_response();
            if unauthorized {
                *response.status_mut() = StatusCode::PROXY_AUTHENTICATION_REQUIRED;
                response.headers_mut().remove(WWW_AUTHENTICATE);
                response.headers_mut().insert(
                    PROXY_AUTHENTICATE,
                    HeaderValue::from_static("Basic realm=\"fetch-guard\""),
                );
            }
            response
        })
    }

    async fn relay(
        self: &Arc<Self>,
        request: Request<Incoming>,
        peer: Peer,
    ) -> Result<Response, FetchError> {
        let Server {
            access,
            limits,
            metrics,
            ..
        } = &*self.server;
        access
            .check_token(request.headers().get(PROXY_AUTHORIZATION))
            .inspect_err(|error| metrics.count("proxy", error.kind.name()))?;
        let mut record = Record {
            admission: Admission::request(&self.server, "proxy", &peer)?,
            audit: Audit::start("proxy", &peer.caller),
        };
        let check = async {
            let url = destination(&request)?;
            record.audit.url = Some(without_credentials(&url).into());
            self.server
                .client
                .gate()
                .check(&url, &Restrictions::default())
                .await
        };
        let target = match Phase::Resolving.within(limits.timeout(), check).await {
            Ok(target) => target,
            Err(error) => return record.settle(Err(error)),
        };
        match *request.method() {
            Method::CONNECT => Box::pin(self.tunnel(request, &target, record)).await,
            _ => self.forward(request, &target, record, peer.hangup).await,
        }
    }

    async fn connect(&self, target: &Target) -> Result<(TcpStream, SocketAddr), FetchError> {
        let connect = self.dialer.connect(target);
        Phase::Connecting
            .within(self.server.limits.timeout(), connect)
            .await
    }
}

fn destination(request: &Request<Incoming>) -> Result<Url, FetchError> {
    let uri = request.uri();
    match (request.method(), uri.scheme_str(), uri.port_u16()) {
        (&Method::CONNECT, None, Some(_)) => parse_url(&format!("https://{uri}/")),
        (&Method::CONNECT, ..) => Err(usage("CONNECT takes HOST:PORT")),
        (_, Some("https"), _) => Err(usage(
            "Use CONNECT for https, so that TLS runs from end to end",
        )),
        (_, Some(_), _) => parse_url(&uri.to_string()),
        // All that a web page can send us, whatever name it reaches us by.
        (_, None, _) => Err(FetchError::new(
            ErrorKind::ForeignOrigin,
            "This is a forward proxy: it takes CONNECT, or an absolute URL",
        )),
    }
}
