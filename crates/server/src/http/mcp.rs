//! MCP over Streamable HTTP. Without sessions nothing piles up, and any node can take any call.
//!
//! Before revision 2026-07-28, a client cancels by a notification, which rmcp drops if it keeps no
//! sessions. Clients share addresses and request ids, so each is given a session id as its name.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, Weak};

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use fetch_guard_egress::{Caller, FetchError};
use rmcp::transport::common::server_side_http::session_id;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;
use weak_table::WeakValueHashMap;

use super::bodies::read;
use super::server::Server;
use crate::admission::Admission;
use crate::fetcher::Fetcher;
use crate::mcp::Handler;

pub const PATH: &str = "/mcp";
const SESSION_ID: &str = "mcp-session-id";

pub struct Endpoint {
    server: Arc<Server>,
    service: StreamableHttpService<Handler, NeverSessionManager>,
    /// By a keyed hash of the caller, the session id and the request id, which may be long.
    cancellable: Mutex<WeakValueHashMap<u64, Weak<Admission>>>,
}

impl Endpoint {
    pub(super) fn new(server: Arc<Server>) -> Self {
        let fetcher = Arc::new(Fetcher::Here(server.client.clone(), Caller::Local));
        // `check_access` checks Host and Origin.
        let mut config = StreamableHttpServerConfig::default().disable_allowed_hosts();
        (config.legacy_session_mode, config.json_response) = (false, true);
        let handler = move || Ok(Handler::new(fetcher.clone()));
        Self {
            server,
            service: StreamableHttpService::new(handler, Arc::default(), config),
            cancellable: Mutex::default(),
        }
    }

    pub async fn answer(&self, request: Request, caller: Caller) -> Result<Response, FetchError> {
        let mut admission = self.server.admissions.request("mcp", caller)?;
        let (mut head, body) = request.into_parts();
        let body = read(body, &mut admission, &self.server.client.budget().requests).await?;
        let admission = Arc::new(admission);
        // rmcp says what is wrong with a broken one.
        let message: Value = serde_json::from_slice(&body).unwrap_or_default();
        if let Some(session) = head.headers.get(SESSION_ID) {
            self.follow(&message, session.as_bytes(), &admission);
        }
        let name =
            (message["method"] == "initialize").then(|| [(SESSION_ID, session_id().to_string())]);
        drop(message);

        head.extensions.insert(admission);
        let response = self
            .service
            .handle(Request::from_parts(head, Body::from(body)))
            .await;
        Ok((name, response).into_response())
    }

    /// Notes a request, or cancels the one that a notification names.
    fn follow(&self, message: &Value, session: &[u8], admission: &Arc<Admission>) {
        let mut calls = self.cancellable.lock().expect("no update panics");
        let key = |id: &Value| calls.hasher().hash_one((&admission.caller, session, id));
        if message["method"] == "notifications/cancelled" {
            if let Some(call) = calls.get(&key(&message["params"]["requestId"])) {
                call.cancellation.notify_one();
            }
        } else if let Some(key) = message.get("id").map(key) {
            calls.insert(key, admission.clone());
        }
    }
}
