//! Pipe tables.

/// Readers pad short rows themselves, so a sparse table that is wider than this need not pay for it.
const MAX_PADDED_WIDTH: usize = 16;

/// A table whose cells are Markdown already. The first row is its header.
pub(crate) fn pipe_table(rows: &[Vec<String>]) -> String {
    let mut table = PipeTable::new(rows.iter().map(|row| filled(row)).max().unwrap_or(0));
    rows.iter().for_each(|row| table.add_row(row));
    table.finish()
}

/// The same, row by row.
pub(crate) struct PipeTable {
    out: String,
    width: usize,
}

impl PipeTable {
    pub(crate) fn new(width: usize) -> Self {
        Self {
            out: String::new(),
            width,
        }
    }

    /// An empty row is left out.
    pub(crate) fn add_row(&mut self, row: &[impl AsRef<str>]) {
        let (out, filled) = (&mut self.out, filled(row));
        if filled == 0 {
            return;
        }
        let is_header = out.is_empty();
        let cells = if is_header || self.width <= MAX_PADDED_WIDTH {
            self.width
        } else {
            filled
        };
        out.push_str(if is_header { "|" } else { "\n|" });
        for column in 0..cells {
            let cell = row.get(column).map_or("", |cell| cell.as_ref().trim());
            if !cell.is_empty() {
                out.push(' ');
            }
            for character in cell.chars() {
                match character {
                    '|' => out.push_str("\\|"),
                    '\n' => out.push_str("<br>"),
                    '\r' => {}
                    _ => out.push(character),
                }
            }
            out.push_str(" |");
        }
        if is_header {
            out.push_str("\n|");
            out.push_str(&" --- |".repeat(self.width));
        }
    }

    pub(crate) fn finish(self) -> String {
        self.out
    }
}

fn filled(row: &[impl AsRef<str>]) -> usize {
    let last = row
        .iter()
        .rposition(|cell| !cell.as_ref().trim().is_empty());
    last.map_or(0, |last| last + 1)
}
