//! XLSX workbooks.

use rustc_hash::FxHashMap;

use super::book::{Book, Value};
use super::drawings;
use super::sheet::{Position, Sheet, Visibility};
use super::xlsx_parts::{position, read_notes, read_styles, string, unescape};
use crate::attempt;
use crate::document::Document;
use crate::office::fault::Fault;
use crate::office::fields::with_fragment;
use crate::office::number_format::stored_date;
use crate::office::package::{Package, Relationships};
use crate::office::xml::{self, Element};

pub(in crate::office) fn write(
    package: &mut Package<'_>,
    document: &mut Document,
) -> Result<(), Fault> {
    let main = package.main_part("xl/workbook.xml")?;
    let links = package.relationships(&main)?;
    let text = package.text(&main)?;
    let workbook = xml::parse(&text)?;
    let flag = |group, name| workbook.child(group).and_then(|group| group.flag(name)) == Some(true);
    // The simplest writers link to no part that has its usual name.
    let part = |kind| {
        links
            .of_kind(kind)
            .first()
            .map_or(format!("xl/{kind}.xml"), |part| part.to_string())
    };

    let mut book = Book::default();
    book.counts_from_1904(flag("workbookPr", "date1904"));
    read_styles(
        &xml::parse(&package.take_text(&part("styles"))?)?,
        &mut book,
    );
    xml::stream(&package.take_text(&part("sharedStrings"))?, &[], |item| {
        book.strings
            .extend((item.name() == "si").then(|| string(&item)));
        Ok(())
    })?;

    for (index, entry) in workbook
        .all("sheets")
        .flat_map(Element::elements)
        .enumerate()
    {
        let usual = format!("xl/worksheets/sheet{}.xml", index + 1);
        let part = match links.named_by(entry, "id") {
            Some(part) => part,
            // A module of macros has a name, and no part.
            None if entry.is("id", "") => continue,
            None => &usual,
        };
        let mut reader = Reader {
            book: &book,
            sheet: Sheet::new(document),
            links: package.relationships(part)?,
            next_row: 0,
            awaits_calculation: flag("calcPr", "fullCalcOnLoad"),
            shared_formulas: FxHashMap::default(),
        };
        xml::stream(&package.text(part)?, &["sheetData"], |element| {
            reader.read(&element)
        })?;
        let Reader {
            mut sheet, links, ..
        } = reader;
        read_notes(package, &links, &mut sheet)?;
        drawings::write(package, &links, &mut sheet.drawings)?;
        let visibility = match entry.attribute("state").as_deref() {
            Some("hidden") => Visibility::Hidden,
            Some("veryHidden") => Visibility::VeryHidden,
            _ => Visibility::Visible,
        };
        sheet.write(&entry.attribute("name").unwrap_or_default(), visibility)?;
    }
    Ok(())
}

struct Reader<'a> {
    book: &'a Book,
    sheet: Sheet<'a>,
    links: Relationships,
    next_row: u32,
    /// The writer left the sums to Excel, and may have stored 0 for each.
    awaits_calculation: bool,
    /// Formulas that other cells repeat, each with its own place.
    shared_formulas: FxHashMap<usize, (Position, String)>,
}

impl Reader<'_> {
    fn read(&mut self, element: &Element<'_>) -> Result<(), Fault> {
        let is_hidden = |element: &Element<'_>, size| {
            element.flag("hidden") == Some(true) || element.is(size, "0")
        };
        let index =
            |element: &Element<'_>, name| Some((element.number(name)? as u32).saturating_sub(1));
        match element.name() {
            "cols" => {
                for column in element
                    .elements()
                    .filter(|column| is_hidden(column, "width"))
                {
                    let range = index(column, "min").zip(index(column, "max"));
                    self.sheet
                        .hidden
                        .columns
                        .extend(range.map(|(first, last)| first..last + 1));
                }
            }
            "row" => {
                let mut next = (index(element, "r").unwrap_or(self.next_row), 0);
                for cell in element.all("c") {
                    let at = cell
                        .attribute("r")
                        .and_then(|name| position(&name))
                        .unwrap_or(next);
                    self.cell(cell, at)?;
                    next = (at.0, at.1.saturating_add(1));
                }
                self.next_row = next.0.saturating_add(1);
                if is_hidden(element, "ht") {
                    self.sheet.hidden.rows.push(next.0..self.next_row);
                }
            }
            "hyperlinks" => {
                for link in element.elements() {
                    let at = link.attribute("ref").and_then(|name| position(&name));
                    if let Some((at, address)) = at.zip(self.links.named_by(link, "id")) {
                        self.sheet.link(
                            at,
                            &with_fragment(address, link.attribute("location").as_deref()),
                        )?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn cell(&mut self, cell: &Element<'_>, at: Position) -> Result<(), Fault> {
        if cell.children.is_empty() {
            return Ok(());
        }
        let kind = cell.attribute("t").unwrap_or_default();
        let stored = cell.child("v").map(Element::text);
        let style = cell.number("s").unwrap_or(0);
        if let Some(formula) = cell.child("f") {
            let has_result = match stored.as_deref() {
                None => cell.child("is").is_some(),
                Some("") => kind == "str",
                Some(result) => result != "0" || !self.awaits_calculation,
            };
            let source = self.formula(formula, at, has_result);
            self.sheet.link_by_formula(at, &source)?;
            if !has_result {
                return self.sheet.add_formula(at, &source);
            }
        }
        let stored = stored.unwrap_or_default();
        let (text, shown);
        let value = match (&*kind, cell.child("is"), stored.trim()) {
            (_, Some(inline), _) => {
                text = string(inline);
                Value::Text(&text)
            }
            (.., "") => return Ok(()),
            ("s", _, index) => Value::Shared(index.parse().map_err(|_| Fault::Damaged)?),
            ("b", _, truth) => Value::boolean(truth == "1" || truth == "true"),
            ("" | "n", _, number) => number.parse().map_or(Value::Plain(number), Value::Number),
            (kind, _, other) => {
                shown = if kind == "d" {
                    stored_date(other).into()
                } else {
                    unescape(other)
                };
                Value::Plain(&shown)
            }
        };
        self.book.add_cell(&mut self.sheet, at, style, value)
    }

    /// A cell's formula. One that it shares is worked out only where there is no result to show.
    fn formula(&mut self, formula: &Element<'_>, at: Position, has_result: bool) -> String {
        let source = formula.text().into_owned();
        match formula.number("si") {
            Some(id) if !source.is_empty() => {
                drop(self.shared_formulas.insert(id, (at, source.clone())))
            }
            Some(id) if !has_result => {
                let expand = || {
                    let (first, source) = self.shared_formulas.get(&id)?;
                    calamine::expand_shared_formula(source, *first, at).ok()
                };
                return attempt(expand).unwrap_or_default();
            }
            _ => {}
        }
        source
    }
}
