//! Who may call: the token, and the Host and Origin checks that keep web pages out.

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use base64::Engine;
use fetch_guard_agent::{ErrorKind, FetchError};
use http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_REQUEST_HEADERS,
    AUTHORIZATION, HOST, ORIGIN, VARY,
};
use http::uri::Authority;
use http::{HeaderMap, HeaderValue};
use subtle::ConstantTimeEq;
use url::{Position, Url};

use super::connections::Door;
use crate::usage;

#[derive(clap::Args)]
pub struct AccessOptions {
    /// Require the bearer token in this file; needed to listen beyond loopback
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Accept this name in the Host header (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = host_name)]
    allow_host: Vec<String>,
    /// Accept requests from web pages of this origin (repeatable)
    #[arg(long, value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    allow_origin: Vec<String>,
}

pub struct Access {
    token: Option<String>,
    hosts: Vec<String>,
    origins: Vec<String>,
}

impl AccessOptions {
    pub fn read<'a>(
        &self,
        mut addresses: impl Iterator<Item = &'a SocketAddr>,
    ) -> Result<Access, FetchError> {
        let read = |file: &PathBuf| match std::fs::read_to_string(file).as_deref().map(str::trim) {
            Ok(token) if !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(token.to_owned())
            }
            Ok(_) => Err(usage(format!(
                "{} must hold one token of printable ASCII, without spaces",
                file.display()
            ))),
            Err(error) => Err(usage(format!(
                "Could not read --token-file {}: {error}",
                file.display()
            ))),
        };
        let token = self.token_file.as_ref().map(read).transpose()?;
        if let Some(address) =
            addresses.find(|address| token.is_none() && !address.ip().to_canonical().is_loopback())
        {
            return Err(usage(format!(
                "Listening on {address}, beyond loopback, needs a bearer token: pass --token-file"
            )));
        }
        Ok(Access {
            token,
            hosts: self.allow_host.clone(),
            origins: self.allow_origin.clone(),
        })
    }
}

impl Access {
    /// The unix socket's permissions stand in for all of this.
    pub fn check_request(&self, headers: &HeaderMap, door: Door) -> Result<(), FetchError> {
        let foreign = |header, option| {
            Err(FetchError::new(
                ErrorKind::ForeignOrigin,
                format!("The {header} header is foreign; the operator can accept it with {option}"),
            ))
        };
        if door == Door::Socket {
            Ok(())
        } else if !headers
            .get(HOST)
            .is_some_and(|host| self.is_our_host(host, door))
        {
            foreign("Host", "--allow-host")
        } else if !headers
            .get_all(ORIGIN)
            .iter()
            .all(|origin| self.is_known_origin(origin))
        {
            foreign("Origin", "--allow-origin")
        } else {
            self.check_token(headers.get(AUTHORIZATION))
        }
    }

    /// What lets a page read our reply, if the operator named its origin.
    pub fn cors_headers(&self, request: &HeaderMap) -> HeaderMap {
        let named = |origin: &&HeaderValue| self.origins.iter().any(|ours| ours == *origin);
        let Some(origin) = request.get(ORIGIN).filter(named) else {
            return HeaderMap::new();
        };
        let mut headers = HeaderMap::from_iter([
            (ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone()),
            (VARY, ORIGIN.into()),
        ]);
        headers.extend(
            request
                .get(ACCESS_CONTROL_REQUEST_HEADERS)
                .map(|asked| (ACCESS_CONTROL_ALLOW_HEADERS, asked.clone())),
        );
        headers
    }

    /// Takes `Bearer TOKEN`, or Basic credentials with the token as password: a proxy URL can hold those.
    pub fn check_token(&self, header: Option<&HeaderValue>) -> Result<(), FetchError> {
        let Some(token) = &self.token else {
            return Ok(());
        };
        match header.and_then(offered_token) {
            Some(offered) if bool::from(offered.as_bytes().ct_eq(token.as_bytes())) => Ok(()),
            _ => Err(FetchError::new(
                ErrorKind::Unauthorized,
                "The bearer token is missing or wrong",
            )),
        }
    }

    fn is_our_host(&self, header: &HeaderValue, door: Door) -> bool {
        let Ok(authority) = Authority::try_from(header.as_bytes()) else {
            return false;
        };
        let host = authority.host();
        // Beyond loopback we cannot know our names unless told, and a rebinding page lacks the token.
        let from_the_network =
            door == Door::Network && (self.hosts.is_empty() || as_address(host).is_some());
        from_the_network
            || is_loopback(host)
            || self
                .hosts
                .iter()
                .any(|ours| ours.eq_ignore_ascii_case(host))
    }

    fn is_known_origin(&self, header: &HeaderValue) -> bool {
        let text = header.to_str().unwrap_or_default();
        Url::parse(text).is_ok_and(|url| url.host_str().is_some_and(is_loopback))
            || origin(text).is_ok_and(|origin| self.origins.contains(&origin))
    }
}

/// A `Host` header is judged without its port.
fn host_name(text: &str) -> Result<String, Infallible> {
    Ok(text
        .parse::<Authority>()
        .map_or_else(|_| text.into(), |authority| authority.host().into()))
}

/// As a browser sends it. `Url::origin` would know none for an extension's or an editor's scheme.
fn origin(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(text).ok().filter(Url::has_host);
    let url = url.ok_or("an origin is SCHEME://HOST, or SCHEME://HOST:PORT")?;
    let authority = &url[Position::BeforeHost..Position::AfterPort];
    Ok(format!("{}://{authority}", url.scheme()))
}

fn offered_token(header: &HeaderValue) -> Option<String> {
    let (scheme, value) = header.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("basic") {
        let credentials =
            String::from_utf8(base64::prelude::BASE64_STANDARD.decode(value.trim()).ok()?).ok()?;
        return credentials
            .split_once(':')
            .map(|(user, password)| if password.is_empty() { user } else { password }.into());
    }
    scheme
        .eq_ignore_ascii_case("bearer")
        .then(|| value.trim().into())
}

fn as_address(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || as_address(host).is_some_and(|address| address.is_loopback())
}
