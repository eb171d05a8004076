//! The language that a page declares.

use super::{Metadata, json_ld};

/// The longest tag that RFC 5646 asks every reader to hold.
const MAX_TAG_BYTES: usize = 35;

impl Metadata {
    /// A BCP 47 tag. Templates come with `lang="en"`, so that is not believed of a `text` that is
    /// mostly in another script.
    pub fn language(&self, text: &str) -> Option<String> {
        let sample = text.chars().take(2000).filter(|c| c.is_alphabetic());
        let lead: i32 = sample.map(|c| if c < '\u{250}' { -1 } else { 2 }).sum();
        let in_json = self
            .own_things()
            .filter_map(|thing| json_ld::text(&thing["inLanguage"]));
        let declared = self
            .values("lang content-language og:locale dc.language")
            .map(str::to_owned);
        let mut tags = declared.chain(in_json).filter_map(|tag| normalise(&tag));
        tags.find(|tag| lead <= 0 || tag.split('-').next() != Some("en"))
    }
}

fn normalise(tag: &str) -> Option<String> {
    let tag = tag.split(',').next()?.trim().to_ascii_lowercase();
    let mut parts = Vec::new();
    for part in tag.split(['-', '_']).filter(|_| tag.len() <= MAX_TAG_BYTES) {
        let is_word = part.bytes().all(|byte| byte.is_ascii_alphabetic());
        parts.push(match part.len() {
            2 | 3 if parts.is_empty() && is_word => part.to_owned(),
            _ if parts.is_empty() || !part.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
                return None;
            }
            2 => part.to_ascii_uppercase(),
            4 => part[..1].to_ascii_uppercase() + &part[1..],
            1..=8 => part.to_owned(),
            _ => return None,
        });
    }
    (!parts.is_empty()).then(|| parts.join("-"))
}
