use std::error::Error;
use std::net::SocketAddr;
use std::time::Duration;

use tokio::net::TcpStream;

use super::{UpstreamProxy, race};
use crate::error::{ErrorKind, FetchError, causes, root_cause};
use crate::policy::Target;

/// How long an address has before the next one is tried beside it (RFC 8305).
pub(crate) const ADDRESS_HEAD_START: Duration = Duration::from_millis(250);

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
        race(target.addresses(), ADDRESS_HEAD_START, attempt).await
    }
}

pub(super) async fn connect(address: SocketAddr) -> std::io::Result<TcpStream> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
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
