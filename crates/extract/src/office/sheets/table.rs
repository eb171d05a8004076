//! A sheet's cells as tables.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::document::Document;
use crate::markdown::PipeTable;
use crate::office::fault::Fault;

const MAX_CELLS: usize = 8_000_000;
/// A table with more empty cells than this for each filled one is written as a list of them.
const MAX_SPARSENESS: usize = 64;

#[derive(Clone)]
pub(super) struct Cell {
    /// Its row and column.
    pub at: (u32, u32),
    /// Its part of the sheet's text.
    pub text: Range<u32>,
    pub is_markdown: bool,
}

impl Cell {
    fn text<'a>(&self, all: &'a str) -> &'a str {
        &all[self.text.start as usize..self.text.end as usize]
    }

    pub fn markdown(&self, all: &str, document: &mut Document) -> String {
        match self.is_markdown {
            true => self.text(all).to_owned(),
            false => document.inline(self.text(all)),
        }
    }
}

/// The rows and columns that are folded away. A reader can open them, so they are marked.
#[derive(Default)]
pub(super) struct Hidden {
    pub rows: Vec<Range<u32>>,
    pub columns: Vec<Range<u32>>,
}

impl Hidden {
    /// Sorts the ranges, and joins those that overlap.
    fn tidy(&mut self) {
        for ranges in [&mut self.rows, &mut self.columns] {
            ranges.sort_by_key(|range| range.start);
            ranges.dedup_by(|next, kept| {
                let overlaps = next.start <= kept.end;
                if overlaps {
                    kept.end = kept.end.max(next.end);
                }
                overlaps
            });
        }
    }

    fn mark_row(&self, row: u32, text: &mut String) {
        mark(&self.rows, row, " (hidden row)", text);
    }

    fn mark_column(&self, column: u32, text: &mut String) {
        mark(&self.columns, column, " (hidden column)", text);
    }
}

fn mark(ranges: &[Range<u32>], index: u32, words: &str, text: &mut String) {
    let after = ranges.partition_point(|range| range.start <= index);
    if ranges[..after]
        .last()
        .is_some_and(|range| range.contains(&index))
    {
        text.push_str(words);
    }
}

pub(super) fn check_cells(count: usize) -> Result<(), Fault> {
    if count > MAX_CELLS {
        return Err(Fault::Limit(format!(
            "has a sheet of more than {MAX_CELLS} cells"
        )));
    }
    Ok(())
}

/// `cells` are in order. Empty rows and columns are left out.
pub(super) fn write(
    cells: &[Cell],
    text: &str,
    mut hidden: Hidden,
    document: &mut Document,
) -> Result<(), Fault> {
    hidden.tidy();
    // Words after several empty rows are the title or header of another table.
    let starts_table = |above: &Cell, below: &Cell| {
        below.at.0 - above.at.0 > 2 && below.text(text).starts_with(char::is_alphabetic)
    };
    for table in cells.chunk_by(|above, below| !starts_table(above, below)) {
        // Lone cells above the table, such as a title, are prose.
        let captions = table.chunk_by(same_row).position(|row| row.len() > 1);
        let (captions, table) = table.split_at(captions.unwrap_or(0));
        for cell in captions {
            let mut caption = match cell.is_markdown {
                true => cell.text(text).to_owned(),
                false => document.escape(cell.text(text)),
            };
            hidden.mark_row(cell.at.0, &mut caption);
            hidden.mark_column(cell.at.1, &mut caption);
            document.block(&caption);
        }
        let table = grid(table, text, &hidden, document)?;
        document.block(&table);
        Fault::check_text(document.len())?;
    }
    Ok(())
}

fn same_row(a: &Cell, b: &Cell) -> bool {
    a.at.0 == b.at.0
}

fn grid(
    cells: &[Cell],
    text: &str,
    hidden: &Hidden,
    document: &mut Document,
) -> Result<String, Fault> {
    let mut columns = Vec::from_iter(FxHashSet::from_iter(cells.iter().map(|cell| cell.at.1)));
    columns.sort_unstable();
    let place = |cell: &Cell| columns.partition_point(|&other| other < cell.at.1);
    let size: usize = cells
        .chunk_by(same_row)
        .map(|row| place(&row[row.len() - 1]) + 1)
        .sum();
    if size > cells.len() * MAX_SPARSENESS {
        return Ok(list(cells, text, hidden, document));
    }
    check_cells(size)?;
    let mut table = PipeTable::new(columns.len());
    let mut row = Vec::new();
    for (index, filled) in cells.chunk_by(same_row).enumerate() {
        row.clear();
        for cell in filled {
            row.resize(place(cell), String::new());
            row.push(cell.markdown(text, document));
        }
        hidden.mark_row(filled[0].at.0, &mut row[place(&filled[0])]);
        if index == 0 {
            row.resize(columns.len(), String::new());
            for (title, column) in row.iter_mut().zip(&columns) {
                hidden.mark_column(*column, title);
            }
        }
        table.add_row(&row);
    }
    Ok(table.finish())
}

fn list(cells: &[Cell], text: &str, hidden: &Hidden, document: &mut Document) -> String {
    let mut table = PipeTable::new(2);
    table.add_row(&["Cell", "Value"]);
    for cell in cells {
        let mut name = name(cell.at);
        hidden.mark_row(cell.at.0, &mut name);
        hidden.mark_column(cell.at.1, &mut name);
        table.add_row(&[name, cell.markdown(text, document)]);
    }
    table.finish()
}

/// Such as `B7`.
fn name((row, column): (u32, u32)) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters: Vec<char> = places
        .map(|rest| char::from(b'A' + (rest % 26) as u8))
        .collect();
    format!(
        "{}{}",
        String::from_iter(letters.iter().rev()),
        u64::from(row) + 1
    )
}
