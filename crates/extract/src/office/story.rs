//! A run of paragraphs in DOC or RTF. Each says only at its end what it is, and in which table.

use super::fields::Fields;
use super::grid::Grid;
use super::look::Look;
use super::markup::{Markup, Paragraph};

const MAX_TABLE_DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Story {
    out: Markup,
    /// The open tables, from the outermost in.
    tables: Vec<Grid>,
    /// The text of the open paragraph.
    pub line: Markup,
    pub fields: Fields,
    /// The lines of code that came last.
    code: Markup,
}

impl Story {
    pub fn text(&mut self, text: &str, look: Look) {
        self.fields.text(text, look, &mut self.line);
    }

    pub fn line_break(&mut self) {
        if !self.fields.in_instruction() {
            self.line.raw("<br>");
        }
    }

    /// `tables` is how many are round the paragraph.
    pub fn end_paragraph(&mut self, paragraph: &Paragraph, is_code: bool, tables: usize) {
        let line = std::mem::take(&mut self.line);
        self.enter(tables);
        if is_code {
            self.code.append(line);
            return self.code.raw("\n");
        }
        self.end_code();
        if !line.is_empty() {
            let out = self.innermost();
            out.open_paragraph(paragraph);
            out.append(line);
            out.close_paragraph();
        }
    }

    /// Adds whole blocks after the last paragraph.
    pub fn add_blocks(&mut self, blocks: Markup) {
        if !blocks.is_empty() {
            self.end_code();
            self.innermost().close_lists(0);
            self.innermost().append(blocks);
        }
    }

    /// Follows the end of the cell's last paragraph.
    pub fn end_cell(&mut self) {
        self.end_code();
        if let Some(table) = self.tables.last_mut() {
            table.end_cell();
        }
    }

    pub fn end_row(&mut self, tables: usize, edges: &[i32]) {
        self.enter(tables.max(1));
        if let Some(table) = self.tables.last_mut() {
            table.end_row(edges);
        }
    }

    pub fn finish(mut self) -> Markup {
        self.end_paragraph(&Paragraph::default(), false, 0);
        self.out
    }

    fn end_code(&mut self) {
        let code = std::mem::take(&mut self.code);
        if !code.is_empty() {
            let out = self.innermost();
            out.close_lists(0);
            out.raw("<pre>");
            out.append(code);
            out.raw("</pre>");
        }
    }

    fn enter(&mut self, tables: usize) {
        let tables = tables.min(MAX_TABLE_DEPTH);
        if tables != self.tables.len() {
            self.end_code();
        }
        while self.tables.len() > tables {
            let table = self.tables.pop().unwrap_or_default();
            table.write(self.innermost());
        }
        self.tables.resize_with(tables, Grid::default);
    }

    fn innermost(&mut self) -> &mut Markup {
        let table = self.tables.last_mut();
        table.map_or(&mut self.out, |table| &mut table.open_cell)
    }
}
