//! The formatting of a PPT text: runs of paragraphs and of characters, whose masks say which
//! fields follow.

use crate::office::binary::Reader;
use crate::office::look::{Look, Script};
use crate::office::numbering::SlideRule;
use crate::symbols::SymbolFont;

#[derive(Clone, Copy, Default)]
pub(super) struct ParagraphFormat {
    pub depth: usize,
    pub has_bullet: Option<bool>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RunFormat {
    pub look: Look,
    /// The font of private-use codes.
    pub signs: Option<SymbolFont>,
    /// Which of the text's numbering rules applies.
    pub rule: usize,
}

/// Each format comes with the position where it ends.
#[derive(Default)]
pub(super) struct Formats {
    paragraphs: Vec<(usize, ParagraphFormat)>,
    runs: Vec<(usize, RunFormat)>,
}

impl Formats {
    /// They cover one more character than the text has.
    pub fn read(mut fields: Reader<'_>, length: usize, fonts: &[Option<SymbolFont>]) -> Self {
        Self {
            paragraphs: spans(&mut fields, length, paragraph),
            runs: spans(&mut fields, length, |fields| run(fields, fonts)),
        }
    }

    pub fn paragraph(&self, position: usize) -> ParagraphFormat {
        covering(&self.paragraphs, position).1
    }

    /// The run at a position, and its end.
    pub fn run(&self, position: usize) -> (usize, RunFormat) {
        covering(&self.runs, position)
    }
}

fn covering<T: Copy + Default>(spans: &[(usize, T)], position: usize) -> (usize, T) {
    let found = spans.get(spans.partition_point(|(end, _)| *end <= position));
    found.copied().unwrap_or((usize::MAX, T::default()))
}

fn spans<T>(
    fields: &mut Reader<'_>,
    length: usize,
    read: impl Fn(&mut Reader<'_>) -> Option<T>,
) -> Vec<(usize, T)> {
    let mut end = 0;
    let next = || {
        end += (end <= length).then(|| fields.u32())??;
        Some((end, read(fields)?))
    };
    std::iter::from_fn(next).collect()
}

/// Reads a field of 16 bits, if the mask has it.
fn optional(fields: &mut Reader<'_>, mask: usize, bits: usize) -> Option<usize> {
    (mask & bits != 0).then(|| fields.u16())?
}

/// Passes over the fields that the mask has. Each is given by its bits and its size.
fn skip(fields: &mut Reader<'_>, mask: usize, sizes: &[(usize, usize)]) -> Option<()> {
    let present = sizes.iter().filter(|(bits, _)| mask & bits != 0);
    fields.skip(present.map(|(_, size)| size).sum()).map(drop)
}

fn paragraph(fields: &mut Reader<'_>) -> Option<ParagraphFormat> {
    let (depth, mask) = (fields.u16()?, fields.u32()?);
    let bullet = optional(fields, mask, 0xF).filter(|_| mask & 1 == 1);
    // The bullet's looks, the alignment, spacings and margins.
    fields.skip((mask & 0xFDD0).count_ones() as usize * 2)?;
    skip(fields, mask, &[(0x20, 4)])?;
    let tabs = optional(fields, mask, 0x10_0000).unwrap_or(0);
    skip(
        fields.skip(tabs * 4)?,
        mask,
        &[(0x1_0000, 2), (0xE_0000, 2), (0x20_0000, 2)],
    )?;
    Some(ParagraphFormat {
        depth,
        has_bullet: bullet.map(|flags| flags & 1 == 1),
    })
}

fn run(fields: &mut Reader<'_>, fonts: &[Option<SymbolFont>]) -> Option<RunFormat> {
    let mask = fields.u32()?;
    let style = optional(fields, mask, 0xFFFF).unwrap_or(0);
    let font = |index: Option<usize>| *fonts.get(index?)?;
    let own_font = font(optional(fields, mask, 0x1_0000));
    skip(fields, mask, &[(0x20_0000, 2), (0x40_0000, 2)])?;
    let signs = font(optional(fields, mask, 0x80_0000));
    let size = optional(fields, mask, 0x2_0000);
    skip(fields, mask, &[(0x4_0000, 4)])?;
    let shift = optional(fields, mask, 0x8_0000).unwrap_or(0) as i16;
    let look = Look {
        bold: style & mask & 1 != 0,
        italic: style & mask & 2 != 0,
        script: Script::shifted(shift.into()),
        hidden: size == Some(1),
        font: own_font,
        ..Look::default()
    };
    Some(RunFormat {
        look,
        signs,
        rule: style >> 10 & 0xF,
    })
}

/// The numbering rules that PowerPoint 2000 added, up to the 16 that a run can name.
pub(super) fn rules(mut fields: Reader<'_>) -> Vec<Option<SlideRule>> {
    #[rustfmt::skip]
    const SCHEMES: [&str; 19] = [
        "alphaLcPeriod", "alphaUcPeriod", "arabicParenR", "arabicPeriod", "romanLcParenBoth",
        "romanLcParenR", "romanLcPeriod", "romanUcPeriod", "alphaLcParenBoth", "alphaLcParenR",
        "alphaUcParenBoth", "alphaUcParenR", "arabicParenBoth", "arabicPlain", "romanUcParenBoth",
        "romanUcParenR", "ea1ChsPlain", "ea1ChsPeriod", "circleNumDbPlain",
    ];
    let rule = |_| {
        let fields = &mut fields;
        let mask = fields.u32()?;
        skip(fields, mask, &[(0x80_0000, 2)])?;
        let is_numbered = optional(fields, mask, 0x200_0000) == Some(1);
        let scheme = optional(fields, mask, 0x100_0000).unwrap_or(3);
        let start = optional(fields, mask, 0x100_0000).unwrap_or(1);
        // What was added to the characters' format, and to their languages.
        let mask = fields.u32()?;
        skip(fields, mask, &[(0x10_0000, 4)])?;
        let mask = fields.u32()?;
        skip(
            fields,
            mask,
            &[(1, 2), (2, 2), (4, 2), (0x40, 2), (0x20, 4)],
        )?;
        Some(is_numbered.then(|| SlideRule::numbered(SCHEMES.get(scheme).unwrap_or(&""), start)))
    };
    (0..16).map_while(rule).collect()
}
