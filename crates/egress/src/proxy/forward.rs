//! Plain HTTP, with any method and streamed bodies, over connections that are kept.

use std::net::SocketAddr;
use std::sync::Arc;

use crate::error::FetchError;
use crate::error_kind::ErrorKind;
use crate::gate::Target;
use http::header::{CONTENT_LENGTH, HOST};
use http::uri::PathAndQuery;
use http::{HeaderValue, Request, Response, Version};
use http_body_util::{Either, Empty};
use hyper::body::{Body as _, Incoming};
use hyper::client::conn::http1;
use hyper_util::rt::TokioIo;
use tokio::runtime::Handle;
use url::Position;

use super::Proxy;
use super::hangup::Hangup;
use super::headers::pass_on;
use super::idle::{Key, RequestBody, Upstream};
use super::metered::Metered;
use super::record::Record;
use super::relayed::Relayed;
use crate::policy::Policy;
use crate::setting::Setting;

impl Proxy {
    pub(super) async fn forward(
        self: &Arc<Self>,
        request: Request<Incoming>,
        target: &Target,
        mut record: Record,
        hangup: Arc<Hangup>,
    ) -> Result<Response<Relayed>, FetchError> {
        let takes_chunks = request.version() > Version::HTTP_10;
        let exchanged = self.exchange(request, target, &record.policy).await;
        let (response, address) = match exchanged {
            Ok(exchanged) => exchanged,
            Err(error) => return record.settle(Err(error)),
        };
        record.audit.address = Some(address);

        let (mut head, body) = response.into_parts();
        pass_on(&mut head.headers);
        head.version = Version::HTTP_11;
        if !(takes_chunks || body.is_end_stream() || head.headers.contains_key(CONTENT_LENGTH)) {
            hangup.reset_unless_finished();
        }
        let relayed = Relayed::new(body, record, hangup);
        Ok(Response::from_parts(head, relayed))
    }

    async fn exchange(
        self: &Arc<Self>,
        request: Request<Incoming>,
        target: &Target,
        policy: &Policy,
    ) -> Result<(Response<Incoming>, SocketAddr), FetchError> {
        let (mut head, body) = request.into_parts();
        // The site must see the host that was checked, whatever the client's Host header says.
        let host = HeaderValue::from_str(&target.url()[Position::BeforeHost..Position::AfterPort])
            .map_err(|_| FetchError::invalid("The host is not valid"))?;
        pass_on(&mut head.headers);
        head.headers.insert(HOST, host.clone());
        head.uri = head
            .uri
            .path_and_query()
            .cloned()
            .unwrap_or(PathAndQuery::from_static("/"))
            .into();
        head.version = Version::HTTP_11;
        let key = (policy.caller().clone(), host);

        // A site may close a kept connection just as we use it, so only what can be sent twice goes on one.
        if head.method.is_idempotent()
            && body.is_end_stream()
            && let Some(upstream) = self.idle.take(&key, target)
        {
            match self
                .send(
                    upstream,
                    Request::from_parts(head.clone(), Either::Right(Empty::new())),
                    &key,
                )
                .await
            {
                Err(error) if error.kind == ErrorKind::ConnectionFailed => {}
                answered => return answered,
            }
        }
        let upstream = Box::pin(self.open(target, policy, &key)).await?;
        self.send(
            upstream,
            Request::from_parts(head, Either::Left(body)),
            &key,
        )
        .await
    }

    async fn send(
        &self,
        mut upstream: Upstream,
        request: Request<RequestBody>,
        key: &Key,
    ) -> Result<(Response<Incoming>, SocketAddr), FetchError> {
        let reusable = request.method().is_idempotent();
        let response =
            upstream
                .sender
                .send_request(request)
                .await
                .map_err(|error| match upstream.meter.went_idle() {
                    true => FetchError::new(
                        ErrorKind::Timeout,
                        format!(
                            "the site was silent for longer than {}",
                            Setting("proxy_idle_timeout")
                        ),
                    ),
                    false => no_response(error),
                })?;
        let address = upstream.address;
        if reusable {
            self.idle.keep(key.clone(), upstream);
        }
        Ok((response, address))
    }

    async fn open(
        self: &Arc<Self>,
        target: &Target,
        policy: &Policy,
        key: &Key,
    ) -> Result<Upstream, FetchError> {
        let (stream, address) = self.connect(target, policy).await?;
        let (stream, meter) = Metered::new(stream);
        let mut http = http1::Builder::new();
        http.title_case_headers(true).max_buf_size(128 << 10);
        // As lenient as a fetch is. hyper writes each header anew, so the client gets them clean.
        http.max_headers(256)
            .allow_obsolete_multiline_headers_in_responses(true)
            .allow_spaces_after_header_name_in_responses(true)
            .ignore_invalid_headers_in_responses(true);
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
            proxy.idle.forget_closed(&key);
        });
        Ok(Upstream {
            sender,
            address,
            meter,
            runtime: Handle::current().id(),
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
