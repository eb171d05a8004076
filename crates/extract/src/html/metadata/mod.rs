//! What a page says about itself: in its head, in JSON-LD and in microdata.

mod author;
mod date;
mod json_ld;
mod language;
mod microdata;
mod title;

use serde_json::Value;
use url::Url;

use super::dom::{Dom, NodeId, ROOT, collapse};
use super::names::{Attr, Tag};
use super::parse::parse;
use crate::markdown::strip_invisible;
pub(super) use author::{after_by, clean_name};
pub(super) use date::{find_date, has_year_or_time};
pub(super) use json_ld::type_of;

const MAX_LINE_BYTES: usize = 500;

#[derive(Default)]
pub(super) struct Metadata {
    /// The `title` element's text.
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
    /// The title that the page gives for sharing or search, which may still name the site.
    pub headline: String,
    /// The name of each `meta` element or microdata property, in lower case, and its value.
    tags: Vec<(String, String)>,
}

impl Metadata {
    pub fn read(dom: &Dom, url: Option<&str>) -> Self {
        let mut metadata = Self {
            url: url.and_then(|url| Url::parse(url).ok()),
            ..Self::default()
        };
        let mut base = None;
        for node in 0..dom.len() {
            match dom.tag(node) {
                Tag::Html if dom.has(node, Attr::Lang) => {
                    metadata.add_tag("lang", dom.attr(node, Attr::Lang))
                }
                Tag::Title if metadata.title.is_empty() => {
                    metadata.title = line(&dom.texts(node).collect::<String>());
                }
                Tag::Base if dom.has(node, Attr::Href) => {
                    base = base.or(Some(dom.attr(node, Attr::Href)))
                }
                Tag::Script if dom.attr_is(node, Attr::Type, "application/ld+json") => {
                    metadata.things.extend(json_ld::things(dom.raw_text(node)));
                }
                Tag::Meta => metadata.add_meta(dom, node),
                _ => {}
            }
        }
        for (name, value) in microdata::properties(dom) {
            metadata.add_tag(name, &value);
        }
        metadata.headline = metadata.declared_headline();
        if metadata.title.is_empty() {
            metadata.title = metadata.headline.clone();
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

    fn add_meta(&mut self, dom: &Dom, meta: NodeId) {
        let content = dom.attr(meta, Attr::Content);
        for name in [Attr::Property, Attr::Name, Attr::HttpEquiv] {
            match dom.attr(meta, name).to_ascii_lowercase().as_str() {
                "" => {}
                "og:type" => self.kind = content.to_ascii_lowercase(),
                "generator" => self.generator += &content.to_ascii_lowercase(),
                "description" | "og:description" if content.len() > self.description.len() => {
                    content.clone_into(&mut self.description);
                }
                name => self.add_tag(name, content),
            }
        }
    }

    fn add_tag(&mut self, name: &str, value: &str) {
        let value = &value[..value.floor_char_boundary(4 * MAX_LINE_BYTES)];
        self.tags.push((name.to_owned(), value.to_owned()));
    }

    /// The values of the tags with these names, in the order of the names.
    fn values(&self, names: &'static str) -> impl Iterator<Item = &str> {
        names.split(' ').flat_map(|name| {
            let named = self.tags.iter().filter(move |(found, _)| found == name);
            named.map(|(_, value)| value.as_str())
        })
    }

    pub fn is_article(&self) -> bool {
        self.kind == "article" || self.declares(&["Article", "BlogPosting"])
    }

    pub fn is_product(&self) -> bool {
        self.kind.contains("product") || self.declares(&["Product"])
    }

    /// Whether the JSON-LD or the microdata has a type with one of these words in its name.
    pub fn declares(&self, kinds: &[&str]) -> bool {
        let mut types = self
            .things
            .iter()
            .map(type_of)
            .chain(self.values("itemtype"));
        types.any(|name| kinds.iter().any(|kind| name.contains(kind)))
    }
}

/// Outside text as one short line, without invisible characters.
pub(super) fn line(text: &str) -> String {
    let mut line = collapse(&strip_invisible(text, &mut 0));
    line.truncate(line.floor_char_boundary(MAX_LINE_BYTES));
    line
}

/// One line of a text that a template may have escaped for HTML once too often.
fn decoded(text: &str) -> String {
    let text = line(text);
    match text.contains('&') && text.contains(';') {
        true => line(&String::from_iter(
            parse(&text.replace('<', "&lt;")).dom.texts(ROOT),
        )),
        false => text,
    }
}
