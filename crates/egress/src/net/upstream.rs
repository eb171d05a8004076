//! Tunnels through the operator's proxy. The proxy is given the checked address and never the
//! name, which it could resolve differently.
//!
//! hyper-util's `Tunnel` does not serve: it drops what a site sends right behind the proxy's reply,
//! as an SSH or mail server does, and it does not tell one refusal from another.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use base64::Engine;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_socks::tcp::Socks5Stream;
use url::Url;

use super::dns::Resolver;
use super::race::{ADDRESS_HEAD_START, race};
use super::tcp::connect;
use crate::error::FetchError;
use crate::error_kind::ErrorKind;
use crate::setting::Setting;
use crate::supervisor;

const MAX_REPLY_BYTES: usize = 16 << 10;

/// An `http://` or `socks5://` proxy URL. It prints without its credentials.
#[derive(Clone)]
pub struct ProxyUrl {
    socks: bool,
    host: String,
    port: u16,
    credentials: Option<(String, String)>,
}

impl FromStr for ProxyUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str =
            "expected http://[USER:PASSWORD@]HOST:PORT or socks5://[USER:PASSWORD@]HOST:PORT";
        let url = Url::parse(text).map_err(|_| EXPECTED)?;
        let socks = match url.scheme() {
            "http" => false,
            "socks" | "socks5" | "socks5h" => true,
            _ => return Err(EXPECTED),
        };
        let decode = |text: &str| {
            percent_encoding::percent_decode_str(text)
                .decode_utf8_lossy()
                .into_owned()
        };
        Ok(Self {
            socks,
            host: url
                .host_str()
                .ok_or(EXPECTED)?
                .trim_matches(['[', ']'])
                .into(),
            port: url.port_or_known_default().unwrap_or(1080),
            credentials: (!url.username().is_empty()).then(|| {
                (
                    decode(url.username()),
                    decode(url.password().unwrap_or_default()),
                )
            }),
        })
    }
}

impl fmt::Debug for ProxyUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.host, self.port)
    }
}

impl ProxyUrl {
    /// A name or an IP address.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The proxy's port.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Fixes the proxy to the addresses of its host, which are all that the kernel guard opens.
    pub fn at(self, addresses: impl IntoIterator<Item = IpAddr>) -> UpstreamProxy {
        let addresses = addresses
            .into_iter()
            .map(|address| SocketAddr::new(address, self.port));
        UpstreamProxy {
            addresses: Arc::new(Mutex::new(addresses.collect())),
            resolver: None,
            url: self,
        }
    }

    /// Follows the proxy's name wherever it moves. With no `nameservers`, the system's are asked.
    pub fn followed(self, nameservers: Vec<IpAddr>) -> UpstreamProxy {
        UpstreamProxy {
            resolver: Some(Arc::new(Resolver::new(nameservers))),
            ..self.at([])
        }
    }
}

/// The operator's proxy, and where it listens.
#[derive(Clone)]
pub struct UpstreamProxy {
    url: ProxyUrl,
    addresses: Arc<Mutex<Vec<SocketAddr>>>,
    /// For a proxy that is followed by its name.
    resolver: Option<Arc<Resolver>>,
}

impl fmt::Debug for UpstreamProxy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.url.fmt(formatter)
    }
}

impl UpstreamProxy {
    /// Where the proxy was last known to listen.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        self.addresses.lock().expect("no update panics").clone()
    }

    /// Finds out where the proxy listens now.
    pub async fn locate(&self) -> Result<Vec<SocketAddr>, FetchError> {
        if let Some(resolver) = &self.resolver {
            // Under a supervisor, only the addresses that it found are open.
            let found = match supervisor::proxy_addresses() {
                Some(opened) => opened,
                None => {
                    let found = Box::pin(resolver.lookup_local(&self.url.host))
                        .await
                        .unwrap_or_default();
                    found
                        .into_iter()
                        .map(|address| (address, self.url.port).into())
                        .collect()
                }
            };
            if !found.is_empty() {
                *self.addresses.lock().expect("no update panics") = found;
            }
        }
        let unresolved = || {
            FetchError::new(
                ErrorKind::ProxyFailed,
                format!("the upstream proxy {} could not be resolved", self.url.host),
            )
        };
        Some(self.addresses())
            .filter(|found| !found.is_empty())
            .ok_or_else(unresolved)
    }

    /// Opens a tunnel to `destination`, which the gate has checked.
    pub async fn tunnel(&self, destination: SocketAddr) -> Result<TcpStream, FetchError> {
        let failed = |what: &str, cause: &dyn fmt::Display| {
            FetchError::new(
                ErrorKind::ProxyFailed,
                format!("the upstream proxy {what}: {cause}"),
            )
        };
        let reach = async |address| {
            connect(address)
                .await
                .map_err(|error| failed("could not be reached", &error))
        };
        let (stream, _) = race(&self.locate().await?, ADDRESS_HEAD_START, reach).await?;
        let tunnel = match self.url.socks {
            true => self
                .socks_connect(stream, destination)
                .await
                .map_err(|error| error.to_string()),
            false => self
                .http_connect(stream, destination)
                .await
                .map_err(|error| error.to_string()),
        };
        tunnel.map_err(|cause| {
            failed(
                &format!("opened no tunnel to port {}", destination.port()),
                &cause,
            )
        })
    }

    async fn socks_connect(
        &self,
        stream: TcpStream,
        destination: SocketAddr,
    ) -> tokio_socks::Result<TcpStream> {
        let tunnel = match &self.url.credentials {
            Some((user, password)) => {
                Socks5Stream::connect_with_password_and_socket(stream, destination, user, password)
                    .await
            }
            None => Socks5Stream::connect_with_socket(stream, destination).await,
        };
        tunnel.map(Socks5Stream::into_inner)
    }

    async fn http_connect(
        &self,
        mut stream: TcpStream,
        destination: SocketAddr,
    ) -> std::io::Result<TcpStream> {
        let mut request = format!("CONNECT {destination} HTTP/1.1\r\nHost: {destination}\r\n");
        if let Some((user, password)) = &self.url.credentials {
            let credentials = base64::prelude::BASE64_STANDARD.encode(format!("{user}:{password}"));
            request += &format!("Proxy-Authorization: Basic {credentials}\r\n");
        }
        stream.write_all((request + "\r\n").as_bytes()).await?;

        // Byte by byte, since whatever follows the reply belongs to the tunnel.
        let mut reply = Vec::new();
        while !reply.ends_with(b"\r\n\r\n") && !reply.ends_with(b"\n\n") {
            if reply.len() == MAX_REPLY_BYTES {
                return Err(std::io::Error::other("its reply is too long"));
            }
            reply.push(stream.read_u8().await?);
        }
        let status = reply
            .split(u8::is_ascii_whitespace)
            .nth(1)
            .and_then(|code| http::StatusCode::from_bytes(code).ok());
        let refusal = match status.map(|status| status.as_u16()) {
            Some(200..=299) => return Ok(stream),
            Some(403) => {
                "status code 403; it must allow CONNECT to IP addresses on that port".into()
            }
            Some(407) => format!(
                "status code 407; check the credentials in {}",
                Setting("proxy_url")
            ),
            Some(status) => format!("status code {status}"),
            None => "its reply is not HTTP".into(),
        };
        Err(std::io::Error::other(refusal))
    }
}
