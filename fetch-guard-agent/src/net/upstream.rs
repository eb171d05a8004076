//! Tunnels through the operator's proxy. The proxy is given the checked address and never the
//! name, which it could resolve differently.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use base64::Engine;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_socks::tcp::Socks5Stream;
use url::Url;

use super::dial::{ADDRESS_HEAD_START, connect};
use super::race;
use crate::error::{ErrorKind, FetchError};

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

    /// Fixes the proxy to the addresses of its host, which are all that the kernel guard opens.
    pub fn at(self, addresses: impl IntoIterator<Item = IpAddr>) -> UpstreamProxy {
        let addresses = addresses
            .into_iter()
            .map(|address| SocketAddr::new(address, self.port))
            .collect();
        UpstreamProxy {
            url: self,
            addresses,
        }
    }
}

/// A proxy whose addresses are known.
#[derive(Clone, Debug)]
pub struct UpstreamProxy {
    url: ProxyUrl,
    addresses: Vec<SocketAddr>,
}

impl UpstreamProxy {
    /// Where the proxy listens.
    pub fn addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }

    pub(crate) async fn tunnel(&self, destination: SocketAddr) -> Result<TcpStream, FetchError> {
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
        let (stream, _) = race(&self.addresses, ADDRESS_HEAD_START, reach).await?;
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
            Some(407) => "status code 407; check the credentials in --proxy-url".into(),
            Some(status) => format!("status code {status}"),
            None => "its reply is not HTTP".into(),
        };
        Err(std::io::Error::other(refusal))
    }
}
