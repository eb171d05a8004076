//! One call's way through redirects.

use cookie_store::{CookieStore, RawCookie};
use fetch_guard_egress::{ErrorKind, FetchError, Target};
use http::header::{ACCEPT, ACCEPT_ENCODING, COOKIE, LOCATION, SET_COOKIE, USER_AGENT};
use http::{HeaderMap, HeaderValue, StatusCode};
use url::{Position, Url};

const MAX_REDIRECTS: usize = 20;

pub(crate) struct Redirects {
    /// The next URL to request.
    pub url: Url,
    /// That URL, if the gate has passed it already.
    pub(super) checked: Option<Target>,
    /// Each that was requested, the first included.
    pub hops: Vec<Target>,
    /// They end with the call.
    cookies: CookieStore,
    redirects: usize,
    is_broken: bool,
}

impl Redirects {
    pub fn new(url: Url) -> Self {
        Self {
            url,
            checked: None,
            hops: Vec::new(),
            cookies: CookieStore::default(),
            redirects: 0,
            is_broken: false,
        }
    }

    pub fn starting_at(target: Target) -> Self {
        let url = target.url().clone();
        Self {
            checked: Some(target),
            ..Self::new(url)
        }
    }

    pub fn was_redirected(&self) -> bool {
        self.redirects > 0
    }

    /// Whether the last redirect led nowhere, or was one too many.
    pub fn is_broken(&self) -> bool {
        self.is_broken
    }

    pub(super) fn headers(&self, user_agent: &HeaderValue, accept: &'static str) -> HeaderMap {
        let mut headers = HeaderMap::from_iter([
            (USER_AGENT, user_agent.clone()),
            (ACCEPT, HeaderValue::from_static(accept)),
            (
                ACCEPT_ENCODING,
                HeaderValue::from_static("gzip, deflate, br, zstd"),
            ),
        ]);
        let cookies: Vec<_> = self
            .cookies
            .get_request_values(&self.url)
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        if !cookies.is_empty()
            && let Ok(cookies) = HeaderValue::from_bytes(cookies.join("; ").as_bytes())
        {
            headers.insert(COOKIE, cookies);
        }
        headers
    }

    /// Moves on if the response is a redirect, and says whether it was.
    pub(super) fn follow(
        &mut self,
        status: StatusCode,
        headers: &HeaderMap,
    ) -> Result<bool, FetchError> {
        let (301 | 302 | 303 | 307 | 308, Some(location)) =
            (status.as_u16(), headers.get(LOCATION))
        else {
            return Ok(false);
        };
        let location =
            percent_encoding::percent_encode(location.as_bytes(), percent_encoding::CONTROLS);
        let invalid = |error| {
            FetchError::new(
                ErrorKind::BadResponse,
                format!("it redirects to an invalid URL: {error}"),
            )
        };
        let next = self.url.join(&location.to_string()).map_err(invalid);
        let moved = next.and_then(|next| self.move_to(next, headers));
        self.is_broken = moved.is_err();
        moved.map(|()| true)
    }

    /// Moves on to where a page forwards its reader, and says whether it did. A page that
    /// reloads itself, or leads back, is read as it is.
    pub fn follow_refresh(
        &mut self,
        target: Option<&str>,
        headers: &HeaderMap,
    ) -> Result<bool, FetchError> {
        let place =
            |url: &Url| url[Position::BeforeHost..Position::AfterQuery].to_owned() + url.scheme();
        match target.and_then(|target| Url::parse(target).ok()) {
            Some(next) if self.hops.iter().all(|hop| place(hop.url()) != place(&next)) => {
                self.move_to(next, headers).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn move_to(&mut self, mut next: Url, headers: &HeaderMap) -> Result<(), FetchError> {
        if self.redirects == MAX_REDIRECTS {
            let message = format!("there were more than {MAX_REDIRECTS} redirects");
            return Err(FetchError::new(ErrorKind::TooManyRedirects, message));
        }
        let cookies = headers.get_all(SET_COOKIE).iter();
        let cookies = cookies.flat_map(|cookie| {
            RawCookie::parse(String::from_utf8_lossy(cookie.as_bytes()).into_owned())
        });
        self.cookies.store_response_cookies(cookies, &self.url);
        // Credentials stay with their origin.
        if next.origin() == self.url.origin()
            && next.username().is_empty()
            && next.password().is_none()
        {
            let _ = (
                next.set_username(self.url.username()),
                next.set_password(self.url.password()),
            );
        }
        (self.url, self.redirects) = (next, self.redirects + 1);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(location: &[u8]) -> String {
        let mut redirects = Redirects::new("https://me:p%40ss@a.test/x/y".parse().unwrap());
        let headers =
            HeaderMap::from_iter([(LOCATION, HeaderValue::from_bytes(location).unwrap())]);
        assert!(redirects.follow(StatusCode::FOUND, &headers).unwrap());
        redirects.url.into()
    }

    #[test]
    fn credentials_stay_with_their_origin() {
        assert_eq!(after(b"z"), "https://me:p%40ss@a.test/x/z");
        assert_eq!(after(b"https://a.test/z"), "https://me:p%40ss@a.test/z");
        for elsewhere in [
            "//b.test/",
            "\\\\b.test/",
            "http://a.test/",
            "https://a.test:444/",
        ] {
            assert!(!after(elsewhere.as_bytes()).contains('@'), "{elsewhere}");
        }
    }

    #[test]
    fn a_location_in_raw_bytes_is_followed() {
        assert_eq!(
            after("//bücher.test/é".as_bytes()),
            "https://xn--bcher-kva.test/%C3%A9"
        );
        assert_eq!(after(b"//b.test/\xe9"), "https://b.test/%E9");
    }
}
