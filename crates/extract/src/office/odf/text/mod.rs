//! The body of an OpenDocument file: paragraphs, lists, tables, slides and what is embedded.

mod blocks;
mod shapes;

use rustc_hash::FxHashMap;

use super::controls;
use super::lists::{Lists, Place};
use super::styles::Styles;
use crate::office::fault::Fault;
use crate::office::label::Label;
use crate::office::look::Look;
use crate::office::markup::Markup;
use crate::office::notes::NoteLabels;
use crate::office::package::Package;
use crate::office::slides;
use crate::office::xml::{Element, Node};

/// The most that one repeat count may add.
const MAX_REPEAT: usize = 64;

#[derive(Clone, Copy, Default)]
pub(in crate::office) struct Context<'a> {
    look: Look,
    /// Text between elements is content only inside a paragraph.
    in_text: bool,
    /// Paragraphs are lines of code, or parts of a title.
    separator: Option<&'static str>,
    list: Option<Place<'a>>,
    /// The frame that is a slide's heading already.
    title: Option<&'a Element<'a>>,
}

impl Context<'_> {
    /// For the inside of a table or a shape.
    fn apart(self) -> Self {
        Self {
            look: self.look.plain(),
            in_text: false,
            list: None,
            ..self
        }
    }
}

pub(in crate::office) struct Writer<'a, 'p, 'z> {
    out: Markup,
    styles: &'a Styles,
    package: &'p mut Package<'z>,
    lists: Lists<'a>,
    /// The label of the list item whose first paragraph is next.
    label: Option<Label>,
    /// What hangs from the open paragraph, and follows it.
    floats: Vec<&'a Element<'a>>,
    labels: NoteLabels,
    /// Footnotes and comments, which follow the body, and what leads each.
    notes: Vec<(String, &'a Element<'a>)>,
    controls: FxHashMap<String, String>,
    slides: usize,
    pub is_sheet: bool,
}

impl<'a, 'p, 'z> Writer<'a, 'p, 'z> {
    pub fn new(styles: &'a Styles, package: &'p mut Package<'z>) -> Self {
        Self {
            out: Markup::default(),
            styles,
            package,
            lists: Lists::default(),
            label: None,
            floats: Vec::new(),
            labels: NoteLabels::default(),
            notes: Vec::new(),
            controls: FxHashMap::default(),
            slides: 0,
            is_sheet: false,
        }
    }

    pub fn finish(mut self) -> Result<Markup, Fault> {
        self.write_floats()?;
        let mut written = 0;
        while let Some((lead, note)) = self.notes.get(written).cloned() {
            written += 1;
            self.out.lead = lead;
            self.contents(note, Context::default())?;
        }
        Ok(self.out)
    }

    pub fn contents(&mut self, parent: &'a Element<'a>, context: Context<'a>) -> Result<(), Fault> {
        let mut in_code = false;
        for node in &parent.children {
            let element = match node {
                Node::Element(element) => element,
                Node::Text(text) if context.in_text => {
                    self.out.text(text, context.look);
                    continue;
                }
                Node::Text(_) => continue,
            };
            let style = element.attribute("style-name").unwrap_or_default();
            let mut look = self.styles.look(&style, context.look);
            look.hidden |= element.is("display", "none") || element.flag("is-hidden") == Some(true);
            let is_code = look.code && element.name() == "p" && context.separator.is_none();
            if is_code != in_code {
                self.out.close_lists(0);
                self.out.raw(if is_code { "<pre>" } else { "</pre>" });
                in_code = is_code;
            }
            let separator = context.separator.or(is_code.then_some("\n"));
            self.element(
                element,
                Context {
                    look,
                    separator,
                    ..context
                },
            )?;
        }
        if in_code {
            self.out.raw("</pre>");
        }
        Ok(())
    }

    pub fn element(&mut self, element: &'a Element<'a>, context: Context<'a>) -> Result<(), Fault> {
        let attribute = |name| element.attribute(name).unwrap_or_default();
        let look = context.look;
        match element.name() {
            "p" | "h" => self.paragraph(element, context)?,
            "s" => self.out.text(
                &" ".repeat(element.number("c").unwrap_or(1).min(MAX_REPEAT)),
                look,
            ),
            "tab" => self.out.text("\t", look),
            "line-break" => self.out.raw(context.separator.unwrap_or("<br>")),
            "a" => {
                self.out.open_link(&attribute("href"));
                self.contents(element, context)?;
                self.out.close_link();
            }
            "ruby-text" => self.out.text(&format!("({})", element.text()), look),
            "note" | "annotation" if !look.hidden => self.note(element, context),
            "title" | "desc" if !context.in_text && !look.hidden => {
                self.out.picture(&element.text())
            }
            "forms" => controls::read(element, &mut self.controls),
            "control" => {
                let shown = self.controls.remove(&*attribute("control"));
                self.out
                    .text(&format!(" {} ", shown.unwrap_or_default()), look);
            }
            "fieldmark" => self
                .out
                .text(&controls::field_mark(element).unwrap_or_default(), look),
            "list" => self.list(element, context)?,
            "list-item" => self.item(element, context)?,
            "page" => self.slide(element)?,
            "notes" if !element.text().trim().is_empty() => {
                self.out.line(slides::NOTES_LEAD);
                self.contents(element, context)?;
            }
            "frame" | "custom-shape" | "g" => self.shape(element, context)?,
            "object" if !look.hidden => self.object(element)?,
            "object-ole" => self.out.unread_object(look),
            "table" => self.table(element, context)?,
            "table-row" => {
                self.out.raw("<tr>");
                self.contents(element, context)?;
            }
            "table-cell" => self.cell(element, context)?,
            // A `number` is a stored copy of a label.
            "tracked-changes" | "covered-table-cell" | "binary-data" | "number" | "object" => {}
            name if name.ends_with("-source") || name.ends_with("-decls") => {}
            _ => self.contents(element, context)?,
        }
        Ok(())
    }
}
