//! Writes a range of a DOC file's characters, some of which end paragraphs or mark fields.

use rustc_hash::FxHashMap;

use super::changes::Ranges;
use super::file::{Character, File, Part};
use super::styles::{Run, Styles};
use super::{lists, objects};
use crate::office::look::Look;
use crate::office::markup::Paragraph;
use crate::office::numbering::Numbering;
use crate::office::story::Story;

const OBJECT: u16 = 0x01;
const CELL_END: u16 = 0x07;
const LINE_BREAK: u16 = 0x0B;
const PAGE_BREAK: u16 = 0x0C;
const PARAGRAPH_END: u16 = 0x0D;
const COLUMN_BREAK: u16 = 0x0E;
const FIELD_BEGIN: u16 = 0x13;
const FIELD_SEPARATOR: u16 = 0x14;
const FIELD_END: u16 = 0x15;
const FIXED_HYPHEN: u16 = 0x1E;

pub(super) struct Writer<'a> {
    file: &'a File,
    styles: Styles<'a>,
    runs: Ranges<'a>,
    paragraphs: Ranges<'a>,
    numbering: Numbering,
    /// The label of each reference to a note, by the offset of its character.
    pub references: FxHashMap<u32, String>,
}

impl<'a> Writer<'a> {
    pub fn new(file: &'a File) -> Self {
        Self {
            file,
            styles: Styles::read(file),
            runs: Ranges::read(file, Part::CharacterPages),
            paragraphs: Ranges::read(file, Part::ParagraphPages),
            numbering: lists::read(file),
            references: FxHashMap::default(),
        }
    }

    pub fn story(&mut self, characters: &[Character]) -> Story {
        let mut story = Story::default();
        let ends_paragraph =
            |c: &Character| matches!(c.unit, CELL_END | PAGE_BREAK | PARAGRAPH_END);
        for paragraph in characters.split_inclusive(ends_paragraph) {
            self.paragraph(paragraph, &mut story);
        }
        story
    }

    fn paragraph(&mut self, characters: &[Character], story: &mut Story) {
        let mark = characters[characters.len() - 1];
        let format = self.styles.paragraph(self.paragraphs.at(mark.offset));
        if format.ends_row {
            return story.end_row(format.tables, &format.edges);
        }
        let inherited = Run {
            look: format.run.look.of_paragraph(),
            ..Run::default()
        };
        let changes = |character: &Character| self.runs.at(character.offset);
        let mut run = inherited;
        for part in characters.chunk_by(|a, b| std::ptr::eq(changes(a), changes(b))) {
            run = self.styles.run(inherited, changes(&part[0]));
            run.look.bold &= format.heading.is_none();
            if !run.is_deleted {
                self.run(part, run, story);
            }
        }
        // A paragraph whose mark is deleted or hidden runs on into the next, and is not counted.
        let ends_cell = mark.unit == CELL_END || format.ends_inner_cell;
        if (run.is_deleted || run.look.hidden) && !ends_cell {
            return;
        }
        let is_counted = mark.unit != PAGE_BREAK;
        let label = is_counted
            .then(|| self.numbering.next(format.list, format.depth))
            .flatten();
        let paragraph = Paragraph {
            heading: format.heading,
            depth: if label.is_some() { format.depth } else { 0 },
            label,
        };
        story.end_paragraph(&paragraph, format.run.look.code, format.tables);
        if ends_cell {
            story.end_cell();
        }
    }

    fn run(&self, characters: &[Character], run: Run, story: &mut Story) {
        let is_text = |c: &Character| c.unit >= 0x20 || c.unit == u16::from(b'\t');
        for part in characters.chunk_by(|a, b| is_text(a) && is_text(b)) {
            let reference = self.references.get(&part[0].offset);
            reference.iter().for_each(|label| story.line.plain(label));
            match (part[0].unit, run.symbol) {
                (OBJECT, _) => self.object(run, story),
                (LINE_BREAK | COLUMN_BREAK, _) => story.line_break(),
                (FIELD_BEGIN, _) => story.fields.begin(),
                (FIELD_SEPARATOR, _) => story.fields.separate(&mut story.line),
                (FIELD_END, _) => story.fields.end(run.look, &mut story.line),
                (FIXED_HYPHEN, _) => story.text("-", run.look),
                _ if !is_text(&part[0]) => {}
                (_, Some(sign)) => story.text(
                    &sign.to_string().repeat(part.len()),
                    Look {
                        font: None,
                        ..run.look
                    },
                ),
                _ => {
                    let units: Vec<u16> = part.iter().map(|character| character.unit).collect();
                    story.text(&String::from_utf16_lossy(&units), run.look);
                }
            }
        }
    }

    fn object(&self, run: Run, story: &mut Story) {
        let Some(offset) = run.data else { return };
        if story.fields.in_instruction() {
            story
                .fields
                .choose(objects::choice(&self.file.data, offset));
        } else if !run.look.hidden {
            story
                .line
                .picture(&objects::description(&self.file.data, offset).unwrap_or_default());
        }
    }
}
