//! Workbooks to Markdown, through calamine: a heading for each sheet, and its cells as tables.

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{
    Data, ExcelDateTime, Ods, Reader, Sheet, SheetType, SheetVisible, Xls, XlsError, Xlsx,
};

use super::{Fault, Format};
use crate::document::Document;
use crate::{attempt, markdown};

/// One shared string can fill any number of cells.
const MAX_TEXT: usize = 128 << 20;
/// Counting the empty ones between the others.
const MAX_CELLS: usize = 8_000_000;

/// A row and column, and the text there.
type Cell = ((u32, u32), String);

/// A sheet's filled cells.
#[derive(Default)]
struct Cells {
    filled: Vec<Cell>,
    length: usize,
}

impl Cells {
    fn add(&mut self, position: (u32, u32), text: String) -> Result<(), Fault> {
        self.length += text.len();
        if !text.trim().is_empty() {
            self.filled.push((position, text));
        }
        within_limits(self.length, self.filled.len())
    }
}

fn within_limits(length: usize, cells: usize) -> Result<(), Fault> {
    if length > MAX_TEXT {
        Err(Fault::Limit(format!(
            "holds more than {} MiB of text",
            MAX_TEXT >> 20
        )))
    } else if cells > MAX_CELLS {
        Err(Fault::Limit(format!(
            "has a sheet of more than {MAX_CELLS} cells"
        )))
    } else {
        Ok(())
    }
}

pub(super) fn write(bytes: &[u8], format: Format, document: &mut Document) -> Result<(), Fault> {
    let file = Cursor::new(bytes);
    let read = || match format {
        Format::Xls => match Xls::new(file) {
            Err(XlsError::Password) => Err(Fault::Locked),
            book => write_sheets(book.map_err(damaged)?, dense_cells, document),
        },
        Format::Ods => write_sheets(Ods::new(file).map_err(damaged)?, dense_cells, document),
        _ => write_sheets(Xlsx::new(file).map_err(damaged)?, streamed_cells, document),
    };
    attempt(|| Some(read())).unwrap_or(Err(Fault::Damaged))
}

fn damaged<E>(_: E) -> Fault {
    Fault::Damaged
}

fn write_sheets<'a, Book: Reader<Cursor<&'a [u8]>>>(
    mut book: Book,
    cells_of: fn(&mut Book, &str) -> Result<Cells, Fault>,
    document: &mut Document,
) -> Result<(), Fault> {
    let mut sheets: Vec<Sheet> = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    for sheet in sheets {
        let mut cells = cells_of(&mut book, &sheet.name)?.filled;
        let title = match sheet.visible {
            _ if cells.is_empty() => continue,
            SheetVisible::Visible => sheet.name,
            // A reader can open this kind from a menu, and the next only with a macro.
            SheetVisible::Hidden => format!("{} (hidden sheet)", sheet.name),
            SheetVisible::VeryHidden => {
                document.hidden += cells
                    .iter()
                    .map(|(_, text)| text.chars().count())
                    .sum::<usize>();
                continue;
            }
        };
        let offset = document.heading(2, &title);
        document.mark(2, &title, offset);
        cells.sort_by_key(|(position, _)| *position);
        for table in cells.chunk_by_mut(|above, below| !starts_table(above, below)) {
            write_table(table, document)?;
        }
    }
    Ok(())
}

/// Streaming never allocates the empty cells between two far corners.
fn streamed_cells(book: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Cells, Fault> {
    let mut reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
    let is_percentage = |style: &calamine::Style| {
        style
            .number_format
            .as_ref()
            .is_some_and(|format| format.format_code.ends_with('%'))
    };
    let percentages: Vec<bool> = reader.styles().iter().map(is_percentage).collect();
    let mut cells = Cells::default();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        let text = match Data::from(cell.get_value().clone()) {
            Data::Float(share) if percentages.get(style) == Some(&true) => {
                number(share * 100.0) + "%"
            }
            value => shown(value),
        };
        cells.add(cell.get_position(), text)?;
    }
    Ok(cells)
}

fn dense_cells<'a>(book: &mut impl Reader<Cursor<&'a [u8]>>, sheet: &str) -> Result<Cells, Fault> {
    let mut cells = Cells::default();
    for (row, column, value) in book.worksheet_range(sheet).map_err(damaged)?.used_cells() {
        cells.add((row as u32, column as u32), shown(value.clone()))?;
    }
    Ok(cells)
}

/// Words after several empty rows are the title or header of another table.
fn starts_table(((above, _), _): &Cell, ((row, _), text): &Cell) -> bool {
    row - above > 2 && text.starts_with(char::is_alphabetic)
}

/// Empty rows and columns are left out. Lone cells above the table, such as a title, are prose.
fn write_table(cells: &mut [Cell], document: &mut Document) -> Result<(), Fault> {
    let same_row = |a: &Cell, b: &Cell| a.0.0 == b.0.0;
    let captions = cells
        .chunk_by(same_row)
        .position(|row| row.len() > 1)
        .unwrap_or(0);
    let (captions, cells) = cells.split_at_mut(captions);
    for (_, caption) in captions {
        let caption = document.escape(caption.trim());
        document.block(&caption);
    }
    let columns: BTreeSet<u32> = cells.iter().map(|((_, column), _)| *column).collect();
    let columns = Vec::from_iter(columns);
    let (mut rows, mut total) = (Vec::new(), 0);
    for filled in cells.chunk_by_mut(same_row) {
        let mut row = Vec::with_capacity(filled.len());
        for ((_, column), text) in filled {
            row.resize(
                columns.partition_point(|other| other < column),
                String::new(),
            );
            row.push(document.inline(&std::mem::take(text)));
        }
        total += row.len();
        within_limits(document.len(), total)?;
        rows.push(row);
    }

    document.block(&markdown::pipe_table(&rows));
    Ok(())
}

fn shown(value: Data) -> String {
    match value {
        Data::String(text) => text,
        Data::Float(value) => number(value),
        Data::Bool(value) => value.to_string().to_uppercase(),
        Data::DateTime(moment) => date(&moment),
        other => other.to_string(),
    }
}

/// Spreadsheets show 15 digits, which hides the error in a sum like 0.1 + 0.2.
fn number(value: f64) -> String {
    if value != 0.0 && !(1e-9..1e21).contains(&value.abs()) {
        return format!("{value:e}");
    }
    let text = value.to_string();
    if text.len() <= 15 || value.fract() == 0.0 {
        return text;
    }
    format!("{value:.14e}").parse().unwrap_or(value).to_string()
}

fn date(moment: &ExcelDateTime) -> String {
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        let seconds = (days.abs() * 86_400.0).round() as u64;
        let sign = if days < 0.0 { "-" } else { "" };
        return format!(
            "{sign}{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        );
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
