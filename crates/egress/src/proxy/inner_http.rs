//! Plain HTTP inside a tunnel. Each request of a kept connection can name another site, so each is checked.

use std::io;
use std::sync::Mutex;

use http::header::{HOST, UPGRADE};
use http::uri::Authority;
use http::{Method, Request, StatusCode};
use hyper::body::Incoming;
use hyper::service::service_fn;
use hyper::{client, server, upgrade};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, copy_bidirectional};
use tokio_util::task::AbortOnDropHandle;

use crate::error::FetchError;

/// Relays requests until either end closes, or `check` refuses the host that one names.
pub(super) async fn relay(
    client: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    site: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    check: impl Fn(Option<&str>) -> Result<(), FetchError>,
) -> Result<(), FetchError> {
    let mut outward = client::conn::http1::Builder::new();
    let Ok((sender, connection)) = outward
        .preserve_header_case(true)
        .handshake(TokioIo::new(site))
        .await
    else {
        return Ok(());
    };
    let _connection = AbortOnDropHandle::new(tokio::spawn(connection.with_upgrades()));
    let (sender, refusal, upgraded) = (
        tokio::sync::Mutex::new(sender),
        Mutex::new(None),
        Mutex::new(None),
    );

    let (check, sender, refusal, upgraded) = (&check, &sender, &refusal, &upgraded);
    let answer = move |mut request: Request<Incoming>| async move {
        // After an upgrade to HTTP/2, further requests could name any site unseen.
        if !request
            .headers()
            .get_all(UPGRADE)
            .iter()
            .all(|to| to.as_bytes().eq_ignore_ascii_case(b"websocket"))
        {
            request.headers_mut().remove(UPGRADE);
        }
        check_request(&request, check)
            .inspect_err(|error| *refusal.lock().expect("no update panics") = Some(error.clone()))
            .map_err(io::Error::other)?;
        let (near, mut sender) = (upgrade::on(&mut request), sender.lock().await);
        sender.ready().await.map_err(io::Error::other)?;
        let mut response = sender
            .send_request(request)
            .await
            .map_err(io::Error::other)?;
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            *upgraded.lock().expect("no update panics") = Some((near, upgrade::on(&mut response)));
        }
        io::Result::Ok(response)
    };
    let mut inward = server::conn::http1::Builder::new();
    inward
        .preserve_header_case(true)
        .auto_date_header(false)
        .half_close(true)
        .max_buf_size(64 << 10);
    let _ = inward
        .serve_connection(TokioIo::new(client), service_fn(answer))
        .with_upgrades()
        .await;

    let upgraded = upgraded.lock().expect("no update panics").take();
    if let Some((near, far)) = upgraded
        && let Ok((near, far)) = tokio::try_join!(near, far)
    {
        let _ = copy_bidirectional(&mut TokioIo::new(near), &mut TokioIo::new(far)).await;
    }
    refusal
        .lock()
        .expect("no update panics")
        .take()
        .map_or(Ok(()), Err)
}

fn check_request(
    request: &Request<Incoming>,
    check: impl Fn(Option<&str>) -> Result<(), FetchError>,
) -> Result<(), FetchError> {
    if request.method() == Method::CONNECT {
        return check(Some("another tunnel"));
    }
    request
        .uri()
        .host()
        .map_or(Ok(()), |host| check(Some(host)))?;
    let hosts = request.headers().get_all(HOST);
    if hosts.iter().next().is_none() {
        return check(None);
    }
    hosts
        .iter()
        .try_for_each(|host| match Authority::try_from(host.as_bytes()) {
            Ok(authority) if !authority.as_str().contains('@') => check(Some(authority.host())),
            _ => check(Some("an invalid host")),
        })
}
