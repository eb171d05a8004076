//! Reads a DOC file's rules for numbering.

use super::file::{File, Part};
use crate::office::binary::Reader;
use crate::office::label::{MAX_LIST_DEPTH, Numerals};
use crate::office::numbering::{Level, Levels, List, Numbering};

/// Damaged rules leave the lists after them with bullets.
pub(super) fn read(file: &File) -> Numbering {
    let mut numbering = Numbering::default();
    read_definitions(Reader(file.part(Part::Lists)), &mut numbering);
    read_uses(Reader(file.part(Part::ListUses)), &mut numbering);
    numbering
}

fn read_definitions(mut part: Reader<'_>, numbering: &mut Numbering) -> Option<()> {
    let count = part.u16()?;
    for definition in part.take(count * 28)?.chunks(28) {
        let depths = if definition[26] & 1 == 1 {
            1
        } else {
            MAX_LIST_DEPTH
        };
        let mut levels = Levels::default();
        for slot in &mut levels[..depths] {
            *slot = Some(level(&mut part)?);
        }
        numbering
            .definitions
            .insert(Reader(definition).u32()?, Box::new(levels));
    }
    Some(())
}

fn read_uses(mut part: Reader<'_>, numbering: &mut Numbering) -> Option<()> {
    let count = part.u32()?;
    for (index, usage) in part.take(count * 16)?.chunks(16).enumerate() {
        let list = numbering.lists.entry(index + 1).or_insert(List {
            definition: Reader(usage).u32()?,
            ..List::default()
        });
        part.skip(4);
        for _ in 0..usage[12] {
            let (mut start, flags) = (part.u32()?, part.u32()?);
            let depth = (flags & 0xF).min(MAX_LIST_DEPTH - 1);
            if flags & 0x20 != 0 {
                let level = level(&mut part)?;
                start = level.start;
                list.levels.push((depth, level));
            }
            list.restarts[depth] = (flags & 0x10 != 0).then_some(start);
        }
    }
    Some(())
}

fn level(part: &mut Reader<'_>) -> Option<Level> {
    let fixed = part.take(28)?;
    let text = part
        .skip(usize::from(fixed[24]) + usize::from(fixed[25]))?
        .string16()?;
    // The lowest codes stand for the numbers of the levels.
    let piece = |c| match c {
        '\0'..='\x08' => format!("%{}", c as u8 + 1),
        _ => c.to_string(),
    };
    let pattern: String = text.chars().map(piece).collect();
    let mut level = Level::new(
        Numerals::numbered(fixed[4].into()),
        &pattern,
        Reader(fixed).u32()?,
    );
    level.legal = fixed[5] & 4 != 0;
    level.restarts = fixed[5] & 8 == 0 || fixed[26] > 0;
    Some(level)
}
