//! A page's title, without the name of its site.

use super::{Metadata, decoded, json_ld, line};

const SEPARATORS: [char; 12] = ['|', '-', '–', '—', '·', '•', '_', ':', '：', '｜', '»', '/'];

impl Metadata {
    pub(super) fn declared_headline(&self) -> String {
        let mut shared = self
            .values("og:title twitter:title citation_title")
            .take(4)
            .map(decoded);
        let shared = shared.find(|title| !title.is_empty() && !self.is_site_name(title));
        let headline = self
            .own_things()
            .find_map(|thing| json_ld::text(&thing["headline"]));
        // Some sites put a description there.
        let is_title = |headline: &String| {
            let others = format!("{} {}", self.title, shared.as_deref().unwrap_or_default());
            let letters = Vec::from_iter(headline.char_indices().map(|(at, _)| at));
            let runs = letters.windows(5).map(|run| &headline[run[0]..run[4]]);
            others == " " || runs.filter(|run| others.contains(run)).count() * 5 >= letters.len()
        };
        headline
            .filter(is_title)
            .or(shared)
            .unwrap_or_else(|| self.title.clone())
    }

    /// `shown` is the heading that the page shows as its title, or empty.
    pub fn own_title(&self, shown: &str) -> String {
        let (title, shown) = (self.headline.as_str(), line(shown));
        if title.is_empty() || self.is_site_name(title) && !shown.is_empty() {
            return shown;
        }
        let is_set_off = |rest: &str| rest.trim_start().starts_with(SEPARATORS);
        if !shown.is_empty()
            && !self.is_site_name(&shown)
            && title.strip_prefix(&shown).is_some_and(is_set_off)
        {
            return shown;
        }
        let mut cuts = title
            .match_indices(SEPARATORS)
            .take(16)
            .map(|(at, mark)| (title[..at].trim(), title[at + mark.len()..].trim()));
        let own = cuts.find_map(|(before, after)| match () {
            () if self.is_site_name(after) => Some(before),
            () => self.is_site_name(before).then_some(after),
        });
        own.filter(|own| own.chars().count() > 3 && title != shown)
            .unwrap_or(title)
            .to_owned()
    }

    pub fn is_site_name(&self, text: &str) -> bool {
        let letters = |text: &str| {
            text.to_lowercase()
                .replace(|c: char| !c.is_alphanumeric(), "")
        };
        let host = self
            .url
            .as_ref()
            .and_then(url::Url::host_str)
            .unwrap_or_default();
        let host = host.trim_start_matches("www.");
        let own = [host, host.split('.').next().unwrap_or_default()];
        let text = letters(text);
        let mut names = self
            .values("og:site_name application-name")
            .take(2)
            .chain(own);
        !text.is_empty() && names.any(|name| letters(name) == text)
    }
}
