//! An error as an HTTP response.

use axum::Json;
use axum::response::{IntoResponse, Response};
use fetch_guard_egress::{ErrorKind, FetchError};
use http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderValue, StatusCode};
use serde_json::json;

/// The first of the codes that JSON-RPC leaves to a server.
const SERVER_ERROR: i32 = -32000;

/// A refusal or a failure.
#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Failure {
    error: FetchError,
}

impl From<FetchError> for Failure {
    fn from(error: FetchError) -> Self {
        Self { error }
    }
}

impl Failure {
    /// The same, but valid JSON-RPC too. An MCP client shows no other kind to its user.
    pub fn into_json_rpc(self) -> Response {
        let mut body = json!({ "jsonrpc": "2.0", "id": null, "error": self.error });
        body["error"]["code"] = SERVER_ERROR.into();
        respond(&self.error, body)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        respond(&self.error, &self)
    }
}

fn respond(error: &FetchError, body: impl serde::Serialize) -> Response {
    let status =
        StatusCode::from_u16(error.kind.http_status()).expect("every kind has a valid status");
    let mut response = (status, Json(body)).into_response();
    let headers = response.headers_mut();
    headers.extend(
        error
            .retry_after()
            .map(|seconds| (RETRY_AFTER, seconds.into())),
    );
    if error.kind == ErrorKind::Unauthorized {
        headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}
