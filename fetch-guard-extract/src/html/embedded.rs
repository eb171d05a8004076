//! What a page holds for readers without JavaScript: `noscript`, JSON-LD and its description.

use serde_json::Value;

use super::dom::{Dom, Span};
use super::metadata::{Metadata, type_of};
use super::names::{Attr, Tag};

/// A page that shows this many characters stands by itself, whatever else it embeds.
const AMPLE_LENGTH: usize = 3000;

pub(super) struct Embedded {
    noscripts: Vec<Span>,
    has_scripts: bool,
    /// An empty element that is named as an application's root.
    has_mount_point: bool,
}

impl Embedded {
    pub fn find(dom: &Dom) -> Self {
        let is_code = |script| !dom.attr(script, Attr::Type).contains("json");
        let is_mount_point = |node| {
            let name = [Attr::Id, Attr::ElementName].map(|name| dom.attr(node, name));
            name.iter().any(|name| {
                ["root", "app", "__n", "mount"]
                    .iter()
                    .any(|word| name.contains(word))
            }) && dom.end(node) - node < 8
                && dom.texts(node).map(|text| text.trim().len()).sum::<usize>() < 30
        };
        Self {
            noscripts: dom
                .all(Tag::Noscript)
                .filter_map(|noscript| {
                    dom.children(noscript)
                        .find(|&child| dom.tag(child) == Tag::Text)
                })
                .map(|text| dom.nodes[text].payload.span)
                .collect(),
            has_scripts: dom.all(Tag::Script).any(is_code),
            has_mount_point: (0..dom.len()).any(|node| {
                matches!(dom.tag(node), Tag::Div | Tag::Main | Tag::Unknown) && is_mount_point(node)
            }),
        }
    }

    /// Whether a page that shows little is waiting for its scripts, and not just short.
    pub fn fills_page(&self, shown: usize) -> bool {
        self.has_scripts && (shown == 0 || self.has_mount_point)
    }

    /// Markup for the embedded content, if it may say more than the `shown` characters do.
    pub fn stand_in(
        &self,
        dom: &Dom,
        metadata: &Metadata,
        shown: usize,
        is_shell: bool,
    ) -> Option<String> {
        if shown >= AMPLE_LENGTH {
            return None;
        }
        let mut markup = String::new();
        for noscript in &self.noscripts {
            let content = &dom.strings[noscript.range()];
            // A plea to turn scripts on says no more than our note does.
            if content.len() > 400 || !content.to_ascii_lowercase().contains("javascript") {
                markup.extend(["<div>", content, "</div>"]);
            }
        }
        let has_article = markup.len() > 4 * AMPLE_LENGTH;
        let visible: String = dom.texts(0).flat_map(str::split_whitespace).collect();
        let is_new = |text: &str| {
            let start: String = text
                .split_whitespace()
                .flat_map(str::chars)
                .take(40)
                .collect();
            !visible.contains(&start)
        };
        let before = markup.len();
        for thing in metadata.things.iter().filter(|_| !has_article) {
            describe(thing, &is_new, &mut markup);
        }
        if is_shell && !has_article && markup.len() == before && is_new(&metadata.description) {
            let description = metadata
                .description
                .replace('&', "&amp;")
                .replace('<', "&lt;");
            markup.extend(["<p>", &description, "</p>"]);
        }
        (markup.len() > shown || is_shell).then_some(markup)
    }
}

/// Writes a JSON-LD object's prose, which may itself be HTML. serde_json bounds the depth.
fn describe(thing: &Value, is_new: &dyn Fn(&str) -> bool, out: &mut String) {
    let is_about_site = matches!(
        type_of(thing),
        "WebSite" | "Organization" | "BreadcrumbList" | "ImageObject"
    );
    let field = |names: &[&str]| {
        names
            .iter()
            .find_map(|&name| thing[name].as_str().filter(|text| !text.is_empty()))
    };
    let mut element = |tag: &str, text: &str| {
        if is_new(text) {
            let text = if text.contains("</") {
                text.to_owned()
            } else {
                text.replace('\n', "<br>")
            };
            out.push_str(&format!("<{tag}>{text}</{tag}>"));
        }
    };
    match thing {
        Value::String(text) if !text.starts_with("http") => element("li", text),
        Value::Array(items) => items.iter().for_each(|item| describe(item, is_new, out)),
        Value::Object(_) if !is_about_site => {
            if let Some(name) = field(&["headline", "name"]) {
                element("h2", name);
            }
            if let Some(body) = field(&["articleBody", "text", "reviewBody", "description"]) {
                element("div", body);
            }
            if let price @ (Value::String(_) | Value::Number(_)) = &thing["price"] {
                let price = price
                    .as_str()
                    .map_or_else(|| price.to_string(), str::to_owned);
                element(
                    "p",
                    &format!("{price} {}", field(&["priceCurrency"]).unwrap_or_default()),
                );
            }
            let parts = [
                "mainEntity",
                "offers",
                "recipeIngredient",
                "recipeInstructions",
                "step",
            ];
            let more = [
                "acceptedAnswer",
                "suggestedAnswer",
                "comment",
                "itemListElement",
                "item",
            ];
            parts
                .into_iter()
                .chain(more)
                .for_each(|part| describe(&thing[part], is_new, out));
        }
        _ => {}
    }
}
