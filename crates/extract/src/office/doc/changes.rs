//! The lists of property changes that format a DOC file's text, and where each applies.

use super::file::{File, Part, positions};
use crate::office::binary::Reader;

const PAGE: usize = 512;

/// Each change's code and operand.
pub(super) fn each(list: &[u8]) -> impl Iterator<Item = (usize, Reader<'_>)> {
    const TABLE_DEFINITION: usize = 0xD608;
    let mut rest = Reader(list);
    std::iter::from_fn(move || {
        let code = rest.u16()?;
        let length = match code >> 13 {
            0 | 1 => 1,
            2 | 4 | 5 => 2,
            3 => 4,
            7 => 3,
            _ if code == TABLE_DEFINITION => rest.u16()?.checked_sub(1)?,
            _ => rest.u8()?,
        };
        Some((code, Reader(rest.take(length)?)))
    })
}

/// Ranges of the main stream in order, each with its changes. A paragraph's start with its style.
pub(super) struct Ranges<'a>(Vec<(u32, u32, &'a [u8])>);

impl<'a> Ranges<'a> {
    pub fn read(file: &'a File, part: Part) -> Self {
        let (_, numbers) = positions(file.part(part), 4);
        let mut ranges = Vec::new();
        for number in numbers.take(file.main.len() / PAGE) {
            let start = (Reader(number).u32().unwrap_or(0) & 0x3F_FFFF) * PAGE;
            if let Some(page) = Reader::at(&file.main, start).take(PAGE) {
                let count = usize::from(page[PAGE - 1]);
                ranges.extend((0..count).map_while(|index| range(page, count, index, part)));
            }
        }
        ranges.sort_by_key(|(start, ..)| *start);
        Self(ranges)
    }

    pub fn at(&self, offset: u32) -> &'a [u8] {
        let after = self.0.partition_point(|(start, ..)| *start <= offset);
        let range = self.0[..after].last().filter(|(_, end, _)| offset < *end);
        range.map_or(&[], |(.., changes)| changes)
    }
}

fn range(page: &[u8], count: usize, index: usize, part: Part) -> Option<(u32, u32, &[u8])> {
    let is_paragraph = matches!(part, Part::ParagraphPages);
    let mut bounds = Reader::at(page, index * 4);
    let entry = (count + 1) * 4 + index * if is_paragraph { 13 } else { 1 };
    let place = Reader::at(page, entry).u8()? * 2;
    let mut changes = Reader::at(page, place);
    let length = match changes.u8()? {
        _ if place == 0 => 0,
        0 if is_paragraph => changes.u8()? * 2,
        words if is_paragraph => words * 2 - 1,
        bytes => bytes,
    };
    Some((
        bounds.u32()? as u32,
        bounds.u32()? as u32,
        changes.take(length).unwrap_or_default(),
    ))
}
