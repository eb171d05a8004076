//! A DOCX file's formatting, as far as it carries meaning.

use rustc_hash::FxHashMap;

use crate::office::look::{self, Look, Script};
use crate::office::xml::Element;
use crate::symbols::SymbolFont;

/// Styles can be based on each other in a circle.
const MAX_ANCESTORS: usize = 16;
/// Far more than there are kinds of property.
const MAX_PROPERTIES: usize = 64;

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

/// One change to a format. A style is read into these once, however often it is used.
#[derive(Clone, Copy)]
enum Property {
    Bold(bool),
    Italic(bool),
    Struck(bool),
    Hidden(bool),
    Script(Script),
    Shift(i32),
    Font(Option<SymbolFont>),
    Code,
    White(bool),
    Shaded,
    Heading(Option<usize>),
    List(Option<usize>, Option<usize>),
    Indent(usize),
}

/// Reads a `pPr` or `rPr` element.
fn properties<'a>(group: Option<&'a Element<'a>>) -> impl Iterator<Item = Property> {
    let is_struck = move || {
        let lines = ["strike", "dstrike"].map(|name| group?.child(name));
        lines.into_iter().flatten().any(Element::is_on)
    };
    let elements = group.into_iter().flat_map(Element::elements);
    elements.take(MAX_PROPERTIES).filter_map(move |property| {
        let value = || property.attribute("val");
        Some(match property.name() {
            "b" => Property::Bold(property.is_on()),
            "i" => Property::Italic(property.is_on()),
            "strike" | "dstrike" => Property::Struck(is_struck()),
            "vanish" => Property::Hidden(property.is_on()),
            // In half points.
            "sz" if matches!(property.number("val"), Some(1..=2)) => Property::Hidden(true),
            "vertAlign" => Property::Script(Script::named(&value()?)),
            "position" => Property::Shift(match value()?.strip_suffix("pt") {
                Some(points) => (points.parse::<f32>().ok()? * 2.0) as i32,
                None => value()?.parse().ok()?,
            }),
            "rFonts" => {
                let mut names = ["asciiTheme", "ascii", "hAnsi"].into_iter();
                Property::Font(SymbolFont::named(
                    &names.find_map(|name| property.attribute(name))?,
                ))
            }
            "color" => Property::White(value()?.eq_ignore_ascii_case("ffffff")),
            "shd" | "highlight" => Property::Shaded,
            "outlineLvl" => {
                let level = property.number("val").filter(|&level| level < 9);
                Property::Heading(level.map(|level| level + 1))
            }
            "numPr" => Property::List(
                property.number_value("numId"),
                property.number_value("ilvl"),
            ),
            _ => return None,
        })
    })
}

impl Format {
    fn with(mut self, property: Property) -> Self {
        match property {
            Property::Bold(on) => self.look.bold = on,
            Property::Italic(on) => self.look.italic = on,
            Property::Struck(on) => self.look.struck = on,
            Property::Hidden(on) => self.look.hidden = on,
            Property::Script(script) => self.look.script = script,
            Property::Shift(half_points) => self.look.script = self.look.script.moved(half_points),
            Property::Font(font) => self.look.font = font,
            Property::Code => self.look.code = true,
            Property::White(on) => self.white = on,
            Property::Shaded => self.shaded = true,
            Property::Heading(level) => self.heading = level,
            Property::List(id, level) => {
                let before = self.list.unwrap_or_default();
                self.list = Some((id.unwrap_or(before.0), level.unwrap_or(before.1)));
            }
            Property::Indent(indent) => self.indent = indent,
        }
        self
    }
}

/// What a style's name says, or its id where the file doesn't define it.
fn named_properties(name: &str) -> impl Iterator<Item = Property> + use<> {
    let lower = name.to_ascii_lowercase();
    let lists = ["list bullet ", "list number "];
    let nested = lists
        .iter()
        .find_map(|list| lower.strip_prefix(list)?.parse::<usize>().ok());
    let properties = [
        look::names_heading(name).map(|level| Property::Heading(Some(level))),
        nested.map(|level| Property::Indent(level.saturating_sub(1))),
        look::names_code(name).then_some(Property::Code),
    ];
    properties.into_iter().flatten()
}

struct Style {
    parent: Option<String>,
    properties: Vec<Property>,
}

pub(super) struct Styles(FxHashMap<String, Style>);

impl Styles {
    pub fn new(root: &Element<'_>) -> Self {
        let read = |style: &Element<'_>| {
            let id = style.attribute("styleId")?;
            let own = properties(style.child("pPr")).chain(properties(style.child("rPr")));
            let named = named_properties(&style.value("name").unwrap_or(id.clone()));
            let parent = style.value("basedOn").filter(|parent| parent.len() < 256);
            let style = Style {
                parent: parent.map(String::from),
                properties: own.chain(named).collect(),
            };
            Some((id.into_owned(), style))
        };
        Self(root.all("style").filter_map(read).collect())
    }

    /// Applies the style that a `pPr` or `rPr` element names, and then the element itself.
    pub fn apply(&self, mut format: Format, group: Option<&Element<'_>>) -> Format {
        if let Some(id) =
            group.and_then(|group| group.value("pStyle").or_else(|| group.value("rStyle")))
        {
            format = self.inherit(format, &id, MAX_ANCESTORS);
        }
        properties(group).fold(format, Format::with)
    }

    fn inherit(&self, mut format: Format, id: &str, ancestors: usize) -> Format {
        let Some(style) = self.0.get(id) else {
            return named_properties(id).fold(format, Format::with);
        };
        if let (Some(parent), 1..) = (&style.parent, ancestors) {
            format = self.inherit(format, parent, ancestors - 1);
        }
        style.properties.iter().copied().fold(format, Format::with)
    }
}
