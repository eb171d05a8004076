//! What stands apart from the flow of the text: slides, shapes, notes and embedded objects.

use super::{Context, Writer};
use crate::office::fault::Fault;
use crate::office::look::Look;
use crate::office::notes::{self, NoteKind};
use crate::office::odf::chart;
use crate::office::package::resolve;
use crate::office::xml::{self, Element};
use crate::office::{math, slides};

impl<'a> Writer<'a, '_, '_> {
    pub(super) fn shape(
        &mut self,
        shape: &'a Element<'a>,
        context: Context<'a>,
    ) -> Result<(), Fault> {
        let is_title = context
            .title
            .is_some_and(|title| std::ptr::eq(title, shape));
        let is_inline = shape.name() == "frame" && shape.child("text-box").is_none();
        if is_title || shape.is("class", "page-number") {
            return Ok(());
        } else if context.in_text && !is_inline && !context.look.hidden {
            self.floats.push(shape);
            return Ok(());
        }
        self.contents(shape, context.apart())?;
        if !context.in_text {
            self.out.close_lists(0);
        }
        Ok(())
    }

    pub(super) fn write_floats(&mut self) -> Result<(), Fault> {
        for float in std::mem::take(&mut self.floats) {
            self.contents(float, Context::default())?;
        }
        Ok(())
    }

    pub(super) fn note(&mut self, note: &'a Element<'a>, context: Context<'a>) {
        let author = note.child("creator").map(Element::text).unwrap_or_default();
        if !context.in_text {
            let lines: Vec<_> = note.all("p").map(Element::text).collect();
            return slides::write_comment(&author, &lines.join(" "), &mut self.out);
        }
        let label = self.labels.next(match note.name() {
            "annotation" => NoteKind::Comment,
            _ if note.is("note-class", "endnote") => NoteKind::Endnote,
            _ => NoteKind::Footnote,
        });
        self.out.plain(&label);
        self.notes.push((
            notes::lead(&label, &author),
            note.child("note-body").unwrap_or(note),
        ));
    }

    pub(super) fn slide(&mut self, page: &'a Element<'a>) -> Result<(), Fault> {
        let title = page.all("frame").find(|frame| frame.is("class", "title"));
        let body = std::mem::take(&mut self.out);
        if let Some(lines) = title.and_then(|title| title.child("text-box")) {
            let separator = Some(" ");
            self.contents(
                lines,
                Context {
                    separator,
                    ..Context::default()
                },
            )?;
        }
        let heading = std::mem::replace(&mut self.out, body);
        self.slides += 1;
        let is_hidden = self
            .styles
            .is_skipped(&page.attribute("style-name").unwrap_or_default());
        slides::write_heading(heading, self.slides, is_hidden, &mut self.out);
        self.contents(
            page,
            Context {
                title,
                ..Context::default()
            },
        )
    }

    /// A formula or a chart, which is a part of its own unless it is inline.
    pub(super) fn object(&mut self, object: &Element<'_>) -> Result<(), Fault> {
        let folder = object.attribute("href").unwrap_or_default();
        let part = resolve("", &format!("{}/content.xml", folder.trim_end_matches('/')));
        let text = self
            .package
            .take_text(&part.filter(|_| !folder.is_empty()).unwrap_or_default())?;
        let content = xml::parse(&text)?;
        let formula = (content.name() == "math").then_some(&content);
        let chart = content
            .child("body")
            .and_then(|body| body.child("chart")?.child("chart"));
        match (formula.or(object.find("math")), chart) {
            (Some(formula), _) => math::write_mathml(formula, &mut self.out),
            (_, Some(chart)) => {
                let on_sheet = object
                    .attribute("notify-on-update-of-ranges")
                    .is_some_and(|ranges| !ranges.is_empty())
                    && self.is_sheet;
                chart::write(&content, chart, on_sheet, &mut self.out);
            }
            _ => self.out.unread_object(Look::default()),
        }
        Ok(())
    }
}
