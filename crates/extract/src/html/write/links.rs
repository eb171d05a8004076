//! Makes link targets absolute.

use url::{Position, Url};

use crate::html::metadata::Metadata;
use crate::markdown::{link_target, strip_invisible};

/// Longer targets are data in disguise, and no fetch would accept them.
const MAX_TARGET_BYTES: usize = 8192;

pub(super) struct Links<'a> {
    base: Option<&'a Url>,
    page: Option<&'a Url>,
    /// How many more bytes the base may add. A long one would otherwise multiply the page's size.
    budget: usize,
}

impl<'a> Links<'a> {
    pub fn new(metadata: &'a Metadata, page_bytes: usize) -> Self {
        let base = metadata
            .base
            .as_ref()
            .filter(|base| base.as_str().len() <= MAX_TARGET_BYTES);
        Self {
            base,
            page: metadata.url.as_ref(),
            budget: 65_536 + 16 * page_bytes,
        }
    }

    /// `None` where there is nothing to follow: a script, inline data, or a place on this page.
    pub fn target(&mut self, reference: &str) -> Option<String> {
        let reference = reference.trim();
        if reference.is_empty() || reference.starts_with('#') || reference.len() > MAX_TARGET_BYTES
        {
            return None;
        }
        let base = self.base.filter(|_| self.budget > 0);
        if let Some(target) = base.and_then(|base| join_simple(base, reference)) {
            self.budget = self.budget.saturating_sub(target.len());
            return Some(target);
        }
        let reference = strip_invisible(reference, &mut 0);
        match Url::options().base_url(base).parse(&reference) {
            Ok(url) => {
                self.budget = self.budget.saturating_sub(url.as_str().len());
                let is_here =
                    |page: &Url| page[..Position::AfterQuery] == url[..Position::AfterQuery];
                let is_inert = matches!(
                    url.scheme(),
                    "javascript" | "vbscript" | "data" | "blob" | "about"
                );
                let is_jump = url.fragment().is_some() && self.page.is_some_and(is_here);
                (!is_inert && !is_jump).then(|| link_target(url.as_str()).into_owned())
            }
            Err(url::ParseError::RelativeUrlWithoutBase) => {
                Some(link_target(&reference).into_owned())
            }
            Err(_) => None,
        }
    }
}

/// Most links are plain paths on the page's own site, which parsing would only copy, slowly.
fn join_simple(base: &Url, reference: &str) -> Option<String> {
    let origin = &base[..Position::BeforePath];
    let path = reference.strip_prefix(origin).unwrap_or(reference);
    let is_plain = |pair: &[u8]| match pair {
        [b'/', b'/' | b'.'] => false,
        _ => matches!(pair[1], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'/' | b'-' | b'_' | b'.'),
    };
    let is_simple = origin.starts_with("http")
        && path.starts_with('/')
        && path.as_bytes().windows(2).all(is_plain);
    is_simple.then(|| [&*link_target(origin), path].concat())
}
