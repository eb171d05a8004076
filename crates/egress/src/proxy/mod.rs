//! The forward proxy: CONNECT and plain HTTP, behind the same gate and dialer as a fetch.

mod forward;
mod hangup;
mod headers;
mod idle;
mod inner_http;
mod metered;
mod opening;
mod record;
mod relayed;
mod runtimes;
mod tunnel;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::{Method, Request, Response};
use http_body_util::{Either, Empty};
use hyper::body::Incoming;
use tokio::net::TcpStream;
use tokio_util::task::TaskTracker;
use url::Url;

use crate::audit::Audit;
use crate::caller::Caller;
use crate::checks::{parse_url, without_credentials};
use crate::dial::Dialer;
use crate::error::FetchError;
use crate::error_kind::ErrorKind;
use crate::gate::{Gate, Target};
use crate::policy::Policy;
use crate::progress::Phase;

pub use hangup::Hangup;
use idle::IdleConnections;
pub use record::Place;
use record::Record;
pub use relayed::Relayed;
pub use runtimes::start_runtimes;

/// Answers requests that a server has admitted.
pub struct Proxy {
    gate: Arc<Gate>,
    dialer: Dialer,
    idle_timeout: Duration,
    idle: IdleConnections,
    tunnels: TaskTracker,
}

impl Proxy {
    /// It keeps up to `max_idle` connections to sites, and runs each tunnel as a task of `tunnels`.
    pub fn new(
        gate: Arc<Gate>,
        dialer: Dialer,
        idle_timeout: Duration,
        max_idle: usize,
        tunnels: TaskTracker,
    ) -> Self {
        Self {
            gate,
            dialer,
            idle_timeout,
            idle: IdleConnections::new(max_idle),
            tunnels,
        }
    }

    /// Forwards `request`, or opens its tunnel. `place` is held until the last byte.
    pub async fn relay(
        self: &Arc<Self>,
        request: Request<Incoming>,
        caller: Caller,
        place: impl Place,
        hangup: Arc<Hangup>,
    ) -> Result<Response<Either<Relayed, Empty<Bytes>>>, FetchError> {
        let mut record = Record {
            place: Box::new(place),
            policy: self.gate.policy(&caller),
            audit: Audit::start("proxy", caller),
            permit: None,
        };
        let timeout = record.policy.timeout();
        let check = async {
            let url = destination(&request)?;
            record.audit.url = Some(without_credentials(&url).into());
            record.permit = Some(self.gate.begin_call(&record.policy)?);
            self.gate.admit(&url, &record.policy).await
        };
        let target = match Phase::Resolving.within(timeout, check).await {
            Ok(target) => target,
            Err(error) => return record.settle(Err(error)),
        };
        if request.method() == Method::CONNECT {
            Box::pin(self.tunnel(request, target, record)).await?;
            return Ok(Response::new(Either::Right(Empty::new())));
        }
        Ok(self
            .forward(request, &target, record, hangup)
            .await?
            .map(Either::Left))
    }

    async fn connect(
        &self,
        target: &Target,
        policy: &Policy,
    ) -> Result<(TcpStream, SocketAddr), FetchError> {
        Phase::Connecting
            .within(policy.timeout(), self.dialer.connect(target))
            .await
    }
}

fn destination(request: &Request<Incoming>) -> Result<Url, FetchError> {
    let uri = request.uri();
    match (request.method(), uri.scheme_str(), uri.port_u16()) {
        (&Method::CONNECT, None, Some(_)) => parse_url(&format!("https://{uri}/")),
        (&Method::CONNECT, ..) => Err(FetchError::invalid("CONNECT takes HOST:PORT")),
        (_, Some("https"), _) => Err(FetchError::invalid(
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
