//! One sheet of an XLS workbook.

use std::collections::BTreeMap;

use super::biff::{self, Record};
use super::book::{Book, Value};
use super::links;
use super::sheet::{Position, Sheet};
use super::text::{Text, to_markup};
use crate::office::binary::Reader;
use crate::office::chart::write_titles;
use crate::office::fault::Fault;
use crate::office::look::Look;
use crate::office::markup::Paragraph;

const FORMULA: usize = 0x0006;
const NOTE: usize = 0x001C;
const OBJECT: usize = 0x005D;
const COLUMNS: usize = 0x007D;
const PACKED_NUMBERS: usize = 0x00BD;
const RICH_LABEL: usize = 0x00D6;
const SHARED_LABEL: usize = 0x00FD;
const OBJECT_TEXT: usize = 0x01B6;
const HYPERLINK: usize = 0x01B8;
const NUMBER: usize = 0x0203;
const LABEL: usize = 0x0204;
const BOOLEAN_OR_ERROR: usize = 0x0205;
const FORMULA_TEXT: usize = 0x0207;
const ROW: usize = 0x0208;
const PACKED_NUMBER: usize = 0x027E;
const CHART_TEXT: usize = 0x100D;
const CELLS: [usize; 8] = [
    FORMULA,
    PACKED_NUMBERS,
    RICH_LABEL,
    SHARED_LABEL,
    NUMBER,
    LABEL,
    BOOLEAN_OR_ERROR,
    PACKED_NUMBER,
];

/// What a first pass over a sheet finds.
#[derive(Default)]
pub(super) struct Contents {
    pub rows: usize,
    pub columns: usize,
    pub has_formulas: bool,
    pub has_results: bool,
}

impl Contents {
    pub fn of<'a>(records: impl Iterator<Item = Record<'a>>) -> Self {
        let mut contents = Self::default();
        for mut record in records.filter(|record| CELLS.contains(&record.kind)) {
            let fields = record.fields.0;
            let (row, column) = position(&mut record.fields).unwrap_or_default();
            let count = if record.kind == PACKED_NUMBERS {
                fields.len() / 6
            } else {
                1
            };
            contents.rows = contents.rows.max(row as usize + 1);
            contents.columns = contents.columns.max(column as usize + count);
            if record.kind == FORMULA {
                contents.has_formulas = true;
                contents.has_results |= !matches!(fields.get(6..14), Some([3, .., 0xFF, 0xFF]));
            }
        }
        contents
    }
}

fn position(fields: &mut Reader<'_>) -> Option<Position> {
    Some((fields.u16()? as u32, fields.u16()? as u32))
}

/// `formula` gives a cell's formula, where that is to stand for its result.
pub(super) fn read_sheet<'a>(
    records: impl Iterator<Item = Record<'a>>,
    book: &Book,
    formula: &dyn Fn(Position) -> Option<String>,
    sheet: &mut Sheet<'_>,
) -> Result<(), Fault> {
    let mut reader = SheetReader {
        book,
        formula,
        sheet,
        waiting: None,
        object: 0,
        texts: BTreeMap::new(),
    };
    // A chart is a sheet within the sheet, with a copy of its figures as cells.
    let mut depth = 0;
    let mut is_chart = false;
    for record in records {
        match record.kind {
            biff::BEGIN => {
                depth += 1;
                is_chart = depth > 1 || Reader::at(record.fields.0, 2).u16() == Some(0x20);
            }
            biff::END if depth <= 1 => {
                // The texts that no note has claimed are those of text boxes.
                for text in reader.texts.values() {
                    let out = &mut reader.sheet.drawings;
                    out.open_paragraph(&Paragraph::default());
                    out.append(to_markup(&text.plain, &text.runs, Look::default()));
                    out.close_paragraph();
                }
                return Ok(());
            }
            biff::END => {
                depth -= 1;
                is_chart = depth > 1;
            }
            kind if is_chart && kind != CHART_TEXT => {}
            _ => reader.read(record).ok_or(Fault::Damaged)??,
        }
    }
    Err(Fault::Damaged)
}

struct SheetReader<'a, 'b> {
    book: &'a Book,
    formula: &'a dyn Fn(Position) -> Option<String>,
    sheet: &'a mut Sheet<'b>,
    /// The place and style of the formula whose text is in the next record.
    waiting: Option<(Position, usize)>,
    /// The id of the last drawing object, and the text of each that no note has claimed.
    object: usize,
    texts: BTreeMap<usize, Text>,
}

impl SheetReader<'_, '_> {
    fn read(&mut self, mut record: Record<'_>) -> Option<Result<(), Fault>> {
        let mut fields = record.fields;
        match record.kind {
            kind if CELLS.contains(&kind) => return self.cell(record),
            FORMULA_TEXT => {
                if let Some((at, style)) = self.waiting.take() {
                    let (text, _) = record.string()?;
                    return Some(
                        self.book
                            .add_cell(self.sheet, at, style, Value::Plain(&text)),
                    );
                }
            }
            ROW => {
                let row = fields.u16()? as u32;
                let is_hidden = fields.skip(10)?.u8()? & 0x20 != 0;
                self.sheet
                    .hidden
                    .rows
                    .extend(is_hidden.then_some(row..row + 1));
            }
            COLUMNS => {
                let (first, last) = position(&mut fields)?;
                let is_hidden = fields.u16()? == 0 || fields.skip(2)?.u8()? & 1 == 1;
                self.sheet
                    .hidden
                    .columns
                    .extend(is_hidden.then_some(first..last + 1));
            }
            HYPERLINK => {
                let at = (fields.u16()? as u32, fields.skip(2)?.u16()? as u32);
                return Some(
                    self.sheet
                        .link(at, &links::of_xls_object(fields).unwrap_or_default()),
                );
            }
            OBJECT => self.object = Reader::at(fields.0, 6).u16().unwrap_or(0),
            OBJECT_TEXT => {
                let text = object_text(record, self.book);
                self.texts.extend(text.map(|text| (self.object, text)));
            }
            NOTE => {
                let at = position(&mut record.fields)?;
                let text = if record.is_old() {
                    let length = record.fields.u16()?.min(record.fields.0.len());
                    record.characters(length)?.0.into()
                } else {
                    self.texts
                        .remove(&record.fields.skip(2)?.u16()?)
                        .unwrap_or_default()
                };
                return Some(self.sheet.note(at, &text));
            }
            CHART_TEXT => {
                record.fields.skip(2)?;
                let text = record.short_string().unwrap_or_default();
                write_titles(
                    [to_markup(&text, &[], Look::default())].into_iter(),
                    &mut self.sheet.drawings,
                );
            }
            _ => {}
        }
        Some(Ok(()))
    }

    fn cell(&mut self, mut record: Record<'_>) -> Option<Result<(), Fault>> {
        let at = position(&mut record.fields)?;
        let mut fields = record.fields;
        if record.kind == PACKED_NUMBERS {
            let numbers = (at.1..).map_while(|column| Some((column, fields.u16()?, fields.i32()?)));
            return Some({ numbers }.try_for_each(|(column, style, bits)| {
                self.book
                    .add_cell(self.sheet, (at.0, column), style, Value::packed(bits))
            }));
        }
        let style = fields.u16()?;
        record.fields = fields;
        let text: Text;
        let value = match record.kind {
            NUMBER => Value::Number(fields.f64()?),
            PACKED_NUMBER => Value::packed(fields.i32()?),
            SHARED_LABEL => Value::Shared(fields.u32()?),
            BOOLEAN_OR_ERROR => match (fields.u8()?, fields.u8()?) {
                (truth, 0) => Value::boolean(truth != 0),
                (code, _) => Value::error(code),
            },
            FORMULA => {
                let result = fields.take(8)?;
                let linked = (!record.is_old())
                    .then(|| links::of_xls_formula(fields))
                    .flatten();
                if let Err(fault) = linked.map_or(Ok(()), |target| self.sheet.link(at, &target)) {
                    return Some(Err(fault));
                }
                match *result {
                    [1, _, truth, .., 0xFF, 0xFF] => Value::boolean(truth != 0),
                    [2, _, code, .., 0xFF, 0xFF] => Value::error(code.into()),
                    [.., 0xFF, 0xFF] => {
                        self.waiting = Some((at, style));
                        return Some(
                            (self.formula)(at)
                                .map_or(Ok(()), |source| self.sheet.add_formula(at, &source)),
                        );
                    }
                    _ => Value::Number(Reader(result).f64()?),
                }
            }
            _ => {
                let (plain, _) = record.string()?;
                // Before Excel 97, a run's start and font take a byte each.
                let runs: Vec<u8> = match (record.kind, record.fields.0) {
                    (RICH_LABEL, [_, runs @ ..]) if record.is_old() => {
                        runs.iter().flat_map(|&byte| [byte, 0]).collect()
                    }
                    (RICH_LABEL, [_, _, runs @ ..]) => runs.to_vec(),
                    _ => Vec::new(),
                };
                text = self.book.rich_text(plain, &runs);
                Value::Text(&text)
            }
        };
        Some(self.book.add_cell(self.sheet, at, style, value))
    }
}

/// A drawing object's characters, and then its runs, each go on in records of their own.
fn object_text(mut record: Record<'_>, book: &Book) -> Option<Text> {
    let length = record.fields.skip(10)?.u16().filter(|&length| length > 0)?;
    record.advance()?;
    let (plain, _) = record.characters(length)?;
    let runs = record.advance().map_or(&[][..], |()| record.fields.0);
    let runs: Vec<u8> = runs
        .chunks_exact(8)
        .flat_map(|run| &run[..4])
        .copied()
        .collect();
    Some(book.rich_text(plain, &runs))
}
