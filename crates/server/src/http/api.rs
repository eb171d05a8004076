//! The HTTP routes.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Extension, Json, Router};
use fetch_guard_client::Enforcement;
use fetch_guard_client::service::{CALL_PATH, Readiness};
use fetch_guard_egress::Caller;
use http::header::CONTENT_TYPE;
use http::{Method, StatusCode};

use super::failure::Failure;
use super::peer::Peer;
use super::rest::{call, check, fetch};
use super::server::Server;
use super::{bodies, mcp, openapi};
use crate::metrics;

type Shared = State<Arc<Server>>;

pub(super) fn router(server: &Arc<Server>) -> Router {
    let endpoint = Arc::new(mcp::Endpoint::new(server.clone()));
    let answer_mcp = move |Extension(caller): Extension<Caller>, request: Request| async move {
        let answer = endpoint.answer(request, caller).await;
        answer.unwrap_or_else(|error| Failure::from(error).into_json_rpc())
    };

    Router::new()
        .route(mcp::PATH, any(answer_mcp))
        .route("/v1/fetch", post(fetch))
        .route("/v1/check", post(check))
        .route(CALL_PATH, post(call))
        .route(
            "/metrics",
            get(async |State(server): Shared| {
                (
                    [(CONTENT_TYPE, metrics::CONTENT_TYPE)],
                    server.metrics.render(),
                )
            }),
        )
        .route("/openapi.json", get(async || Json(openapi::document())))
        .layer(middleware::from_fn_with_state(server.clone(), check_access))
        // Probes carry no token.
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .with_state(server.clone())
}

async fn check_access(
    State(server): Shared,
    Extension(peer): Extension<Arc<Peer>>,
    mut request: Request,
    next: Next,
) -> Response {
    let cors = server.access.cors_headers(request.headers());
    // A browser's preflight carries no token.
    if request.method() == Method::OPTIONS && !cors.is_empty() {
        return (StatusCode::NO_CONTENT, cors).into_response();
    }
    match server.access.check_request(
        request.headers(),
        &peer,
        &server.client.gate().policy_file(),
    ) {
        Ok(caller) => {
            request.extensions_mut().insert(caller.clone());
            let replies = server.client.budget().replies.clone();
            let response = next
                .run(request)
                .await
                .map(|body| bodies::charged(body, replies, caller));
            (cors, response).into_response()
        }
        Err(error) => {
            server
                .metrics
                .count("http", error.kind.name(), &peer.unnamed);
            let response = match request.uri().path() {
                mcp::PATH => Failure::from(error).into_json_rpc(),
                _ => Failure::from(error).into_response(),
            };
            (cors, response).into_response()
        }
    }
}

async fn ready(State(server): Shared) -> (StatusCode, Json<Readiness>) {
    let enforcement = server.client.enforcement();
    let ready = !server.draining.is_cancelled()
        && (enforcement == Enforcement::Userspace || fetch_guard_kernel::self_test().is_ok());
    (
        if ready {
            StatusCode::OK
        } else {
            StatusCode::SERVICE_UNAVAILABLE
        },
        Json(Readiness { ready, enforcement }),
    )
}
