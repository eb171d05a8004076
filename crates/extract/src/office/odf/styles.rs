//! OpenDocument's styles, as far as they carry meaning.

use rustc_hash::FxHashMap;

use crate::office::label::Numerals;
use crate::office::look::{self, Look, Script};
use crate::office::numbering::{Level, Levels};
use crate::office::xml::Element;
use crate::symbols::SymbolFont;

/// Styles can be based on each other in a circle.
const MAX_ANCESTORS: usize = 16;
const MAX_NAME: usize = 256;

/// What a style changes. The rest comes from its parent.
#[derive(Default)]
struct Style {
    parent: Option<String>,
    bold: Option<bool>,
    italic: Option<bool>,
    struck: Option<bool>,
    script: Option<Script>,
    font: Option<Option<SymbolFont>>,
    hidden: Option<bool>,
    /// Of a slide or a sheet, which an editor still lists.
    is_skipped: bool,
    data_style: Option<String>,
    is_unnumbered: bool,
    is_code: bool,
}

#[derive(Default)]
pub(in crate::office) struct Styles {
    styles: FxHashMap<String, Style>,
    lists: FxHashMap<String, Box<Levels>>,
    /// The numbering of headings.
    pub(super) outline: Levels,
}

impl Styles {
    /// Reads a group such as `automatic-styles`.
    pub fn add(&mut self, group: &Element<'_>) {
        for element in group.elements() {
            let name = element.attribute("name").unwrap_or_default().into_owned();
            match element.name() {
                "style" => drop(self.styles.insert(name, style(element))),
                "list-style" => drop(self.lists.insert(name, Box::new(levels(element)))),
                "outline-style" => self.outline = levels(element),
                _ => {}
            }
        }
    }

    /// A style's name, then that of the style that it is based on, and so on.
    fn lineage<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a str, Option<&'a Style>)> {
        let named = |name: &'a str| (name, self.styles.get(name));
        let own = (!name.is_empty()).then(|| named(name));
        let all = std::iter::successors(own, move |(_, style)| {
            Some(named((*style)?.parent.as_ref()?))
        });
        all.take(MAX_ANCESTORS)
    }

    fn inherited<'a, T>(
        &'a self,
        name: &'a str,
        get: impl Fn(&'a Style) -> Option<T>,
    ) -> Option<T> {
        self.lineage(name).find_map(|(_, style)| get(style?))
    }

    pub fn look(&self, name: &str, mut look: Look) -> Look {
        let lineage: Vec<_> = self.lineage(name).collect();
        for (name, style) in lineage.into_iter().rev() {
            let Some(style) = style else {
                look.code |= look::names_code(name);
                continue;
            };
            look.code |= style.is_code;
            look.bold = style.bold.unwrap_or(look.bold);
            look.italic = style.italic.unwrap_or(look.italic);
            look.struck = style.struck.unwrap_or(look.struck);
            look.script = style.script.unwrap_or(look.script);
            look.font = style.font.unwrap_or(look.font);
            look.hidden |= style.hidden == Some(true);
        }
        look
    }

    pub(super) fn is_title(&self, name: &str) -> bool {
        self.lineage(name).any(|(name, _)| name == "Title")
    }

    /// Whether a heading in this style opts out of the outline's numbers.
    pub(super) fn is_unnumbered(&self, name: &str) -> bool {
        self.lineage(name)
            .any(|(_, style)| style.is_some_and(|style| style.is_unnumbered))
    }

    /// Whether a slide or a sheet in this style is hidden.
    pub fn is_skipped(&self, name: &str) -> bool {
        self.styles.get(name).is_some_and(|style| style.is_skipped)
    }

    pub fn data_style<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.inherited(name, |style| style.data_style.as_deref())
    }

    pub(super) fn list(&self, name: &str) -> Option<(&str, &Levels)> {
        let (name, levels) = self.lists.get_key_value(name)?;
        Some((name, levels))
    }
}

fn style(element: &Element<'_>) -> Style {
    let name = |attribute| {
        element
            .attribute(attribute)
            .filter(|name| name.len() <= MAX_NAME)
            .map(String::from)
    };
    let text = element.child("text-properties");
    let property = |name| text?.attribute(name);
    let differs = |name, off: &str| property(name).map(|value| value != off);
    let script = property("text-position").map(|position| {
        let shift = position.split([' ', '%']).next().unwrap_or_default();
        shift.parse().map_or(Script::named(shift), |percent: f32| {
            Script::shifted(percent as i32)
        })
    });
    // A second use of a font gets a number after its name.
    let font = property("font-family")
        .or(property("font-name"))
        .map(|name| {
            let is_numbered = |base: &&str| !base.ends_with(' ') || name.ends_with('1');
            let base = name
                .strip_suffix(|c: char| c.is_ascii_digit())
                .filter(is_numbered);
            SymbolFont::named(base.unwrap_or(&name))
        });
    let is = |group, name, value| {
        element
            .child(group)
            .is_some_and(|group| group.is(name, value))
    };
    Style {
        parent: name("parent-style-name"),
        bold: differs("font-weight", "normal"),
        italic: differs("font-style", "normal"),
        struck: differs("text-line-through-style", "none")
            .or(differs("text-line-through-type", "none")),
        script,
        font,
        hidden: property("display").map(|display| display == "none"),
        is_skipped: is("drawing-page-properties", "visibility", "hidden")
            || is("table-properties", "display", "false"),
        data_style: name("data-style-name"),
        is_code: name("name").is_some_and(|name| look::names_code(&name)),
        is_unnumbered: element.is("list-style-name", ""),
    }
}

fn levels(style: &Element<'_>) -> Levels {
    let mut levels = Levels::default();
    for rule in style.elements() {
        let depth = rule.number("level").unwrap_or(1).max(1);
        let is_numbered = matches!(
            rule.name(),
            "list-level-style-number" | "outline-level-style"
        );
        let Some(slot) = levels.get_mut(depth - 1).filter(|_| is_numbered) else {
            continue;
        };
        let attribute = |name| rule.attribute(name);
        let numerals =
            attribute("num-format").map_or(Numerals::Decimal, |name| Numerals::named(&name));
        let shown = rule.number("display-levels").unwrap_or(1).clamp(1, depth);
        let numbers: Vec<_> = (depth + 1 - shown..=depth)
            .map(|level| format!("%{level}"))
            .collect();
        // A bare number would run into the text after it.
        let is_bare =
            attribute("num-format").is_none() || (shown == 1 && rule.name().starts_with("list"));
        let suffix = attribute("num-suffix").unwrap_or(if is_bare { "." } else { "" }.into());
        let prefix = attribute("num-prefix").unwrap_or_default();
        let pattern = match (numerals, attribute("num-list-format")) {
            (Numerals::None, _) => prefix.into_owned(),
            // LibreOffice's own pattern, such as `%1%-%3%`.
            (_, Some(pattern)) if pattern.contains('%') => {
                let pieces = pattern.split('%').enumerate();
                pieces
                    .flat_map(|(index, piece)| [["", "%"][index % 2], piece])
                    .collect()
            }
            _ => [&*prefix, &numbers.join("."), &suffix].concat(),
        };
        *slot = Some(Level::new(
            numerals,
            &pattern,
            rule.number("start-value").unwrap_or(1),
        ));
    }
    levels
}
