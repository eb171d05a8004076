//! The front of the forward proxy: who calls, and whether there is room.

use std::sync::Arc;

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use fetch_guard_egress::proxy::{Place, Proxy};
use fetch_guard_egress::{ErrorKind, FetchError};
use http::header::{PROXY_AUTHENTICATE, PROXY_AUTHORIZATION, WWW_AUTHENTICATE};
use http::{HeaderValue, Request, StatusCode};
use hyper::body::Incoming;

use super::failure::Failure;
use super::peer::Peer;
use super::server::Server;
use crate::admission::overloaded;

pub(super) async fn answer(
    front: Arc<(Arc<Server>, Arc<Proxy>)>,
    request: Request<Incoming>,
    peer: Arc<Peer>,
) -> Response {
    relay(&front.0, &front.1, request, &peer)
        .await
        .unwrap_or_else(|error| {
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
    server: &Server,
    proxy: &Arc<Proxy>,
    request: Request<Incoming>,
    peer: &Peer,
) -> Result<Response, FetchError> {
    let token = request.headers().get(PROXY_AUTHORIZATION);
    let caller = server
        .access
        .check_token(token, peer, &server.client.gate().policy_file());
    let caller = caller.inspect_err(|error| {
        server
            .metrics
            .count("proxy", error.kind.name(), &peer.unnamed)
    })?;
    let mut admission = server.admissions.call("proxy", caller.clone())?;
    let socket = server
        .client
        .budget()
        .sockets
        .try_take(&caller, 1)
        .ok_or_else(overloaded);
    admission.extra = Some(socket.inspect_err(|error| admission.settle(Some(error)))?);
    Ok(proxy
        .relay(request, caller, admission, peer.hangup.clone())
        .await?
        .map(Body::new))
}
