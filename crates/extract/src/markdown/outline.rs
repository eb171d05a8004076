//! The headings of Markdown, and the anchors that common renderers give them.

use pulldown_cmark::{Event, Tag, TagEnd};
use rustc_hash::FxHashMap;

use super::read::events;
use crate::output::{MAX_HEADINGS, MAX_TITLE_BYTES};
use crate::{Extracted, Heading};

/// `named_places` gives the ids in a piece of raw HTML.
pub(crate) fn outline(text: String, named_places: fn(&str) -> Vec<String>) -> Extracted {
    let mut extracted = Extracted::default();
    let mut open: Option<Heading> = None;
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for (event, range) in events(&text) {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, id, .. }), _) => {
                let offset = text[..range.start]
                    .rfind(['\n', '\r'])
                    .map_or(0, |at| at + 1);
                extracted.add_anchor(id.as_deref().unwrap_or_default(), offset);
                open = Some(Heading {
                    level: level as u8,
                    title: String::new(),
                    offset,
                });
            }
            (Event::Text(part) | Event::Code(part), Some(Heading { title, .. })) => {
                let room = MAX_TITLE_BYTES.saturating_sub(title.len());
                title.push_str(&part[..part.floor_char_boundary(room)]);
            }
            (Event::SoftBreak, Some(heading)) => heading.title.push(' '),
            (Event::End(TagEnd::Heading(_)), Some(heading)) => {
                heading.title = heading
                    .title
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                let slug = slug(&heading.title);
                let earlier = uses
                    .entry(slug.clone())
                    .and_modify(|count| *count += 1)
                    .or_default();
                let id = if *earlier == 0 {
                    slug
                } else {
                    format!("{slug}-{earlier}")
                };
                extracted.add_anchor(&id, heading.offset);
                extracted.headings.extend(open.take());
                if extracted.headings.len() > MAX_HEADINGS {
                    break;
                }
            }
            (Event::Html(markup) | Event::InlineHtml(markup), _) => {
                let offset = open.as_ref().map_or(range.start, |heading| heading.offset);
                for id in named_places(&markup) {
                    extracted.add_anchor(&id, offset);
                }
            }
            _ => {}
        }
    }
    extracted.anchors.sort_by_key(|anchor| anchor.offset);
    let first = extracted.headings.iter().find(|heading| heading.level == 1);
    extracted.title = first.map(|heading| heading.title.clone());
    extracted.text = text;
    extracted
}

fn slug(title: &str) -> String {
    let kept = title
        .chars()
        .filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.flat_map(char::to_lowercase)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}
