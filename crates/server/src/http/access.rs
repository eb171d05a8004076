//! Who may call: the token, and the Host and Origin checks that keep web pages out.

use std::net::{IpAddr, SocketAddr};
use std::sync::RwLock;

use base64::Engine;
use fetch_guard_egress::{Caller, ErrorKind, FetchError, PolicyFile, Setting, Token};
use http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_REQUEST_HEADERS,
    AUTHORIZATION, HOST, ORIGIN, VARY,
};
use http::uri::Authority;
use http::{HeaderMap, HeaderValue};
use url::{Position, Url};

use super::peer::{Peer, Side};

/// Tells who a request is from, or turns it away.
pub struct Access {
    /// Of callers that the policy does not name.
    token: RwLock<Option<Token>>,
    /// A listener beyond loopback, if there is one.
    exposed: Option<SocketAddr>,
    hosts: Vec<String>,
    origins: Vec<String>,
}

impl Access {
    /// `hosts` are names to accept in `Host`, and `origins` come from [`Access::origin`].
    pub fn new(
        listeners: impl IntoIterator<Item = SocketAddr>,
        hosts: &[String],
        origins: Vec<String>,
    ) -> Self {
        // A `Host` header is judged without its port.
        let name = |host: &String| {
            host.parse::<Authority>()
                .map_or_else(|_| host.clone(), |authority| authority.host().into())
        };
        Self {
            token: RwLock::default(),
            exposed: listeners
                .into_iter()
                .find(|address| !address.ip().to_canonical().is_loopback()),
            hosts: hosts.iter().map(name).collect(),
            origins,
        }
    }

    /// Takes `token` from now on. It is an error if that would leave the network a way in without one.
    pub fn accept(&self, policy: &PolicyFile, token: Option<Token>) -> Result<(), FetchError> {
        if let Some(address) = self
            .exposed
            .filter(|_| token.is_none() && !policy.has_tokens())
        {
            return Err(FetchError::invalid(format!(
                "Listening on {address}, beyond loopback, needs a bearer token: pass {}, or give a caller one in the policy file",
                Setting("token_file")
            )));
        }
        *self.token.write().expect("no update panics") = token;
        Ok(())
    }

    /// As a browser sends it. `Url::origin` would know none for an extension's or an editor's scheme.
    pub fn origin(text: &str) -> Result<String, &'static str> {
        let url = Url::parse(text).ok().filter(Url::has_host);
        let url = url.ok_or("an origin is SCHEME://HOST, or SCHEME://HOST:PORT")?;
        let authority = &url[Position::BeforeHost..Position::AfterPort];
        Ok(format!("{}://{authority}", url.scheme()))
    }

    /// The unix socket's permissions stand in for all of the checks.
    pub(super) fn check_request(
        &self,
        headers: &HeaderMap,
        peer: &Peer,
        policy: &PolicyFile,
    ) -> Result<Caller, FetchError> {
        let foreign = |header, setting| {
            let message = format!(
                "The {header} header is foreign; the operator can accept it with {}",
                Setting(setting)
            );
            Err(FetchError::new(ErrorKind::ForeignOrigin, message))
        };
        if let Caller::User(uid) = peer.unnamed {
            peer.connection.mark_known();
            Ok(policy
                .caller_for_user(uid, &peer.groups)
                .unwrap_or(Caller::User(uid)))
        } else if !headers
            .get(HOST)
            .is_some_and(|host| self.is_our_host(host, peer.side))
        {
            foreign("Host", "allow_host")
        } else if !headers
            .get_all(ORIGIN)
            .iter()
            .all(|origin| self.is_known_origin(origin))
        {
            foreign("Origin", "allow_origin")
        } else {
            self.check_token(headers.get(AUTHORIZATION), peer, policy)
        }
    }

    /// What lets a page read our reply, if the operator named its origin.
    pub(super) fn cors_headers(&self, request: &HeaderMap) -> HeaderMap {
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
    pub(super) fn check_token(
        &self,
        header: Option<&HeaderValue>,
        peer: &Peer,
        policy: &PolicyFile,
    ) -> Result<Caller, FetchError> {
        let token = self.token.read().expect("no update panics");
        let caller = match token.is_none() && !policy.has_tokens() && self.exposed.is_none() {
            true => Some(peer.unnamed.clone()),
            false => header.and_then(offered_token).and_then(|offered| {
                let unnamed = || token.as_ref()?.is(&offered).then(|| peer.unnamed.clone());
                policy.caller_with_token(&offered).or_else(unnamed)
            }),
        };
        let caller = caller.inspect(|_| peer.connection.mark_known());
        caller.ok_or_else(|| {
            FetchError::new(
                ErrorKind::Unauthorized,
                "The bearer token is missing or wrong",
            )
        })
    }

    fn is_our_host(&self, header: &HeaderValue, side: Side) -> bool {
        let Ok(authority) = Authority::try_from(header.as_bytes()) else {
            return false;
        };
        let host = authority.host();
        // Beyond loopback we cannot know our names unless told, and a rebinding page lacks the token.
        let from_the_network =
            side == Side::Network && (self.hosts.is_empty() || as_address(host).is_some());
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
            || Self::origin(text).is_ok_and(|origin| self.origins.contains(&origin))
    }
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
