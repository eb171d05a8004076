use std::error::Error;
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::net::TcpStream;

use super::UpstreamProxy;
use crate::error::{ErrorKind, FetchError, causes, root_cause};
use crate::policy::Target;

/// How long an address has before the next one is tried beside it (RFC 8305).
const HEAD_START: Duration = Duration::from_millis(250);
/// A hostile zone can list thousands.
const MOST_ADDRESSES: usize = 16;

/// Opens TCP connections to checked targets, directly or through the upstream proxy.
#[derive(Clone, Debug)]
pub struct Dialer {
    pub(crate) proxy: Option<UpstreamProxy>,
}

impl Dialer {
    /// Connects to the first of the target's addresses that answers.
    pub async fn connect(&self, target: &Target) -> Result<(TcpStream, SocketAddr), FetchError> {
        let attempt = async |address| match &self.proxy {
            Some(proxy) => proxy.tunnel(address).await,
            None => connect(address)
                .await
                .map_err(|error| connection_failed(target.host(), &error)),
        };
        race(target.addresses(), attempt).await
    }
}

pub(super) async fn connect(address: SocketAddr) -> std::io::Result<TcpStream> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// Tries each address in turn, without waiting long for any. If all fail, the error is the last
/// one's, unless an earlier attempt came further.
pub(crate) async fn race<T, F>(
    addresses: &[SocketAddr],
    attempt: impl Fn(SocketAddr) -> F,
) -> Result<(T, SocketAddr), FetchError>
where
    F: Future<Output = Result<T, FetchError>>,
{
    let mut waiting = addresses.iter().copied().take(MOST_ADDRESSES);
    let mut running = FuturesUnordered::new();
    let mut failure: Option<FetchError> = None;
    loop {
        running.extend(waiting.next().map(|address| {
            futures_util::TryFutureExt::map_ok(attempt(address), move |won| (won, address))
        }));
        match tokio::time::timeout(HEAD_START, running.next()).await {
            Ok(Some(Ok(won))) => return Ok(won),
            // A bad certificate says more than an unreachable address family does.
            Ok(Some(Err(error))) => {
                failure = failure
                    .filter(|earlier| earlier.kind == ErrorKind::TlsFailed)
                    .or(Some(error))
            }
            Ok(None) => {
                return Err(failure.unwrap_or_else(|| {
                    FetchError::new(ErrorKind::Unresolvable, "there is no address to dial")
                }));
            }
            Err(_head_start_over) => {}
        }
    }
}

pub(crate) fn connection_failed(host: &str, error: &(dyn Error + 'static)) -> FetchError {
    // An outer guard, such as a pod's, can deny more than this process knows of.
    if causes(error)
        .filter_map(|cause| cause.downcast_ref::<std::io::Error>())
        .any(|cause| cause.raw_os_error() == Some(libc::EPERM))
    {
        return FetchError::new(
            ErrorKind::BlockedAddress,
            format!("{host} leads to an address that the kernel guard denies"),
        );
    }
    FetchError::new(
        ErrorKind::ConnectionFailed,
        format!(
            "could not connect to {host}: {}{}",
            root_cause(error),
            proxy_variable_hint()
        ),
    )
}

/// Following the environment silently would hand the address check to a proxy that nobody named.
pub(crate) fn proxy_variable_hint() -> &'static str {
    let names = [
        "https_proxy",
        "http_proxy",
        "all_proxy",
        "HTTPS_PROXY",
        "HTTP_PROXY",
        "ALL_PROXY",
    ];
    if names
        .iter()
        .filter_map(std::env::var_os)
        .any(|value| !value.is_empty())
    {
        return ". A proxy variable is set in the environment, which fetch-guard never follows; to use that proxy, pass --proxy-url";
    }
    ""
}
