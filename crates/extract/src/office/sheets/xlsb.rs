//! XLSB workbooks: XLSX's parts, each as a run of binary records ([MS-XLSB]).

use super::book::{self, Book, Value};
use super::sheet::{Position, Sheet, Visibility};
use super::text::Text;
use super::{drawings, links};
use crate::document::Document;
use crate::office::binary::Reader;
use crate::office::fault::Fault;
use crate::office::fields::with_fragment;
use crate::office::package::{Package, Relationships};

const ROW: usize = 0;
const SHARED_STRING: usize = 19;
const FONT: usize = 43;
const FORMAT: usize = 44;
const STYLE: usize = 47;
const COLUMNS: usize = 60;
const RICH_CELL: usize = 62;
const WORKBOOK_PROPERTIES: usize = 153;
const SHEET: usize = 156;
const HYPERLINK: usize = 494;
const BEGIN_CELL_STYLES: usize = 617;
const BEGIN_COMMENT: usize = 635;
const COMMENT_TEXT: usize = 637;

/// Visits each record's kind and fields. `None` from `visit` means that the record was cut short.
fn each_record<'a>(
    part: &'a [u8],
    mut visit: impl FnMut(usize, Reader<'a>) -> Option<Result<(), Fault>>,
) -> Result<(), Fault> {
    let mut rest = Reader(part);
    let number = |rest: &mut Reader<'_>| {
        let mut number = 0;
        for shift in [0, 7, 14, 21] {
            let byte = rest.u8()?;
            number |= (byte & 0x7F) << shift;
            if byte < 0x80 {
                break;
            }
        }
        Some(number)
    };
    while let Some(kind) = number(&mut rest) {
        let fields = number(&mut rest).and_then(|length| rest.take(length));
        fields
            .and_then(|fields| visit(kind, Reader(fields)))
            .ok_or(Fault::Damaged)??;
    }
    Ok(())
}

pub(in crate::office) fn write(
    package: &mut Package<'_>,
    document: &mut Document,
) -> Result<(), Fault> {
    let main = package.main_part("xl/workbook.bin")?;
    let links = package.relationships(&main)?;
    let mut book = read_book(package, &links)?;
    each_record(&package.bytes(&main)?, |kind, mut fields| {
        if kind == WORKBOOK_PROPERTIES {
            book.counts_from_1904(fields.u8()? & 1 == 1);
        } else if kind == SHEET {
            let visibility = Visibility::numbered(fields.u32()?);
            let (id, name) = (fields.skip(4)?.string32()?, fields.string32()?);
            if let Some(part) = links.target(&id) {
                let sheet = read_sheet(package, part, &book, document);
                return Some(sheet.and_then(|mut sheet| sheet.write(&name, visibility)));
            }
        }
        Some(Ok(()))
    })
}

fn read_book(package: &mut Package<'_>, links: &Relationships) -> Result<Book, Fault> {
    let mut book = Book::default();
    let mut in_cell_styles = false;
    for part in [links.of_kind("styles"), links.of_kind("sharedStrings")].concat() {
        each_record(&package.take(part)?, |kind, mut fields| {
            match kind {
                FONT => book.fonts.push(book::font(
                    fields.0,
                    6,
                    &Reader::at(fields.0, 21).string32()?,
                )?),
                FORMAT => book.add_format(fields.u16()?, &fields.string32()?),
                BEGIN_CELL_STYLES => in_cell_styles = true,
                STYLE if in_cell_styles => {
                    let format = fields.skip(2)?.u16()?;
                    book.add_style(fields.u16()?, format);
                }
                SHARED_STRING => book.strings.push(rich_text(&mut fields, &book)?),
                _ => {}
            }
            Some(Ok(()))
        })?;
    }
    Ok(book)
}

fn rich_text(fields: &mut Reader<'_>, book: &Book) -> Option<Text> {
    let (flags, plain) = (fields.u8()?, fields.string32()?);
    let count = if flags & 1 == 1 { fields.u32()? } else { 0 };
    Some(book.rich_text(plain, fields.take(count * 4)?))
}

/// The first cell of a range.
fn corner(fields: &mut Reader<'_>) -> Option<Position> {
    let mut range = Reader(fields.take(16)?);
    Some((range.u32()? as u32, range.skip(4)?.u32()? as u32))
}

fn read_sheet<'a>(
    package: &mut Package<'_>,
    part: &str,
    book: &Book,
    document: &'a mut Document,
) -> Result<Sheet<'a>, Fault> {
    let links = package.relationships(part)?;
    let mut sheet = Sheet::new(document);
    let mut at: Position = (0, 0);
    let mut read = |kind, mut fields: Reader<'_>| {
        match kind {
            ROW => {
                at = (fields.u32()? as u32, u32::MAX);
                if fields.skip(7)?.u8()? & 0x10 != 0 {
                    sheet.hidden.rows.push(at.0..at.0.saturating_add(1));
                }
            }
            1..=11 | RICH_CELL => {
                at.1 = fields.u32()? as u32;
                return read_cell(kind, fields, at, book, &mut sheet);
            }
            // The short forms of the first kinds, for the next column.
            12..=18 => {
                at.1 = at.1.wrapping_add(1);
                return read_cell(kind - 11, fields, at, book, &mut sheet);
            }
            COLUMNS => {
                let columns = fields.u32()? as u32..(fields.u32()? as u32).saturating_add(1);
                sheet
                    .hidden
                    .columns
                    .extend((fields.skip(8)?.u8()? & 1 == 1).then_some(columns));
            }
            HYPERLINK => {
                let (at, id, fragment) =
                    (corner(&mut fields)?, fields.string32()?, fields.string32()?);
                let address = links.target(&id).unwrap_or_default();
                return Some(sheet.link(at, &with_fragment(address, Some(&fragment))));
            }
            BEGIN_COMMENT => at = corner(fields.skip(4)?)?,
            COMMENT_TEXT => return Some(sheet.note(at, &rich_text(&mut fields, book)?)),
            _ => {}
        }
        Some(Ok(()))
    };
    each_record(&package.bytes(part)?, &mut read)?;
    for part in links.of_kind("comments") {
        each_record(&package.take(part)?, &mut read)?;
    }
    drawings::write(package, &links, &mut sheet.drawings)?;
    Ok(sheet)
}

/// Kinds 8 to 11 are formulas, whose results come first.
fn read_cell(
    kind: usize,
    mut fields: Reader<'_>,
    at: Position,
    book: &Book,
    sheet: &mut Sheet<'_>,
) -> Option<Result<(), Fault>> {
    let style = fields.u32()? & 0xFF_FFFF;
    let (plain, rich);
    let value = match kind {
        2 => Value::packed(fields.i32()?),
        3 | 11 => Value::error(fields.u8()?),
        4 | 10 => Value::boolean(fields.u8()? != 0),
        5 | 9 => Value::Number(fields.f64()?),
        6 | 8 => {
            plain = fields.string32()?;
            Value::Plain(&plain)
        }
        7 => Value::Shared(fields.u32()?),
        RICH_CELL => {
            rich = rich_text(&mut fields, book)?;
            Value::Text(&rich)
        }
        _ => return Some(Ok(())),
    };
    let mut tokens = || {
        let length = fields.skip(2)?.u32()?;
        links::of_tokens(fields.take(length)?, |text| text.string16())
    };
    let target = (kind == 8).then(&mut tokens).flatten();
    let linked = target.map_or(Ok(()), |target| sheet.link(at, &target));
    Some(linked.and(book.add_cell(sheet, at, style, value)))
}
