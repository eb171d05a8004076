//! Finds the parts of a DOC file: its tables of structure, and its characters.

use encoding_rs::WINDOWS_1252;

use crate::office::binary::{Reader, decode};
use crate::office::compound::Compound;
use crate::office::fault::Fault;

/// The structures that the file's header points to, by their places in its list.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Styles = 1,
    FootnoteReferences = 2,
    FootnoteTexts = 3,
    CommentReferences = 4,
    CommentTexts = 5,
    Margins = 11,
    CharacterPages = 12,
    ParagraphPages = 13,
    Fonts = 15,
    Pieces = 33,
    CommentAuthors = 36,
    EndnoteReferences = 46,
    EndnoteTexts = 47,
    Lists = 73,
    ListUses = 74,
}

/// A UTF-16 unit of the text, and its offset in the main stream, by which it is formatted.
#[derive(Clone, Copy)]
pub(super) struct Character {
    pub unit: u16,
    pub offset: u32,
}

pub(super) struct File {
    pub main: Vec<u8>,
    table: Vec<u8>,
    pub data: Vec<u8>,
}

impl File {
    pub fn open(file: &mut Compound<'_>) -> Result<Self, Fault> {
        let main = file.stream("WordDocument")?;
        let field = |offset| Reader::at(&main, offset).u16().ok_or(Fault::Damaged);
        let (version, flags) = (field(2)?, field(10)?);
        if flags & 0x100 != 0 {
            return Err(Fault::Locked);
        } else if version < 0xC0 {
            return Err(Fault::TooOld("Word 95 or older"));
        }
        Ok(Self {
            table: file.stream(if flags & 0x200 == 0 {
                "0Table"
            } else {
                "1Table"
            })?,
            data: file.stream("Data").unwrap_or_default(),
            main,
        })
    }

    /// Empty if there is none. The levels of lists run on past the end that is given for them.
    pub fn part(&self, part: Part) -> &[u8] {
        let mut entry = Reader::at(&self.main, 0x9A + part as usize * 8);
        let found = entry
            .u32()
            .zip(entry.u32())
            .and_then(|(start, length)| match part {
                Part::Lists if length > 0 => self.table.get(start..),
                _ => Reader::at(&self.table, start).take(length),
            });
        found.unwrap_or_default()
    }

    /// The lengths of the body, footnotes, margins, macros, comments, endnotes and text boxes.
    pub fn story_lengths(&self) -> [usize; 7] {
        let mut lengths = Reader::at(&self.main, 0x4C);
        std::array::from_fn(|_| lengths.u32().unwrap_or(0))
    }

    /// The whole text, from the pieces that it is stored in.
    pub fn characters(&self) -> Option<Vec<Character>> {
        let mut part = Reader(self.part(Part::Pieces));
        while part.u8()? == 1 {
            let length = part.u16()?;
            part.skip(length)?;
        }
        let length = part.u32()?;
        let (positions, pieces) = positions(part.take(length)?, 8);
        let mut characters = Vec::new();
        for (range, piece) in positions.windows(2).zip(pieces) {
            let (length, place) = (range[1].checked_sub(range[0])?, Reader::at(piece, 2).u32()?);
            // Pieces could share their bytes without end.
            if characters.len() + length > self.main.len() {
                return None;
            }
            let (start, width, units): (_, _, Vec<u16>) = if place & 1 << 30 != 0 {
                let start = (place & !(3 << 30)) / 2;
                let text = decode(Reader::at(&self.main, start).take(length)?, WINDOWS_1252);
                (start, 1, text.encode_utf16().collect())
            } else {
                let (pairs, _) = Reader::at(&self.main, place).take(length * 2)?.as_chunks();
                (
                    place,
                    2,
                    pairs.iter().copied().map(u16::from_le_bytes).collect(),
                )
            };
            let offsets = (start as u32..).step_by(width);
            characters.extend(
                units
                    .into_iter()
                    .zip(offsets)
                    .map(|(unit, offset)| Character { unit, offset }),
            );
        }
        Some(characters)
    }
}

/// Splits a table that lists positions, then an entry of `size` bytes for each gap between them.
pub(super) fn positions(table: &[u8], size: usize) -> (Vec<usize>, impl Iterator<Item = &[u8]>) {
    let count = table.len().saturating_sub(4) / (4 + size);
    let mut fields = Reader(table);
    let positions = (0..=count).map_while(|_| fields.u32()).collect();
    (positions, fields.0.chunks_exact(size.max(1)))
}
