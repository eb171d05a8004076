//! One call's way through redirects.

use cookie_store::{CookieStore, RawCookie};
use http::header::{ACCEPT, ACCEPT_ENCODING, COOKIE, LOCATION, SET_COOKIE, USER_AGENT};
use http::{HeaderMap, HeaderValue, StatusCode};
use url::Url;

use crate::error::{ErrorKind, FetchError};

const MOST_REDIRECTS: usize = 20;

pub(crate) struct Trail {
    /// The next URL to request. Nothing has checked it yet.
    pub url: Url,
    /// They end with the call.
    cookies: CookieStore,
    redirects: usize,
}

impl Trail {
    pub fn new(url: Url) -> Self {
        Self {
            url,
            cookies: CookieStore::default(),
            redirects: 0,
        }
    }

    pub fn was_redirected(&self) -> bool {
        self.redirects > 0
    }

    pub fn headers(&self, user_agent: &HeaderValue, accept: &'static str) -> HeaderMap {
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
            && let Ok(cookies) = cookies.join("; ").try_into()
        {
            headers.insert(COOKIE, cookies);
        }
        headers
    }

    /// Moves on if the response is a redirect, and says whether it was.
    pub fn follow(&mut self, status: StatusCode, headers: &HeaderMap) -> Result<bool, FetchError> {
        let (301 | 302 | 303 | 307 | 308, Some(location)) =
            (status.as_u16(), headers.get(LOCATION))
        else {
            return Ok(false);
        };
        if self.redirects == MOST_REDIRECTS {
            return Err(FetchError::new(
                ErrorKind::TooManyRedirects,
                format!("there were more than {MOST_REDIRECTS} redirects"),
            ));
        }
        let cookies = headers
            .get_all(SET_COOKIE)
            .iter()
            .filter_map(|cookie| RawCookie::parse(cookie.to_str().ok()?.to_owned()).ok());
        self.cookies.store_response_cookies(cookies, &self.url);

        let location =
            percent_encoding::percent_encode(location.as_bytes(), percent_encoding::CONTROLS)
                .to_string();
        let invalid = |error| {
            FetchError::new(
                ErrorKind::BadResponse,
                format!("it redirects to an invalid URL: {error}"),
            )
        };
        let mut next = self.url.join(&location).map_err(invalid)?;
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
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(location: &[u8]) -> String {
        let mut trail = Trail::new("https://me:p%40ss@a.test/x/y".parse().unwrap());
        let headers =
            HeaderMap::from_iter([(LOCATION, HeaderValue::from_bytes(location).unwrap())]);
        assert!(trail.follow(StatusCode::FOUND, &headers).unwrap());
        trail.url.into()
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
