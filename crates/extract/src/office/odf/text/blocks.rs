//! Paragraphs, lists and tables.

use super::{Context, MAX_REPEAT, Writer};
use crate::office::fault::Fault;
use crate::office::markup::Paragraph;
use crate::office::xml::Element;

impl<'a> Writer<'a, '_, '_> {
    pub(super) fn paragraph(
        &mut self,
        paragraph: &'a Element<'a>,
        context: Context<'a>,
    ) -> Result<(), Fault> {
        let inside = Context {
            look: context.look.of_paragraph(),
            in_text: true,
            ..context
        };
        if let Some(separator) = context.separator {
            self.contents(paragraph, inside)?;
            self.out.raw(separator);
            return Ok(());
        }
        let is_title = || {
            self.styles
                .is_title(&paragraph.attribute("style-name").unwrap_or_default())
        };
        let heading = match paragraph.name() {
            "h" => Some(paragraph.number("outline-level").unwrap_or(1).max(1)),
            _ => is_title().then_some(1),
        };
        let label = match heading.filter(|_| context.list.is_none() && paragraph.name() == "h") {
            Some(level) => self.lists.next_heading(paragraph, level - 1, self.styles),
            None => self.label.take(),
        };
        let depth = context
            .list
            .map_or(0, |list| list.depth + usize::from(label.is_none()));
        let label = label.filter(|_| !context.look.hidden);
        self.out.open_paragraph(&Paragraph {
            heading,
            label,
            depth,
        });
        self.contents(paragraph, inside)?;
        self.out.close_paragraph();
        self.write_floats()
    }

    pub(super) fn list(
        &mut self,
        list: &'a Element<'a>,
        mut context: Context<'a>,
    ) -> Result<(), Fault> {
        context.list = Some(self.lists.open(list, context.list, self.styles));
        context.in_text = false;
        self.contents(list, context)
    }

    pub(super) fn item(
        &mut self,
        item: &'a Element<'a>,
        context: Context<'a>,
    ) -> Result<(), Fault> {
        // An item that only leads to a deeper list shows no label, and is not counted.
        let first = item
            .elements()
            .find(|first| first.name() != "soft-page-break");
        let has_text = first.is_some_and(|first| first.name() != "list");
        if let Some(place) = context.list.filter(|_| has_text) {
            self.label = self.lists.next_item(item, place, self.styles);
        }
        self.contents(item, context)
    }

    pub(super) fn table(
        &mut self,
        table: &'a Element<'a>,
        context: Context<'a>,
    ) -> Result<(), Fault> {
        self.out.close_lists(0);
        self.out.raw("<table>");
        self.contents(table, context.apart())?;
        self.out.raw("</table>");
        Ok(())
    }

    pub(super) fn cell(
        &mut self,
        cell: &'a Element<'a>,
        context: Context<'a>,
    ) -> Result<(), Fault> {
        // Nested tables would multiply.
        let repeats = cell
            .number("number-columns-repeated")
            .filter(|_| cell.find("table-cell").is_none());
        for _ in 0..repeats.unwrap_or(1).min(MAX_REPEAT) {
            self.out.open_cell(
                cell.number("number-columns-spanned"),
                cell.number("number-rows-spanned"),
            );
            self.contents(cell, context)?;
            self.out.close_lists(0);
        }
        Ok(())
    }
}
