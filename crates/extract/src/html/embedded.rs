//! What a page holds for readers without JavaScript: `noscript`, JSON-LD and its description.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::dom::{Dom, Span};
use super::metadata::{Metadata, type_of};
use super::names::{Attr, Tag};

/// A page that shows this many characters stands by itself, whatever else it embeds.
const AMPLE_LENGTH: usize = 3000;

pub(super) struct Embedded {
    noscripts: Vec<Span>,
    /// State that a framework leaves for its scripts.
    states: Vec<Span>,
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
                ["root", "app", "__n", "mount", "main"]
                    .iter()
                    .any(|word| name.contains(word))
            }) && dom.end(node) - node < 8
                && match dom.texts(node).collect::<String>().trim() {
                    "" => true,
                    text => is_loading_notice(text),
                }
        };
        let content = |node| {
            dom.children(node)
                .find(|&child| dom.tag(child) == Tag::Text)
                .map(|text| dom.nodes[text].payload.span)
        };
        let is_state = |&script: &usize| dom.attr(script, Attr::Type) == "application/json";
        Self {
            noscripts: dom.all(Tag::Noscript).filter_map(content).collect(),
            states: dom
                .all(Tag::Script)
                .filter(is_state)
                .filter_map(content)
                .collect(),
            has_scripts: dom.all(Tag::Script).any(is_code),
            has_mount_point: (0..dom.len()).any(|node| {
                matches!(
                    dom.tag(node),
                    Tag::Div | Tag::Main | Tag::Section | Tag::Unknown
                ) && is_mount_point(node)
            }),
        }
    }

    /// Whether a page that shows little is waiting for its scripts, and not just short.
    pub fn fills_page(&self, shown: usize) -> bool {
        self.has_mount_point || (self.has_scripts && shown == 0)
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
        if is_shell && !has_article {
            for state in &self.states {
                let state = serde_json::from_str(&dom.strings[state.range()]).unwrap_or_default();
                add_passages(&state, &mut FxHashSet::default(), &mut markup);
            }
        }
        if is_shell && !has_article && markup.len() == before && is_new(&metadata.description) {
            add_element("p", &metadata.description, &mut markup);
        }
        (is_shell || markup.len() > self.worthwhile_length(shown)).then_some(markup)
    }

    /// How long embedded text must be to count as the content, beside what the page shows.
    pub fn worthwhile_length(&self, shown: usize) -> usize {
        shown * if self.has_scripts { 2 } else { 5 } + 200
    }
}

/// Writes a JSON-LD object's prose. serde_json bounds the depth.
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
            add_element(tag, text, out);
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

fn is_loading_notice(text: &str) -> bool {
    text.len() < 40 && text.to_ascii_lowercase().contains("loading")
}

/// Writes the strings in a framework's state that read as running text.
fn add_passages<'a>(state: &'a Value, seen: &mut FxHashSet<&'a str>, out: &mut String) {
    match state {
        Value::String(text) => {
            let is_prose = text.len() >= 160
                && text.matches(' ').count() * 12 > text.len()
                && !text.starts_with(['{', '[']);
            if is_prose && seen.insert(text) {
                add_element("div", text, out);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| add_passages(item, seen, out)),
        Value::Object(fields) => fields
            .values()
            .for_each(|field| add_passages(field, seen, out)),
        _ => {}
    }
}

/// The text may be HTML or plain.
fn add_element(tag: &str, text: &str, out: &mut String) {
    let plain = (!text.contains("</") && !text.contains("<br"))
        .then(|| text.replace('<', "&lt;").replace('\n', "<br>"));
    out.extend([
        "<",
        tag,
        ">",
        plain.as_deref().unwrap_or(text),
        "</",
        tag,
        ">",
    ]);
}
