//! OpenDocument text and slides to HTML.

use rustc_hash::FxHashMap;

use super::Fault;
use super::markup::{self, Look, Markup, heading_tag};
use super::package::Package;
use super::xml::{self, Element, Node};

/// Styles can be based on each other in a circle.
const MAX_ANCESTORS: usize = 16;
/// The most that one repeat count may add.
const MAX_REPEAT: usize = 64;

pub(super) fn to_html(package: &mut Package<'_>) -> Result<String, Fault> {
    let (shared, content) = (
        package.optional_text("styles.xml")?,
        package.text("content.xml")?,
    );
    let (shared, content) = (xml::parse(&shared)?, xml::parse(&content)?);
    let styles = shared
        .all("styles")
        .chain(content.all("automatic-styles"))
        .flat_map(Element::elements);
    let mut writer = Writer {
        out: Markup::default(),
        styles: styles
            .filter_map(|style| Some((style.attribute("name")?.into_owned(), style)))
            .collect(),
        notes: Vec::new(),
    };
    writer.contents(
        content.child("body").ok_or(Fault::Damaged)?,
        Context::default(),
    );
    let mut written = 0;
    while let Some(&note) = writer.notes.get(written) {
        written += 1;
        writer.out.raw(&format!("<p>[^{written}] "));
        for paragraph in note
            .elements()
            .filter(|part| matches!(part.name(), "p" | "h" | "list"))
        {
            writer.contents(
                paragraph,
                Context {
                    in_text: true,
                    ..Context::default()
                },
            );
            writer.out.raw(" ");
        }
        writer.out.close("p");
    }
    Ok(writer.out.finish())
}

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    look: Look,
    /// Text between elements is content only inside a paragraph.
    in_text: bool,
    preformatted: bool,
    list_style: Option<&'a Element<'a>>,
    list_depth: usize,
}

struct Writer<'a> {
    out: Markup,
    styles: FxHashMap<String, &'a Element<'a>>,
    /// Footnotes and comments, which follow the body.
    notes: Vec<&'a Element<'a>>,
}

impl<'a> Writer<'a> {
    fn contents(&mut self, parent: &'a Element<'a>, context: Context<'a>) {
        let mut in_code = false;
        for node in &parent.children {
            match node {
                Node::Text(text) if context.in_text => self.out.text(text, context.look),
                Node::Text(_) => {}
                Node::Element(element) => {
                    let look = self.look(element, context.look);
                    let is_code = look.code && element.name() == "p";
                    if is_code != in_code {
                        self.out.raw(if is_code { "<pre>" } else { "</pre>" });
                        in_code = is_code;
                    }
                    self.element(
                        element,
                        Context {
                            look,
                            preformatted: context.preformatted || is_code,
                            ..context
                        },
                    );
                }
            }
        }
        if in_code {
            self.out.close("pre");
        }
    }

    fn element(&mut self, element: &'a Element<'a>, mut context: Context<'a>) {
        let attribute = |name| element.attribute(name).unwrap_or_default();
        let tag = match element.name() {
            "p" | "h" => return self.paragraph(element, context),
            "s" => {
                return self.out.text(
                    &" ".repeat(element.number("c").unwrap_or(1).min(MAX_REPEAT)),
                    context.look,
                );
            }
            "tab" => return self.out.text("\t", context.look),
            "line-break" => return self.out.raw("<br>"),
            "note" | "annotation" if !context.look.hidden => {
                self.notes
                    .push(element.child("note-body").unwrap_or(element));
                return self.out.raw(&format!("[^{}]", self.notes.len()));
            }
            "title" | "desc" if !context.look.hidden && element.children.len() == 1 => {
                return self.out.picture(&element.text());
            }
            "tracked-changes"
            | "covered-table-cell"
            | "binary-data"
            | "forms"
            | "index-title-template" => return,
            "table-cell" => {
                for _ in 0..element
                    .number("number-columns-repeated")
                    .unwrap_or(1)
                    .min(MAX_REPEAT)
                {
                    self.out.open_cell(
                        element.number("number-columns-spanned"),
                        element.number("number-rows-spanned"),
                    );
                    self.contents(element, context);
                    // Nested tables would multiply.
                    if element.find("table-cell").is_some() || element.text().len() > MAX_REPEAT {
                        break;
                    }
                }
                return;
            }
            "a" => {
                self.out.open("a", &[("href", &attribute("href"))]);
                self.contents(element, context);
                return self.out.close("a");
            }
            "frame" if element.is("class", "title") => {
                self.out.raw("<h2>");
                for line in element.all("text-box").flat_map(Element::elements) {
                    self.contents(
                        line,
                        Context {
                            in_text: true,
                            ..context
                        },
                    );
                    self.out.raw(" ");
                }
                return self.out.close("h2");
            }
            "frame" if element.is("class", "page-number") => return,
            "list" => {
                context.list_style = self
                    .styles
                    .get(&*attribute("style-name"))
                    .copied()
                    .or(context.list_style);
                context.list_depth += 1;
                let levels = context
                    .list_style
                    .into_iter()
                    .flat_map(|style| style.all("list-level-style-number"));
                let numbered = levels
                    .take(MAX_ANCESTORS)
                    .any(|level| level.number("level") == Some(context.list_depth));
                // Numbered headings are wrapped in lists.
                match element.elements().next().and_then(|item| item.child("h")) {
                    Some(_) => {
                        return element
                            .elements()
                            .for_each(|item| self.contents(item, context));
                    }
                    None if numbered => "ol",
                    None => "ul",
                }
            }
            "list-item" | "list-header" => "li",
            "table" => "table",
            "table-row" => "tr",
            _ => return self.contents(element, context),
        };
        self.out.open(tag, &[]);
        self.contents(
            element,
            Context {
                in_text: false,
                ..context
            },
        );
        self.out.close(tag);
    }

    fn paragraph(&mut self, paragraph: &'a Element<'a>, context: Context<'a>) {
        // A whole paragraph's style is not emphasis.
        let look = Look {
            hidden: context.look.hidden,
            ..Look::default()
        };
        let inside = Context {
            look,
            in_text: true,
            ..context
        };
        if context.preformatted {
            self.contents(paragraph, inside);
            return self.out.raw("\n");
        }
        let tag = match paragraph.name() {
            "h" => heading_tag(paragraph.number("outline-level").unwrap_or(1)),
            _ if self
                .lineage(paragraph)
                .iter()
                .any(|(name, _)| name == "Title") =>
            {
                "h1"
            }
            _ => "p",
        };
        self.out.open(tag, &[]);
        self.contents(paragraph, inside);
        self.out.close(tag);
    }

    /// An element's style, then the style that it is based on, and so on.
    fn lineage(&self, element: &Element<'_>) -> Vec<(String, Option<&'a Element<'a>>)> {
        let named = |name: &str| (name.to_owned(), self.styles.get(name).copied());
        let own = element.attribute("style-name").map(|name| named(&name));
        let styles = std::iter::successors(own, |(_, style)| {
            Some(named(&(*style)?.attribute("parent-style-name")?))
        });
        styles.take(MAX_ANCESTORS).collect()
    }

    fn look(&self, element: &Element<'_>, mut look: Look) -> Look {
        look.hidden |= element.is("display", "none");
        for (name, style) in self.lineage(element).into_iter().rev() {
            look.code |= markup::names_code(&name);
            let Some(text) = style.and_then(|style| style.child("text-properties")) else {
                continue;
            };
            let set = |flag: &mut bool, name, off: &str| {
                *flag = text.attribute(name).map_or(*flag, |value| value != off);
            };
            set(&mut look.bold, "font-weight", "normal");
            set(&mut look.italic, "font-style", "normal");
            set(&mut look.struck, "text-line-through-style", "none");
            look.raised |= text
                .attribute("text-position")
                .is_some_and(|at| at.starts_with("super"));
            look.hidden |= text.is("display", "none");
        }
        look
    }
}
