//! What a page says about itself, outside its body.

use serde_json::Value;
use url::Url;

use super::dom::{Dom, collapse};
use super::names::{Attr, Tag};
use crate::markdown::strip_invisible;

const MAX_TITLE_BYTES: usize = 500;

#[derive(Default)]
pub(super) struct Metadata {
    pub title: String,
    pub description: String,
    pub generator: String,
    /// Open Graph's type.
    pub kind: String,
    /// The JSON-LD objects at the top level or in a graph.
    pub things: Vec<Value>,
    pub url: Option<Url>,
    /// What relative links resolve against.
    pub base: Option<Url>,
}

impl Metadata {
    pub fn read(dom: &Dom, url: Option<&str>) -> Self {
        let mut metadata = Self {
            url: url.and_then(|url| Url::parse(url).ok()),
            ..Self::default()
        };
        let (mut shared_title, mut base) = ("", None);
        for node in 0..dom.len() {
            match dom.tag(node) {
                Tag::Title if metadata.title.is_empty() => {
                    metadata.title = line(&dom.texts(node).collect::<String>());
                }
                Tag::Base if dom.has(node, Attr::Href) => {
                    base = base.or(Some(dom.attr(node, Attr::Href)))
                }
                Tag::Script if dom.attr_is(node, Attr::Type, "application/ld+json") => {
                    metadata.add_things(dom.raw_text(node));
                }
                Tag::Meta => {
                    let name = if dom.has(node, Attr::Property) {
                        Attr::Property
                    } else {
                        Attr::Name
                    };
                    let content = dom.attr(node, Attr::Content);
                    match dom.attr(node, name).to_ascii_lowercase().as_str() {
                        "og:title" => shared_title = content,
                        "og:type" => metadata.kind = content.to_ascii_lowercase(),
                        "generator" => metadata.generator += &content.to_ascii_lowercase(),
                        "description" | "og:description"
                            if content.len() > metadata.description.len() =>
                        {
                            content.clone_into(&mut metadata.description);
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        if metadata.title.is_empty() {
            metadata.title = line(shared_title);
        }
        let base = base.and_then(|base| {
            Url::options()
                .base_url(metadata.url.as_ref())
                .parse(base)
                .ok()
        });
        metadata.base = base
            .filter(|base| !base.cannot_be_a_base())
            .or_else(|| metadata.url.clone());
        metadata
    }

    fn add_things(&mut self, json: &str) {
        // Pages often leave raw line breaks in JSON strings.
        let parsed = serde_json::from_str(json)
            .or_else(|_| serde_json::from_str(&json.replace(['\n', '\t'], " ")));
        let mut pending = Vec::from_iter(parsed);
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items.into_iter().rev()),
                Value::Object(mut thing) => {
                    pending.extend(thing.remove("@graph"));
                    self.things.push(Value::Object(thing));
                }
                _ => {}
            }
        }
    }
}

/// A JSON-LD object's first type.
pub(super) fn type_of(thing: &Value) -> &str {
    let kind = &thing["@type"];
    kind.as_str().or(kind[0].as_str()).unwrap_or_default()
}

fn line(text: &str) -> String {
    let mut line = collapse(&strip_invisible(text, &mut 0));
    line.truncate(line.floor_char_boundary(MAX_TITLE_BYTES));
    line
}
