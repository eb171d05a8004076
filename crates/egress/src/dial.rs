//! Connecting to what the gate let through.

use std::error::Error;
use std::net::SocketAddr;

use tokio::net::TcpStream;

use crate::error::FetchError;
use crate::error_kind::ErrorKind;
use crate::gate::Target;
use crate::net::{ADDRESS_HEAD_START, UpstreamProxy, connect, race};
use crate::outside_text::{causes, root_cause};
use crate::setting::proxy_variable_hint;

/// Opens TCP connections to checked targets, directly or through the upstream proxy.
#[derive(Clone, Debug)]
pub struct Dialer {
    proxy: Option<UpstreamProxy>,
}

impl Dialer {
    /// With `proxy`, every connection is a tunnel through it.
    pub fn new(proxy: Option<UpstreamProxy>) -> Self {
        Self { proxy }
    }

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

/// Names the cause of a failed connection.
pub fn connection_failed(host: &str, error: &(dyn Error + 'static)) -> FetchError {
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
