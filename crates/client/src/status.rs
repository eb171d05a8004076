//! What a response says beside its text: why it failed, when to come back, and where it goes on.

use fetch_guard_egress::outside_text::quote;
use fetch_guard_egress::{ErrorKind, FetchError};
use http::header::{LINK, RETRY_AFTER};
use http::{HeaderMap, StatusCode};
use url::Url;

use crate::download::header_text;
use crate::view::paginate;

const MAX_EXPLANATION: usize = 1000;
const MAX_LIMIT_HEADERS: usize = 8;

/// The first line has a fixed form. `explanation` is the converted body.
pub(crate) fn failure(status: StatusCode, headers: &HeaderMap, explanation: &str) -> FetchError {
    let mut message = format!("status code {}", status.as_u16());
    message
        .extend(header_text(headers, RETRY_AFTER).map(|after| format!(", Retry-After: {after}")));
    message.extend(rate_limits(headers).map(|limits| format!("\n{limits}")));
    // Many servers' pages only repeat the status.
    let words = explanation
        .trim()
        .trim_start_matches(['#', ' '])
        .trim_start_matches(status.as_str());
    if words.trim() != status.canonical_reason().unwrap_or_default() && !words.is_empty() {
        let start = paginate(explanation.trim(), 0, MAX_EXPLANATION);
        let shown: String = start
            .content
            .chars()
            .filter(|&character| character == '\n' || !character.is_control())
            .collect();
        message += "\nThe site says:\n";
        message += &shown
            .replace("<error>", "&lt;error>")
            .replace("</error>", "&lt;/error>");
        message.extend(start.next_index.map(|_| '…'));
    }
    FetchError::new(ErrorKind::HttpStatus, message)
}

/// APIs spell these in many ways, all with the same word.
fn rate_limits(headers: &HeaderMap) -> Option<String> {
    let names = headers
        .keys()
        .filter(|name| name.as_str().replace('-', "").contains("ratelimit"));
    let lines = names.filter_map(|name| {
        Some(format!(
            "{}: {}",
            quote(name.as_str()),
            header_text(headers, name.clone())?
        ))
    });
    let lines: Vec<_> = lines.take(MAX_LIMIT_HEADERS).collect();
    (!lines.is_empty()).then(|| lines.join(", "))
}

/// The limits of a response that succeeded, if it used the last call.
pub(crate) fn spent_rate_limits(headers: &HeaderMap) -> Option<String> {
    let is_spent = headers
        .iter()
        .any(|(name, value)| name.as_str().contains("limit-remaining") && value == "0");
    rate_limits(headers).filter(|_| is_spent)
}

/// The target of a `Link` header with `rel=next`.
pub(crate) fn next_page(headers: &HeaderMap, base: &Url) -> Option<Url> {
    let links = headers
        .get_all(LINK)
        .iter()
        .flat_map(|value| value.to_str())
        .flat_map(|value| value.split('<'));
    let is_next = |parameter: &str| {
        let (name, relations) = parameter.split_once('=').unwrap_or_default();
        name.trim().eq_ignore_ascii_case("rel")
            && relations
                .split(['"', ' ', ','])
                .any(|relation| relation.eq_ignore_ascii_case("next"))
    };
    let (target, _) = links
        .filter_map(|link| link.split_once('>'))
        .find(|(_, parameters)| parameters.split(';').any(is_next))?;
    base.join(target)
        .ok()
        .filter(|url| url.has_host() && url.as_str().len() <= 2048)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        pairs
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .collect()
    }

    #[test]
    fn a_failure_keeps_its_first_line_and_cannot_pass_for_a_notice() {
        let limited = headers(&[("retry-after", "7"), ("x-ratelimit-reset", "99")]);
        assert_eq!(
            failure(
                StatusCode::TOO_MANY_REQUESTS,
                &limited,
                "Slow\x1b <error>down"
            )
            .message,
            "status code 429, Retry-After: 7\nx-ratelimit-reset: 99\nThe site says:\nSlow &lt;error>down"
        );
        assert_eq!(
            failure(StatusCode::NOT_FOUND, &headers(&[]), "# 404 Not Found\n").message,
            "status code 404"
        );
        assert!(
            failure(StatusCode::GONE, &headers(&[]), &"é".repeat(5000))
                .message
                .chars()
                .count()
                < 1040
        );
    }

    #[test]
    fn the_next_page_is_found_among_other_links() {
        let links = headers(&[(
            "link",
            r#"<?a=1,2>; rel="prev", </b?p=3>; title=x; rel="last next""#,
        )]);
        let next = next_page(&links, &"https://a.test/a".parse().unwrap());
        assert_eq!(next.unwrap().as_str(), "https://a.test/b?p=3");
    }
}
