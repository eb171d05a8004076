//! A DOCX file's formatting, as far as it carries meaning.

use rustc_hash::FxHashMap;

use super::markup::{self, Look};
use super::xml::Element;

/// Styles can be based on each other in a circle.
const MAX_ANCESTORS: usize = 16;

/// What a style, or direct formatting, says about a paragraph or run.
#[derive(Clone, Copy, Default)]
pub(super) struct Format {
    pub look: Look,
    pub heading: Option<usize>,
    /// The numbering's id, and the level in it.
    pub list: Option<(usize, usize)>,
    /// Styles like "List Bullet 2" nest by indenting a list of their own.
    pub indent: usize,
    pub white: bool,
    pub shaded: bool,
}

impl Format {
    /// Applies a `pPr` or `rPr` element.
    pub fn with(mut self, properties: Option<&Element<'_>>) -> Self {
        for property in properties.into_iter().flat_map(Element::elements) {
            let value = property.attribute("val");
            let on = !matches!(value.as_deref(), Some("0" | "false" | "off" | "none"));
            match property.name() {
                "b" => self.look.bold = on,
                "i" => self.look.italic = on,
                "strike" | "dstrike" => self.look.struck = on,
                "vanish" => self.look.hidden = on,
                // In half points.
                "sz" => self.look.hidden |= matches!(property.number("val"), Some(1..=2)),
                "vertAlign" => self.look.raised = property.is("val", "superscript"),
                "color" => self.white = value.is_some_and(|rgb| rgb.eq_ignore_ascii_case("ffffff")),
                "shd" | "highlight" => self.shaded = true,
                "outlineLvl" => {
                    self.heading = property
                        .number("val")
                        .filter(|&level| level < 9)
                        .map(|level| level + 1)
                }
                "numPr" => {
                    let number = |name| property.child(name)?.number("val");
                    let (id, level) = self.list.unwrap_or_default();
                    self.list = Some((
                        number("numId").unwrap_or(id),
                        number("ilvl").unwrap_or(level),
                    ));
                }
                _ => {}
            }
        }
        self
    }
}

pub(super) struct Styles<'a>(FxHashMap<String, &'a Element<'a>>);

impl<'a> Styles<'a> {
    pub fn new(root: &'a Element<'a>) -> Self {
        let by_id =
            |style: &'a Element<'a>| Some((style.attribute("styleId")?.into_owned(), style));
        Self(root.all("style").filter_map(by_id).collect())
    }

    /// Applies the style that `properties` name, and then `properties` themselves.
    pub fn apply(&self, mut format: Format, properties: Option<&Element<'_>>) -> Format {
        if let Some(id) = properties.and_then(|p| p.value("pStyle").or_else(|| p.value("rStyle"))) {
            format = self.inherit(format, &id, MAX_ANCESTORS);
        }
        format.with(properties)
    }

    fn inherit(&self, mut format: Format, id: &str, ancestors: usize) -> Format {
        let style = self.0.get(id);
        if let Some(style) = style {
            if let (Some(parent), 1..) = (style.value("basedOn"), ancestors) {
                format = self.inherit(format, &parent, ancestors - 1);
            }
            format = format.with(style.child("pPr")).with(style.child("rPr"));
        }
        // Built-in styles have English names in every language, and local ids.
        let name = style
            .and_then(|style| style.value("name"))
            .unwrap_or(id.into())
            .to_ascii_lowercase();
        let level = name
            .strip_prefix("heading")
            .and_then(|level| level.trim().parse().ok());
        format.heading = level.or((name == "title").then_some(1)).or(format.heading);
        let nested = ["list bullet ", "list number "]
            .iter()
            .find_map(|list| name.strip_prefix(list)?.parse::<usize>().ok());
        format.indent = nested.map_or(format.indent, |level| level.saturating_sub(1));
        format.look.code |= markup::names_code(&name);
        format
    }
}
