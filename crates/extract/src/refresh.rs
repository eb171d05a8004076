//! The value of a `Refresh` header or of a `meta` refresh.

use url::{Position, Url};

/// A page that waits longer than this is there to be read, and then times out or moves on.
const MAX_PROMPT_SECONDS: u32 = 5;
const MAX_VALUE_BYTES: usize = 8192;

/// The absolute HTTP or HTTPS URL that a refresh forwards to within five seconds. `base` is the
/// page's own URL: a page that only loads itself again forwards nowhere.
pub fn refresh_target(value: &str, base: &str) -> Option<String> {
    let page = Url::parse(base).ok();
    let refresh = Refresh::parse(value, page.as_ref(), page.as_ref())?;
    refresh.is_prompt.then_some(refresh.target)
}

pub(crate) struct Refresh {
    pub target: String,
    pub is_prompt: bool,
}

impl Refresh {
    /// By the HTML Standard's "shared declarative refresh steps".
    pub fn parse(value: &str, base: Option<&Url>, page: Option<&Url>) -> Option<Self> {
        let value = value.trim_ascii();
        let (delay, rest) = value.split_at(value.find(|c| !matches!(c, '0'..='9' | '.'))?);
        let is_separator = |c: char| c.is_ascii_whitespace() || matches!(c, ';' | ',');
        if delay.is_empty() || !rest.starts_with(is_separator) || value.len() > MAX_VALUE_BYTES {
            return None;
        }
        let rest = rest.trim_start_matches(is_separator);
        let reference = match rest.split_once('=') {
            Some((name, reference)) if name.trim_ascii().eq_ignore_ascii_case("url") => {
                reference.trim_ascii()
            }
            _ => rest,
        };
        let unquoted = ['\'', '"']
            .into_iter()
            .find_map(|quote| reference.strip_prefix(quote)?.split(quote).next());
        let reference = Some(unquoted.unwrap_or(reference)).filter(|text| !text.is_empty())?;
        let target = Url::options().base_url(base).parse(reference).ok()?;
        let is_here = |page: &Url| page[..Position::AfterQuery] == target[..Position::AfterQuery];
        if !matches!(target.scheme(), "http" | "https") || page.is_some_and(is_here) {
            return None;
        }
        let seconds = format!("0{}", delay.split('.').next()?).parse::<u32>();
        Some(Self {
            target: target.into(),
            is_prompt: seconds.is_ok_and(|seconds| seconds <= MAX_PROMPT_SECONDS),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "https://example.org/a/b";

    #[test]
    fn every_spelling_of_a_prompt_refresh_gives_its_target() {
        for value in ["0;url=c", " 5 , URL = 'c' x", ".5; \"c", "0 c", "1.9;/a/c"] {
            let target = refresh_target(value, PAGE);
            assert_eq!(
                target.as_deref(),
                Some("https://example.org/a/c"),
                "{value}"
            );
        }
    }

    #[test]
    fn a_slow_refresh_a_reload_and_another_scheme_forward_nowhere() {
        for value in [
            "6;url=c",
            "99999999999;c",
            "0",
            "0;url=",
            "0;url=b#top",
            "url=c",
            "0x;c",
        ] {
            assert_eq!(refresh_target(value, PAGE), None, "{value}");
        }
        assert_eq!(refresh_target("0;url=file:///c", PAGE), None);
    }
}
