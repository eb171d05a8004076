//! Reads JSON-LD, as pages really write it.

use serde_json::Value;

use super::{Metadata, decoded};

/// The objects at the top level of a script, or in a graph.
pub(super) fn things(json: &str) -> Vec<Value> {
    // Pages leave raw line breaks in strings, and comments or semicolons around the value.
    let json = json.find(['{', '[']).map_or("", |start| &json[start..]);
    let json = json.strip_prefix("[CDATA[").map_or(json, |rest| {
        rest.trim_start_matches(|c| c != '{' && c != '[')
    });
    let first = |json: &str| {
        serde_json::Deserializer::from_str(json)
            .into_iter::<Value>()
            .next()?
            .ok()
    };
    let mut pending =
        Vec::from_iter(first(json).or_else(|| first(&json.replace(['\n', '\r', '\t'], " "))));
    let mut things = Vec::new();
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items.into_iter().rev()),
            Value::Object(mut thing) => {
                pending.extend(thing.remove("@graph"));
                things.push(Value::Object(thing));
            }
            _ => {}
        }
    }
    things
}

/// An object's first type.
pub(in crate::html) fn type_of(thing: &Value) -> &str {
    let kind = &thing["@type"];
    kind.as_str().or(kind[0].as_str()).unwrap_or_default()
}

/// A string, or the first of several, as one line.
pub(super) fn text(value: &Value) -> Option<String> {
    Some(decoded(value.as_str().or(value[0].as_str())?)).filter(|text| !text.is_empty())
}

impl Metadata {
    /// The objects that stand for the page itself: works first, and then web pages.
    pub(super) fn own_things(&self) -> impl Iterator<Item = &Value> {
        const WORKS: [&str; 9] = [
            "Article", "Posting", "Report", "Recipe", "Question", "HowTo", "Review", "Blog",
            "Episode",
        ];
        let all = || {
            self.things
                .iter()
                .flat_map(|thing| [thing, &thing["mainEntity"]])
        };
        let is_work = |thing: &&Value| WORKS.iter().any(|work| type_of(thing).contains(work));
        // Many works are a list of other pages, or a product's reviews.
        let is_list = all().filter(is_work).count() > 4 || self.declares(&["Product"]);
        let is_own = move |thing: &&Value| !is_list || thing.get("mainEntityOfPage").is_some();
        let pages = all().filter(|thing| type_of(thing).ends_with("Page"));
        all()
            .filter(is_work)
            .filter(is_own)
            .take(4)
            .chain(pages.take(4))
    }
}
