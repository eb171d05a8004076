//! Plain HTTP, with any method and streamed bodies, over connections that are kept.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::response::Response;
use fetch_guard_agent::policy::Target;
use fetch_guard_agent::{ErrorKind, FetchError};
use http::header::{CONNECTION, CONTENT_LENGTH, HOST, TRANSFER_ENCODING, VIA};
use http::uri::PathAndQuery;
use http::{HeaderMap, HeaderValue, Request, Version};
use http_body_util::BodyExt;
use hyper::body::{Body as _, Incoming};
use hyper::client::conn::http1::{self, SendRequest};
use hyper_util::rt::TokioIo;
use url::Position;

use super::metered::{Meter, Metered};
use super::{Proxy, Record};
use crate::usage;

const MOST_KEPT: usize = 1024;
const HOP_BY_HOP: [&str; 7] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "upgrade",
];

/// A site can tie a login to a connection, so callers never share one.
type Key = (String, HeaderValue);

struct Upstream {
    sender: SendRequest<Body>,
    address: SocketAddr,
    meter: Arc<Meter>,
}

/// Connections that are idle, or soon will be.
#[derive(Default)]
pub struct Kept(Mutex<KeptState>);

#[derive(Default)]
struct KeptState {
    connections: HashMap<Key, Vec<Upstream>>,
    count: usize,
}

impl Kept {
    /// Only a connection to an address that this very request's check passed.
    fn take(&self, key: &Key, target: &Target) -> Option<Upstream> {
        let KeptState { connections, count } = &mut *self.0.lock().expect("no update panics");
        let kept = connections.get_mut(key)?;
        let position = kept.iter().rposition(|upstream| {
            upstream.sender.is_ready() && target.addresses().contains(&upstream.address)
        })?;
        *count -= 1;
        Some(kept.swap_remove(position))
    }

    /// A connection that is not kept closes after its response.
    fn keep(&self, key: Key, upstream: Upstream) {
        let KeptState { connections, count } = &mut *self.0.lock().expect("no update panics");
        if *count < MOST_KEPT {
            *count += 1;
            connections.entry(key).or_default().push(upstream);
        }
    }

    fn forget_closed(&self, key: &Key) {
        let KeptState { connections, count } = &mut *self.0.lock().expect("no update panics");
        let Some(kept) = connections.get_mut(key) else {
            return;
        };
        *count -= kept
            .extract_if(.., |upstream| upstream.sender.is_closed())
            .count();
        if kept.is_empty() {
            connections.remove(key);
        }
    }
}

impl Proxy {
    pub(super) async fn forward(
        self: &Arc<Self>,
        request: Request<Incoming>,
        target: &Target,
        mut record: Record,
    ) -> Result<Response, FetchError> {
        let exchanged = self
            .exchange(request, target, &record.admission.caller)
            .await;
        let (response, address) = record.settle(exchanged)?;
        record.audit.address = Some(address);

        let (mut head, body) = response.into_parts();
        pass_on(&mut head.headers);
        head.version = Version::HTTP_11;
        let counted = body.map_frame(move |frame| {
            // Naming the whole record makes the body own it, and so keep its place.
            let record = &mut record;
            record.audit.bytes += frame.data_ref().map_or(0, |data| data.len() as u64);
            frame
        });
        Ok(Response::from_parts(head, Body::new(counted)))
    }

    async fn exchange(
        self: &Arc<Self>,
        request: Request<Incoming>,
        target: &Target,
        caller: &str,
    ) -> Result<(http::Response<Incoming>, SocketAddr), FetchError> {
        let (mut head, body) = request.into_parts();
        // The site must see the host that was checked, whatever the client's Host header says.
        let host = HeaderValue::from_str(&target.url()[Position::BeforeHost..Position::AfterPort])
            .map_err(|_| usage("The host is not valid"))?;
        pass_on(&mut head.headers);
        head.headers.insert(HOST, host.clone());
        head.uri = head
            .uri
            .path_and_query()
            .cloned()
            .unwrap_or(PathAndQuery::from_static("/"))
            .into();
        head.version = Version::HTTP_11;
        let key = (caller.to_owned(), host);

        // A site may close a kept connection just as we use it, so only what can be sent twice goes on one.
        if head.method.is_idempotent()
            && body.is_end_stream()
            && let Some(upstream) = self.kept.take(&key, target)
        {
            match self
                .send(
                    upstream,
                    Request::from_parts(head.clone(), Body::empty()),
                    &key,
                )
                .await
            {
                Err(error) if error.kind == ErrorKind::ConnectionFailed => {}
                answered => return answered,
            }
        }
        let upstream = self
            .within_timeout("connecting", Box::pin(self.open(target, &key)))
            .await?;
        self.send(upstream, Request::from_parts(head, Body::new(body)), &key)
            .await
    }

    async fn send(
        &self,
        mut upstream: Upstream,
        request: Request<Body>,
        key: &Key,
    ) -> Result<(http::Response<Incoming>, SocketAddr), FetchError> {
        let reusable = request.method().is_idempotent();
        let response =
            upstream
                .sender
                .send_request(request)
                .await
                .map_err(|error| match upstream.meter.went_idle() {
                    true => FetchError::new(
                        ErrorKind::Timeout,
                        "the site was silent for longer than --proxy-idle-timeout",
                    ),
                    false => no_response(error),
                })?;
        let address = upstream.address;
        if reusable {
            self.kept.keep(key.clone(), upstream);
            // Its task may have ended, and swept, before it was kept.
            self.kept.forget_closed(key);
        }
        Ok((response, address))
    }

    async fn open(self: &Arc<Self>, target: &Target, key: &Key) -> Result<Upstream, FetchError> {
        let (stream, address) = self.dialer.connect(target).await?;
        let (stream, meter) = Metered::new(stream);
        let mut http = http1::Builder::new();
        http.title_case_headers(true).max_buf_size(128 << 10);
        let (sender, connection) = http
            .handshake(TokioIo::new(stream))
            .await
            .map_err(no_response)?;
        let (proxy, key, watched) = (self.clone(), key.clone(), meter.clone());
        tokio::spawn(async move {
            tokio::select! {
                _ = connection => {}
                () = watched.idle_for(proxy.idle_timeout) => {}
            }
            proxy.kept.forget_closed(&key);
        });
        Ok(Upstream {
            sender,
            address,
            meter,
        })
    }
}

fn no_response(error: hyper::Error) -> FetchError {
    let kind = if error.is_parse() {
        ErrorKind::BadResponse
    } else {
        ErrorKind::ConnectionFailed
    };
    FetchError::new(kind, format!("the site gave no response: {error}"))
}

/// Removes what concerns one connection only, and signs the message as RFC 9110 asks.
fn pass_on(headers: &mut HeaderMap) {
    // hyper frames the body anew by this header. A length beside it could smuggle a second request.
    if headers.contains_key(TRANSFER_ENCODING) {
        headers.remove(CONTENT_LENGTH);
    }
    let listed = headers
        .get_all(CONNECTION)
        .iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|value| value.split(','));
    let listed: Vec<String> = listed.map(|name| name.trim().into()).collect();
    for name in listed.iter().map(String::as_str).chain(HOP_BY_HOP) {
        headers.remove(name);
    }
    headers.append(VIA, HeaderValue::from_static("1.1 fetch-guard"));
}
