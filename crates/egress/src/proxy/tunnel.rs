//! CONNECT.
//!
//! One address can serve many sites, and a client picks among them inside the tunnel. So where a
//! domain list applies, the name that it gives there must be the one that it asked us for.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use url::Host;

use super::metered::Metered;
use super::opening::{self, Opening};
use super::record::Record;
use super::{Proxy, inner_http};
use crate::error::{FetchDenial, FetchError};
use crate::gate::Target;
use crate::outside_text::quote;
use crate::policy::Policy;

/// Most bytes flow towards the client.
const TO_SITE: usize = 16 << 10;
const TO_CLIENT: usize = 128 << 10;

impl Proxy {
    pub(super) async fn tunnel(
        self: &Arc<Self>,
        request: http::Request<Incoming>,
        target: Target,
        mut record: Record,
    ) -> Result<(), FetchError> {
        let connected = self.connect(&target, &record.policy).await;
        let (site, address) = record.settle(connected)?;
        record.audit.address = Some(address);
        let proxy = self.clone();
        // The whole record moves there, so that the tunnel keeps its place until it ends.
        self.tunnels.spawn(async move {
            let ((site, meter), server_name) = (Metered::new(site), OnceLock::new());
            let relay = async {
                match hyper::upgrade::on(request).await {
                    Ok(client) => {
                        relay(
                            TokioIo::new(client),
                            site,
                            &target,
                            &record.policy,
                            &server_name,
                        )
                        .await
                    }
                    Err(_client_left) => Ok(()),
                }
            };
            let recheck = |policy: &Policy| {
                proxy.gate.recheck(&target, policy)?;
                server_name
                    .get()
                    .map_or(Ok(()), |name| check_name(name.as_deref(), &target, policy))
            };
            let outcome = tokio::select! {
                outcome = relay => outcome,
                error = proxy.gate.until_barred(&record.policy, recheck) => Err(error),
                () = meter.idle_for(proxy.idle_timeout) => Ok(()),
            };
            record.audit.bytes = meter.received();
            let _ = record.settle(outcome);
        });
        Ok(())
    }
}

/// Notes the TLS server name even where no list applies, since a reload may bring one.
async fn relay(
    mut client: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    mut site: Metered,
    target: &Target,
    policy: &Policy,
    server_name: &OnceLock<Option<String>>,
) -> Result<(), FetchError> {
    let (mut seen, has_list) = (Vec::with_capacity(2048), policy.has_domain_list());
    // A site that speaks first, as a mail server does, is no web server.
    let client_spoke = tokio::select! {
        read = client.read_buf(&mut seen) => matches!(read, Ok(1..)),
        () = site.speaks() => false,
    };
    if client_spoke {
        let check = |name: Option<&str>| check_name(name, target, policy);
        let is_web_port = matches!(target.port(), 80 | 443);
        match opening::read(&mut client, &mut seen, has_list).await {
            Ok(Opening::Tls(name)) => check(server_name.get_or_init(|| name).as_deref())?,
            Ok(Opening::Http) => {
                let (from_client, to_client) = tokio::io::split(client);
                let client = tokio::io::join(Cursor::new(seen).chain(from_client), to_client);
                return Box::pin(inner_http::relay(client, site, check)).await;
            }
            // Code hosts also serve SSH on the port of https.
            Ok(Opening::Other) if !is_web_port || seen.starts_with(b"SSH-") => {}
            _ => check(Some("nothing readable"))?,
        }
    }
    if site.write_all(&seen).await.is_ok() {
        let _ =
            tokio::io::copy_bidirectional_with_sizes(&mut client, &mut site, TO_SITE, TO_CLIENT)
                .await;
    }
    Ok(())
}

/// A tunnel to a bare address may name no site, or any that the policy allows.
fn check_name(name: Option<&str>, target: &Target, policy: &Policy) -> Result<(), FetchError> {
    let is_address = !matches!(target.url().host(), Some(Host::Domain(_)));
    let is_asked = |name: &str| {
        name.trim_end_matches('.')
            .eq_ignore_ascii_case(target.host().trim_end_matches('.'))
    };
    let is_allowed = |name: &str| {
        Host::parse(name)
            .is_ok_and(|host| policy.check_name(&host.to_string(), target.port()).is_ok())
    };
    match name {
        _ if !policy.has_domain_list() => Ok(()),
        Some(name) if is_asked(name) || is_address && is_allowed(name) => Ok(()),
        None if is_address => Ok(()),
        name => {
            let named = quote(name.unwrap_or("no site"));
            Err(FetchDenial::OtherServerName {
                host: target.host().into(),
                named,
            }
            .into())
        }
    }
}
