//! The blocks of a DOCX part: paragraphs, tables and imported files.

use super::chunk::{self, Chunk};
use super::runs::Runs;
use super::styles::Format;
use crate::office::drawing;
use crate::office::fault::Fault;
use crate::office::fields::Fields;
use crate::office::markup::{Markup, Paragraph};
use crate::office::numbering::Numbering;
use crate::office::package::Package;
use crate::office::rtf;
use crate::office::shapes::write_graphic;
use crate::office::xml::Element;

pub(super) struct Writer<'a, 'b> {
    pub runs: Runs<'a>,
    pub numbering: Numbering,
    pub package: &'a mut Package<'b>,
    /// Reads a DOCX file that this one imports.
    pub read_document: &'a dyn Fn(&mut Package<'_>) -> Result<Markup, Fault>,
    /// How many tables are open.
    pub tables: usize,
    /// The imported parts that wait for the tables to end.
    pub chunks: Vec<String>,
}

impl Writer<'_, '_> {
    /// Turns to another part, and gives its text.
    pub fn open_part(&mut self, part: &str) -> Result<String, Fault> {
        self.runs.links = self.package.relationships(part)?;
        self.runs.fields = Fields::default();
        self.package.take_text(part)
    }

    pub fn blocks(&mut self, parent: &Element<'_>) -> Result<(), Fault> {
        let mut code = String::new();
        for block in parent.elements() {
            let format = self
                .runs
                .styles
                .apply(Format::default(), block.child("pPr"));
            if format.look.code && block.find("vanish").is_none() && !format.look.hidden {
                verbatim(block, &mut code);
                code.push('\n');
                continue;
            }
            self.code(&mut code);
            match block.name() {
                "p" => self.paragraph(block, format)?,
                "tbl" => self.table(block)?,
                "altChunk" => self
                    .chunks
                    .extend(self.runs.links.named_by(block, "id").map(String::from)),
                "del" | "moveFrom" | "Fallback" => {}
                name if name.ends_with("Pr") => {}
                _ => self.blocks(block)?,
            }
            self.import_chunks()?;
        }
        self.code(&mut code);
        if parent.name() != "sdtContent" && parent.name() != "sdt" {
            self.runs.out.close_lists(0);
        }
        Ok(())
    }

    fn code(&mut self, code: &mut String) {
        if !code.is_empty() {
            self.runs.out.close_lists(0);
            self.runs.out.element("pre", &std::mem::take(code));
        }
    }

    fn import_chunks(&mut self) -> Result<(), Fault> {
        if self.tables > 0 {
            return Ok(());
        }
        for part in std::mem::take(&mut self.chunks) {
            let out = &mut self.runs.out;
            out.close_lists(0);
            match chunk::read(self.package.take(&part)?, &part) {
                Chunk::Page(page) => out.page(page),
                Chunk::Text(text) => text.lines().for_each(|line| out.line(line)),
                Chunk::Rtf(bytes) => out.append(rtf::read(&bytes)?.0),
                Chunk::Docx(bytes) => {
                    let document = self.package.nested(&bytes, self.read_document)?;
                    out.append(document);
                }
            }
        }
        Ok(())
    }

    fn paragraph(&mut self, paragraph: &Element<'_>, mut format: Format) -> Result<(), Fault> {
        // A paragraph whose mark is deleted or hidden runs on into the next, and is not counted.
        let mark = paragraph
            .child("pPr")
            .and_then(|properties| properties.child("rPr"));
        let is_off = |name| {
            mark.and_then(|mark| mark.child(name))
                .is_some_and(Element::is_on)
        };
        let list = format
            .list
            .filter(|_| !["del", "moveFrom", "vanish"].into_iter().any(is_off));
        let label = list.and_then(|(id, depth)| self.numbering.next(id, depth));
        let depth = list.unwrap_or_default().1.max(format.indent);
        self.runs.out.open_paragraph(&Paragraph {
            heading: format.heading,
            depth: if label.is_some() { depth } else { 0 },
            label,
        });
        format.look = format.look.of_paragraph();
        let mut floats = Vec::new();
        self.runs.write(paragraph, format, &mut floats);
        self.runs.fields.end_paragraph();
        self.runs.out.close_paragraph();
        for float in floats {
            if float.name() == "txbxContent" {
                self.blocks(float)?;
                continue;
            }
            let (out, links) = (&mut self.runs.out, &self.runs.links);
            write_graphic(float, &mut drawing::Writer::new(out, links), self.package)?;
        }
        Ok(())
    }

    fn table(&mut self, table: &Element<'_>) -> Result<(), Fault> {
        self.runs.out.close_lists(0);
        self.runs.out.raw("<table>");
        // A table's style can shade its cells.
        let bare_paper = std::mem::replace(&mut self.runs.bare_paper, false);
        self.tables += 1;
        self.cells(table)?;
        self.tables -= 1;
        self.runs.bare_paper = bare_paper;
        self.runs.out.raw("</table>");
        Ok(())
    }

    fn cells(&mut self, parent: &Element<'_>) -> Result<(), Fault> {
        for element in parent.elements() {
            let number = |group, name| element.child(group)?.number_value(name);
            match element.name() {
                "tr" if element
                    .child("trPr")
                    .is_some_and(|row| row.child("del").is_some()) => {}
                "tr" => {
                    self.runs.out.raw("<tr>");
                    if let Some(skipped @ 1..) = number("trPr", "gridBefore") {
                        self.runs.out.open_cell(Some(skipped), None);
                    }
                    self.cells(element)?;
                }
                "tc" => {
                    self.runs.out.open_cell(number("tcPr", "gridSpan"), None);
                    self.blocks(element)?;
                }
                "sdt" | "sdtContent" | "customXml" => self.cells(element)?,
                _ => {}
            }
        }
        Ok(())
    }
}

fn verbatim(parent: &Element<'_>, code: &mut String) {
    for element in parent.elements() {
        match element.name() {
            "t" => code.push_str(&element.text()),
            "tab" => code.push('\t'),
            "br" | "cr" => code.push('\n'),
            "pPr" | "del" | "moveFrom" => {}
            _ => verbatim(element, code),
        }
    }
}
