//! Finds the tables that have no ruled lines, by the alignment of their cells.

use super::layout::{Line, Table};
use super::script;

/// The table that `lines` begin with, and how many lines it takes. Without one, how many lines are
/// known not to begin one.
pub(super) fn leading_table(lines: &[Line]) -> (Option<Table>, usize) {
    let first = &lines[0];
    if first.spans.len() < 2 {
        return (None, 1);
    }
    // The rest of a wrapped cell stands alone on its line, right of the first column.
    let in_table = |line: &&Line| line.spans.len() > 1 || line.x0 > first.spans[0].x1;
    let lines = &lines[..lines.iter().take_while(in_table).count()];
    (table(lines), lines.len())
}

fn table(lines: &[Line]) -> Option<Table> {
    if lines.iter().all(Line::is_monospaced) {
        return None;
    }
    let mut columns: Vec<(f32, f32)> = lines
        .iter()
        .flat_map(|line| &line.spans)
        .map(|span| (span.x0, span.x1))
        .collect();
    columns.sort_by(|a, b| a.0.total_cmp(&b.0));
    columns.dedup_by(|next, column| {
        let overlaps = next.0 < column.1;
        if overlaps {
            column.1 = column.1.max(next.1);
        }
        overlaps
    });
    let rows = lines.iter().filter(|line| line.spans.len() > 1).count();
    let spans: usize = lines.iter().map(|line| line.spans.len()).sum();
    let cells = rows * columns.len();
    if rows < 2
        || columns.len() < 2
        || cells < 6
        || cells > 3 * spans
        || (rows == 2 && cells > spans)
    {
        return None;
    }
    let mut table: Table = Vec::new();
    let mut shared = 0;
    for line in lines {
        if line.spans.len() > 1 {
            table.push(vec![Vec::new(); columns.len()]);
        }
        let row = table.last_mut()?;
        for span in &line.spans {
            let column = columns
                .partition_point(|column| column.0 <= span.x0)
                .checked_sub(1)?;
            shared += usize::from(line.spans.len() > 1 && !row[column].is_empty());
            row[column].push(span.text.clone());
        }
    }
    if lines.iter().all(|line| script::mostly_rtl(&line.text())) {
        table.iter_mut().for_each(|row| row.reverse());
    }
    (shared * 4 <= spans).then_some(table)
}
