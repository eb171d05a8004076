//! The REST routes, and the host socket's own.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use fetch_guard_client::service::Event;
use fetch_guard_client::{Call, FetchOutput};
use fetch_guard_egress::{Caller, FetchError, Verdict, judge};
use futures_util::{StreamExt, stream};
use http::StatusCode;
use http::header::CONTENT_TYPE;
use serde::de::DeserializeOwned;

use super::bodies::read;
use super::failure::Failure;
use super::peer::{Peer, Side};
use super::server::Server;
use crate::admission::Admission;
use crate::tool;

const MAX_TARGETS: usize = 64;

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

async fn read_json<T: DeserializeOwned>(
    body: Body,
    admission: &mut Admission,
    server: &Server,
    expected: &str,
) -> Result<T, FetchError> {
    let bytes = read(body, admission, &server.client.budget().requests).await?;
    serde_json::from_slice(&bytes).map_err(|error| {
        FetchError::invalid(format!("The request's body must be {expected}: {error}"))
    })
}

pub(super) async fn fetch(
    State(server): Shared,
    Extension(caller): Extension<Caller>,
    body: Body,
) -> Result<Json<FetchOutput>, Failure> {
    let mut admission = server.admissions.call("rest", caller.clone())?;
    let fetch = async {
        let given = read_json(
            body,
            &mut admission,
            &server,
            "a JSON object with the tool's arguments",
        )
        .await?;
        let args = tool::audited_arguments(&given, &caller)?;
        server
            .client
            .fetch(Call {
                caller,
                ..args.into()
            })
            .await
    };
    let result = fetch.await;
    admission.settle_with(&result);
    Ok(Json(result?))
}

pub(super) async fn check(
    State(server): Shared,
    Extension(caller): Extension<Caller>,
    body: Body,
) -> Result<Json<CheckResponse>, Failure> {
    let mut admission = server.admissions.call("check", caller.clone())?;
    let (gate, sockets) = (server.client.gate(), &server.client.budget().sockets);
    let policy = gate.policy(&caller);
    let judge = async |target: String| {
        let _socket = sockets.take(&caller, 1).await;
        judge(gate, &target, &policy).await
    };
    let check = async {
        let _permit = gate.begin_call(&policy)?;
        match read_json(
            body,
            &mut admission,
            &server,
            r#"{"url": ...} or {"targets": [...]}"#,
        )
        .await?
        {
            CheckRequest::One { url } => Ok(CheckResponse::One(judge(url).await)),
            CheckRequest::Several { targets } if targets.len() > MAX_TARGETS => Err(
                FetchError::invalid(format!("At most {MAX_TARGETS} targets fit in one check")),
            ),
            CheckRequest::Several { targets } => {
                let results = futures_util::future::join_all(targets.into_iter().map(judge)).await;
                Ok(CheckResponse::Several { results })
            }
        }
    };
    let result = check.await;
    admission.settle_with(&result);
    Ok(Json(result?))
}

/// For `fetch` and `mcp` on this host. A call can skip robots.txt here, so only the socket serves it.
pub(super) async fn call(
    State(server): Shared,
    Extension(peer): Extension<Arc<Peer>>,
    Extension(caller): Extension<Caller>,
    body: Body,
) -> Result<Response, Failure> {
    if peer.side != Side::Socket {
        return Ok(StatusCode::NOT_FOUND.into_response());
    }
    let mut admission = server.admissions.call("socket", caller.clone())?;
    let call = Call {
        caller,
        ..read_json(
            body,
            &mut admission,
            &server,
            "a call with options that only narrow",
        )
        .await?
    };
    let (reports, mut reported) = tokio::sync::mpsc::channel(1);
    let outcome = async move {
        let result = server
            .client
            .fetch_with_progress(call, move |progress| {
                drop(reports.try_send(Event::Progress(progress)))
            })
            .await;
        admission.settle_with(&result);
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
