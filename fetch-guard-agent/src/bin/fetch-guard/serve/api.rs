//! The HTTP routes.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use axum::{Extension, Json, Router};
use fetch_guard_agent::service::{CALL_PATH, Event, Readiness};
use fetch_guard_agent::{Call, Enforcement, FetchError, FetchOutput, guard};
use futures_util::{FutureExt, StreamExt, stream};
use http::header::CONTENT_TYPE;
use http::{Method, StatusCode};
use serde::de::DeserializeOwned;

use super::connections::{Door, Peer};
use super::failure::Failure;
use super::{Admission, Server, mcp, metrics, openapi};
use crate::verdict::{Verdict, judge};
use crate::{tool, usage};

const MOST_BODY_BYTES: usize = 256 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_TARGETS: usize = 64;

/// One target, or several.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub enum CheckRequest {
    One {
        /// A URL, a name or an IP address.
        #[serde(alias = "target")]
        url: String,
    },
    Several {
        /// Up to 64 URLs, names or IP addresses.
        targets: Vec<String>,
    },
}

/// One verdict, or several.
#[derive(serde::Serialize, schemars::JsonSchema)]
#[serde(untagged)]
pub enum CheckResponse {
    One(Verdict),
    Several { results: Vec<Verdict> },
}

type Shared = State<Arc<Server>>;

pub(super) fn router(server: &Arc<Server>) -> Router {
    let endpoint = Arc::new(mcp::Endpoint::new(server.clone()));
    let answer_mcp = move |Extension(peer): Extension<Peer>, request: Request| async move {
        let answer = endpoint.answer(request, &peer).await;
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
        .layer(middleware::from_fn_with_state(server.clone(), guard_door))
        // Probes carry no token.
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .with_state(server.clone())
}

async fn guard_door(
    State(server): Shared,
    Extension(peer): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let cors = server.access.cors_headers(request.headers());
    // A browser's preflight carries no token.
    if request.method() == Method::OPTIONS && !cors.is_empty() {
        return (StatusCode::NO_CONTENT, cors).into_response();
    }
    match server.access.check_request(request.headers(), peer.door) {
        Ok(()) => (cors, next.run(request).await).into_response(),
        Err(error) => {
            server.metrics.count("http", error.kind.name());
            let response = match request.uri().path() {
                mcp::PATH => Failure::from(error).into_json_rpc(),
                _ => Failure::from(error).into_response(),
            };
            (cors, response).into_response()
        }
    }
}

pub(super) async fn read(body: Body) -> Result<Bytes, FetchError> {
    let body =
        tokio::time::timeout(BODY_TIMEOUT, axum::body::to_bytes(body, MOST_BODY_BYTES)).await;
    body.ok().and_then(Result::ok).ok_or_else(|| usage(format!("The request's body must arrive within {BODY_TIMEOUT:?}, and hold at most {MOST_BODY_BYTES} bytes")))
}

async fn read_json<T: DeserializeOwned>(body: Body, expected: &str) -> Result<T, FetchError> {
    serde_json::from_slice(&read(body).await?)
        .map_err(|error| usage(format!("The request's body must be {expected}: {error}")))
}

async fn fetch(
    State(server): Shared,
    Extension(peer): Extension<Peer>,
    body: Body,
) -> Result<Json<FetchOutput>, Failure> {
    let admission = Admission::request(&server, "rest", &peer)?;
    let fetch = async {
        let args = tool::audited_arguments(
            &read_json(body, "a JSON object with the tool's arguments").await?,
            &admission.caller,
        )?;
        server
            .client
            .fetch(Call {
                caller: admission.caller.to_string(),
                ..args.into()
            })
            .await
    };
    Ok(Json(
        fetch.inspect(|result| admission.settle(result)).await?,
    ))
}

async fn check(
    State(server): Shared,
    Extension(peer): Extension<Peer>,
    body: Body,
) -> Result<Json<CheckResponse>, Failure> {
    let admission = Admission::request(&server, "check", &peer)?;
    let judge = async |target: String| {
        judge(
            server.client.gate(),
            &target,
            &server.limits,
            &admission.caller,
        )
        .await
    };
    let check = async {
        Ok(
            match read_json(body, r#"{"url": ...} or {"targets": [...]}"#).await? {
                CheckRequest::One { url } => CheckResponse::One(judge(url).await),
                CheckRequest::Several { targets } if targets.len() > MOST_TARGETS => {
                    return Err(usage(format!(
                        "At most {MOST_TARGETS} targets fit in one check"
                    )));
                }
                CheckRequest::Several { targets } => CheckResponse::Several {
                    results: futures_util::future::join_all(targets.into_iter().map(judge)).await,
                },
            },
        )
    };
    Ok(Json(
        check.inspect(|result| admission.settle(result)).await?,
    ))
}

/// For `fetch` and `mcp` on this host. A call can skip robots.txt here, so only the socket serves it.
async fn call(
    State(server): Shared,
    Extension(peer): Extension<Peer>,
    body: Body,
) -> Result<Response, Failure> {
    if peer.door != Door::Socket {
        return Ok(StatusCode::NOT_FOUND.into_response());
    }
    let admission = Admission::request(&server, "socket", &peer)?;
    let call = Call {
        caller: admission.caller.to_string(),
        ..read_json(body, "a call with options that only narrow").await?
    };
    let (reports, mut reported) = tokio::sync::mpsc::channel(1);
    let outcome = async move {
        let result = server
            .client
            .fetch_with_progress(call, move |progress| {
                drop(reports.try_send(Event::Progress(progress)))
            })
            .await;
        admission.settle(&result);
        result.map_or_else(Event::Error, |output| Event::Output(Box::new(output)))
    };
    // The call runs inside the response's body, so it stops when the caller hangs up.
    let events = stream::select(
        stream::poll_fn(move |context| reported.poll_recv(context)),
        stream::once(outcome),
    );
    let lines = events.map(|event| {
        Ok::<_, Infallible>(serde_json::to_string(&event).expect("an event is plain data") + "\n")
    });
    Ok((
        [(CONTENT_TYPE, "application/x-ndjson")],
        Body::from_stream(lines),
    )
        .into_response())
}

async fn ready(State(server): Shared) -> (StatusCode, Json<Readiness>) {
    let enforcement = server.client.enforcement();
    let ready = !server.draining.is_cancelled()
        && (enforcement == Enforcement::Userspace || guard::self_test().is_ok());
    (
        if ready {
            StatusCode::OK
        } else {
            StatusCode::SERVICE_UNAVAILABLE
        },
        Json(Readiness { ready, enforcement }),
    )
}
