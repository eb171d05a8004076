//! ODS workbooks.

use std::ops::Range;

use super::sheet::{MAX_COPIES, Sheet, Visibility};
use super::text::Text;
use crate::document::Document;
use crate::office::fault::Fault;
use crate::office::look::Look;
use crate::office::odf::{Context, DataStyles, Styles, Writer, shown_value};
use crate::office::package::Package;
use crate::office::xml::{self, Element, Node};

const CONTAINERS: [&str; 9] = [
    "body",
    "spreadsheet",
    "table",
    "table-columns",
    "table-column-group",
    "table-header-columns",
    "table-rows",
    "table-row-group",
    "table-header-rows",
];
const MAX_SPACES: usize = 64;

pub(in crate::office) fn write(
    package: &mut Package<'_>,
    document: &mut Document,
) -> Result<(), Fault> {
    let (shared, content) = (
        package.optional_text("styles.xml")?,
        package.text("content.xml")?,
    );
    let mut book = Book {
        package,
        styles: Styles::default(),
        formats: DataStyles::default(),
        copies: MAX_COPIES,
    };
    xml::parse(&shared)?
        .all("styles")
        .for_each(|group| book.add_styles(group));
    let mut sheet = Sheet::new(document);
    let mut table = Table::default();
    xml::stream(&content, &CONTAINERS, |element| {
        match element.name() {
            "automatic-styles" => book.add_styles(&element),
            "table" => {
                sheet.write(&table.name, table.visibility)?;
                let is_hidden = book
                    .styles
                    .is_skipped(&element.attribute("style-name").unwrap_or_default());
                table = Table {
                    name: element.attribute("name").unwrap_or_default().into_owned(),
                    visibility: if is_hidden {
                        Visibility::Hidden
                    } else {
                        Visibility::Visible
                    },
                    ..Table::default()
                };
            }
            "table-column" => {
                let columns = advance(&mut table.next_column, &element, "number-columns-repeated");
                let style = element
                    .attribute("default-cell-style-name")
                    .unwrap_or_default();
                table.column_styles.push((columns.end, style.into_owned()));
                sheet
                    .hidden
                    .columns
                    .extend(is_hidden(&element).then_some(columns));
            }
            "table-row" => book.read_row(&element, &mut table, &mut sheet)?,
            "shapes" => book.read_drawing(&element, &mut sheet)?,
            _ => {}
        }
        Ok(())
    })?;
    sheet.write(&table.name, table.visibility)
}

struct Book<'a, 'b> {
    package: &'a mut Package<'b>,
    styles: Styles,
    formats: DataStyles,
    /// How many more cells repeat counts may fill.
    copies: usize,
}

#[derive(Default)]
struct Table {
    name: String,
    visibility: Visibility,
    next_row: u32,
    next_column: u32,
    /// Where each run of columns ends, and the style of its cells.
    column_styles: Vec<(u32, String)>,
}

/// The rows or columns that an element stands for.
fn advance(next: &mut u32, element: &Element<'_>, repeats: &str) -> Range<u32> {
    let start = *next;
    *next = start.saturating_add(element.number(repeats).unwrap_or(1).max(1) as u32);
    start..*next
}

fn is_hidden(element: &Element<'_>) -> bool {
    element
        .attribute("visibility")
        .is_some_and(|state| state != "visible")
}

impl Book<'_, '_> {
    fn add_styles(&mut self, group: &Element<'_>) {
        self.styles.add(group);
        self.formats.add(group);
    }

    fn read_row(
        &mut self,
        row: &Element<'_>,
        table: &mut Table,
        sheet: &mut Sheet<'_>,
    ) -> Result<(), Fault> {
        let rows = advance(&mut table.next_row, row, "number-rows-repeated");
        sheet
            .hidden
            .rows
            .extend(is_hidden(row).then_some(rows.clone()));
        let row_style = row.attribute("default-cell-style-name");
        let mut next_column = 0;
        for cell in row.elements() {
            let columns = advance(&mut next_column, cell, "number-columns-repeated");
            let is_blank = || {
                cell.children.is_empty()
                    && ["value-type", "formula"]
                        .iter()
                        .all(|name| cell.attribute(name).is_none())
            };
            if cell.name() != "table-cell" || is_blank() {
                continue;
            }
            let at = (rows.start, columns.start);
            let column = table.column_styles.partition_point(|(end, _)| *end <= at.1);
            let column_style = table
                .column_styles
                .get(column)
                .map_or("", |(_, style)| style);
            let own_style = cell.attribute("style-name");
            let style = own_style
                .as_deref()
                .or(row_style.as_deref())
                .unwrap_or(column_style);
            let style = if style.len() > 256 { "" } else { style };
            let look = self.styles.look(style, Look::default());

            let (mut text, mut link) = (Text::default(), None);
            for (index, part) in cell.elements().enumerate() {
                match part.name() {
                    "p" | "h" => {
                        if index > 0 && !text.plain.is_empty() {
                            text.push("\n", None);
                        }
                        self.read_runs(part, look, None, &mut text, &mut link);
                    }
                    "annotation" => {
                        let mut note = Text::default();
                        for line in part.all("p") {
                            self.read_runs(line, Look::default(), None, &mut note, &mut None);
                            note.push("\n", None);
                        }
                        sheet.note(at, &note)?;
                    }
                    _ => self.read_drawing(part, sheet)?,
                }
            }
            link.map_or(Ok(()), |target| sheet.link(at, &target))?;
            let format = self
                .styles
                .data_style(style)
                .and_then(|name| self.formats.get(name));
            let formula = cell.attribute("formula");
            formula
                .iter()
                .try_for_each(|formula| sheet.link_by_formula(at, formula))?;
            let has_result = !cell.children.is_empty() || cell.attribute("value-type").is_some();
            match (shown_value(cell, &text.plain, format), formula) {
                (Some(shown), _) => sheet.add(at, &shown, &[], look)?,
                (_, Some(formula))
                    if !has_result || (text.plain.is_empty() && cell.is("value-type", "float")) =>
                {
                    sheet.add_formula(
                        at,
                        formula
                            .split_once(":=")
                            .map_or(&formula, |(_, source)| source),
                    )?
                }
                _ => sheet.add(at, &text.plain, &text.runs, look)?,
            }
            sheet.fill(rows.clone(), columns, &mut self.copies)?;
        }
        Ok(())
    }

    fn read_runs(
        &self,
        parent: &Element<'_>,
        cell: Look,
        own: Option<Look>,
        text: &mut Text,
        link: &mut Option<String>,
    ) {
        for node in &parent.children {
            let element = match node {
                Node::Text(words) => {
                    text.push(words, own);
                    continue;
                }
                Node::Element(element) => element,
            };
            match element.name() {
                "s" => text.push(
                    &" ".repeat(element.number("c").unwrap_or(1).min(MAX_SPACES)),
                    own,
                ),
                "tab" => text.push(" ", own),
                "line-break" => text.push("\n", own),
                "a" if link.is_none() => *link = element.attribute("href").map(String::from),
                _ => {}
            }
            let styled = element
                .attribute("style-name")
                .map(|style| self.styles.look(&style, own.unwrap_or(cell)));
            self.read_runs(element, cell, styled.or(own), text, link);
        }
    }

    fn read_drawing(&mut self, drawing: &Element<'_>, sheet: &mut Sheet<'_>) -> Result<(), Fault> {
        let mut writer = Writer::new(&self.styles, self.package);
        writer.is_sheet = true;
        writer.element(drawing, Context::default())?;
        sheet.drawings.append(writer.finish()?);
        Ok(())
    }
}
