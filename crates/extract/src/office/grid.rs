//! A table whose cells have edges rather than columns, as in DOC, RTF and PPT.

use super::markup::Markup;

/// Edges that are closer than this are one. The formats' units are all far below a point.
const TOLERANCE: i32 = 30;

#[derive(Default)]
pub(super) struct Grid {
    /// Each row's cells, and their edges from the first's left to the last's right.
    rows: Vec<(Vec<Markup>, Vec<i32>)>,
    /// The finished cells of the open row.
    cells: Vec<Markup>,
    pub open_cell: Markup,
}

impl Grid {
    pub fn end_cell(&mut self) {
        self.cells.push(std::mem::take(&mut self.open_cell));
    }

    pub fn end_row(&mut self, edges: &[i32]) {
        let edges = edges[..edges.len().min(self.cells.len() + 1)].to_vec();
        self.rows.push((std::mem::take(&mut self.cells), edges));
    }

    /// A merged cell is only wider than the others, so the edges of all rows make the columns.
    pub fn write(mut self, out: &mut Markup) {
        if !self.open_cell.is_empty() {
            self.end_cell();
        }
        self.end_row(&[]);
        self.rows.retain(|(cells, _)| !cells.is_empty());
        let mut lines: Vec<i32> = Vec::new();
        // Rows of equal length whose edges differ a little still share their columns.
        if !self
            .rows
            .windows(2)
            .all(|pair| pair[0].0.len() == pair[1].0.len())
        {
            lines.extend(self.rows.iter().flat_map(|(_, edges)| edges));
            lines.sort_unstable();
            lines.dedup_by(|next, kept| next.saturating_sub(*kept) < TOLERANCE);
        }
        let column = |edge: &i32| lines.partition_point(|line| line <= edge).saturating_sub(1);
        out.close_lists(0);
        out.raw("<table>");
        for (cells, edges) in self.rows {
            out.raw("<tr>");
            if let Some(skipped @ 1..) = edges.first().map(column) {
                out.open_cell(Some(skipped), None);
            }
            for (index, cell) in cells.into_iter().enumerate() {
                let span =
                    |sides: &[i32]| column(&sides[1]).saturating_sub(column(&sides[0])).max(1);
                out.open_cell(edges.get(index..index + 2).map(span), None);
                out.append(cell);
            }
        }
        out.raw("</table>");
    }
}
