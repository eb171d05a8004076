//! XLS workbooks, of Excel 5 to 2003.

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{Reader as _, Xls};
use encoding_rs::Encoding;

use super::biff::{self, Record, records};
use super::book::{self, Book};
use super::sheet::{Sheet, Visibility};
use super::xls_sheet::{Contents, read_sheet};
use crate::attempt;
use crate::document::Document;
use crate::office::binary::{Reader, code_page};
use crate::office::compound::Compound;
use crate::office::fault::Fault;
use crate::office::look::Look;

const DATE_SYSTEM: usize = 0x0022;
const PASSWORD: usize = 0x002F;
const FONT: usize = 0x0031;
const CODE_PAGE: usize = 0x0042;
const SHEET: usize = 0x0085;
const STYLE: usize = 0x00E0;
const SHARED_STRINGS: usize = 0x00FC;
const FORMAT: usize = 0x041E;

/// calamine holds each sheet as a full grid.
const MAX_GRID_CELLS: usize = 1_000_000;

struct Entry {
    start: usize,
    visibility: Visibility,
    name: String,
}

pub(in crate::office) fn write(
    file: &mut Compound<'_>,
    bytes: &[u8],
    document: &mut Document,
) -> Result<(), Fault> {
    let stream = file.stream(if file.has("Workbook") {
        "Workbook"
    } else {
        "Book"
    })?;
    let code_page = old_code_page(&stream)?;
    let (mut book, mut entries) = (Book::default(), Vec::new());
    for record in records(&stream, code_page).take_while(|record| record.kind != biff::END) {
        if record.kind == PASSWORD {
            return Err(Fault::Locked);
        }
        read_global(record, &mut book, &mut entries).ok_or(Fault::Damaged)?;
    }
    // Each sheet ends where another starts, so no byte is read twice.
    let starts: BTreeSet<usize> = entries.iter().map(|entry| entry.start).collect();
    if starts.len() < entries.len() {
        return Err(Fault::Damaged);
    }
    let sheet_records = |entry: &Entry| {
        let end = starts.range(entry.start + 1..).next().copied();
        let part = stream.get(entry.start..end.unwrap_or(stream.len()));
        records(part.unwrap_or_default(), code_page)
    };

    let contents: Vec<_> = entries
        .iter()
        .map(|entry| Contents::of(sheet_records(entry)))
        .collect();
    // A program that can't calculate stores an empty text as the result of every formula.
    let is_calculated = contents.iter().any(|sheet| sheet.has_results);
    let grid_cells: usize = contents
        .iter()
        .map(|sheet| sheet.rows * sheet.columns)
        .sum();
    let is_needed = !is_calculated && contents.iter().any(|sheet| sheet.has_formulas);
    let mut library = attempt(|| {
        let is_affordable = is_needed && grid_cells <= MAX_GRID_CELLS;
        is_affordable.then(|| Xls::new(Cursor::new(bytes)).ok())?
    });
    for entry in &entries {
        let formulas = attempt(|| library.as_mut()?.worksheet_formula(&entry.name).ok());
        let formula = |at| {
            let source = formulas
                .as_ref()
                .and_then(|formulas| formulas.get_value(at));
            (!is_calculated).then(|| source.cloned().unwrap_or_default())
        };
        let mut sheet = Sheet::new(document);
        read_sheet(sheet_records(entry), &book, &formula, &mut sheet)?;
        sheet.write(&entry.name, entry.visibility)?;
    }
    Ok(())
}

/// The encoding of a workbook from before Excel 97.
fn old_code_page(stream: &[u8]) -> Result<Option<&'static Encoding>, Fault> {
    let mut first = records(stream, None).next().ok_or(Fault::Damaged)?;
    if first.kind != biff::BEGIN {
        return Err(Fault::Damaged);
    }
    let declared = records(stream, None).find(|record| record.kind == CODE_PAGE);
    let number = declared.and_then(|mut record| record.fields.u16());
    let is_old = first.fields.u16() == Some(0x0500);
    Ok(is_old.then(|| code_page(number.filter(|&number| number != 1200).unwrap_or(0))))
}

fn read_global(mut record: Record<'_>, book: &mut Book, entries: &mut Vec<Entry>) -> Option<()> {
    let mut fields = record.fields;
    match record.kind {
        DATE_SYSTEM => book.counts_from_1904(fields.u16()? == 1),
        FONT => {
            record.fields = Reader::at(fields.0, 14);
            let name = record.short_string().unwrap_or_default();
            book.fonts
                .push(book::font(fields.0, 8, &name).unwrap_or_default());
            // There is no font number 4.
            if book.fonts.len() == 4 {
                book.fonts.push(Look::default());
            }
        }
        FORMAT => {
            let id = record.fields.u16()?;
            let code = if record.is_old() {
                record.short_string()
            } else {
                record.string().map(|(code, _)| code)
            };
            // A damaged code costs only its own cells their format.
            code.iter().for_each(|code| book.add_format(id, code));
        }
        STYLE => book.add_style(fields.u16()?, fields.u16()?),
        SHEET => entries.push(Entry {
            start: record.fields.u32()?,
            visibility: Visibility::numbered(record.fields.u16()?),
            name: record.short_string()?,
        }),
        SHARED_STRINGS => {
            let count = record.fields.skip(4)?.u32()?;
            for (plain, runs) in (0..count).map_while(|_| record.string()) {
                book.strings.push(book.rich_text(plain, &runs));
            }
        }
        _ => {}
    }
    Some(())
}
