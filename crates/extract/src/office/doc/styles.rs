//! A DOC file's formatting, as far as it carries meaning.

use encoding_rs::UTF_16LE;

use super::changes;
use super::file::{File, Part};
use crate::office::binary::{Reader, decode_terminated};
use crate::office::look::{self, Look, Script};
use crate::symbols::SymbolFont;

/// Styles can be based on each other in a circle.
const MAX_ANCESTORS: usize = 16;
/// Far more changes than a style makes.
const MAX_STYLE_BYTES: usize = 512;
/// Enough for the definition of the widest row, which comes early among its changes.
const MAX_PARAGRAPH_BYTES: usize = 4096;

#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub look: Look,
    pub is_deleted: bool,
    /// The sign that stands in the character's place.
    pub symbol: Option<char>,
    /// Where a picture or a form field's settings are, in the data stream.
    pub data: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Format {
    pub run: Run,
    pub heading: Option<usize>,
    pub list: usize,
    pub depth: usize,
    /// How many tables are round the paragraph.
    pub tables: usize,
    pub ends_inner_cell: bool,
    /// The paragraph is only the mark at the end of a row, whose cells have these edges.
    pub ends_row: bool,
    pub edges: Vec<i32>,
}

#[derive(Default)]
struct Style<'a> {
    parent: usize,
    heading: Option<usize>,
    is_code: bool,
    paragraph: &'a [u8],
    run: &'a [u8],
}

pub(super) struct Styles<'a> {
    styles: Vec<Style<'a>>,
    fonts: Vec<Option<SymbolFont>>,
    data: &'a [u8],
}

impl<'a> Styles<'a> {
    pub fn read(file: &'a File) -> Self {
        let mut sheet = Reader(file.part(Part::Styles));
        let mut entries = std::iter::from_fn(|| sheet.u16().and_then(|length| sheet.take(length)));
        let fixed = entries
            .next()
            .and_then(|header| Reader::at(header, 2).u16());
        let styles = entries.map(|entry| style(entry, fixed.unwrap_or(10)).unwrap_or_default());
        let mut table = Reader::at(file.part(Part::Fonts), 4);
        let fonts = std::iter::from_fn(|| table.u8().and_then(|length| table.take(length)));
        let name = |font| decode_terminated(Reader::at(font, 39).0, UTF_16LE);
        Self {
            styles: styles.collect(),
            fonts: fonts.map(|font| SymbolFont::named(&name(font))).collect(),
            data: &file.data,
        }
    }

    /// A style's ancestors, then the style.
    fn lineage(&self, index: usize) -> impl Iterator<Item = &Style<'a>> {
        let all = std::iter::successors(self.styles.get(index), |style| {
            self.styles.get(style.parent)
        });
        Vec::from_iter(all.take(MAX_ANCESTORS)).into_iter().rev()
    }

    /// `list` is a style's index, and then changes.
    pub fn paragraph(&self, list: &[u8]) -> Format {
        const IN_DATA_STREAM: usize = 0x6646;
        let mut list = Reader(list);
        let mut format = Format::default();
        for style in self.lineage(list.u16().unwrap_or(0)) {
            format.apply(style.paragraph);
            format.heading = style.heading.or(format.heading);
            format.run = self.apply(format.run, style.run);
            format.run.look.code |= style.is_code;
        }
        format.apply(list.0);
        if let Some((IN_DATA_STREAM, mut operand)) = changes::each(list.0).next() {
            let mut long = Reader::at(self.data, operand.u32().unwrap_or(usize::MAX));
            let length = long.u16().unwrap_or(0).min(MAX_PARAGRAPH_BYTES);
            format.apply(long.take(length).unwrap_or_default());
        }
        format
    }

    pub fn run(&self, mut run: Run, list: &[u8]) -> Run {
        const STYLE: usize = 0x4A30;
        let named = changes::each(list).find(|(code, _)| *code == STYLE);
        let index = named.and_then(|(_, mut operand)| operand.u16());
        for style in index.into_iter().flat_map(|index| self.lineage(index)) {
            run = self.apply(run, style.run);
            run.look.code |= style.is_code;
        }
        self.apply(run, list)
    }

    fn apply(&self, mut run: Run, list: &[u8]) -> Run {
        let before = run.look;
        let font = |index: usize| self.fonts.get(index).copied().flatten();
        for (code, mut operand) in changes::each(list) {
            let (byte, word) = (
                { operand }.u8().unwrap_or(0),
                { operand }.u16().unwrap_or(0),
            );
            // From 0x80, a switch is relative to the style.
            let switch = |inherited: bool| (byte & 1 == 1) != (byte >= 0x80 && inherited);
            let look = &mut run.look;
            match code {
                0x0800 => run.is_deleted = switch(false),
                0x0835 => look.bold = switch(before.bold),
                0x0836 => look.italic = switch(before.italic),
                0x0837 => look.struck = switch(before.struck),
                0x2A53 => look.struck |= switch(false),
                0x083C => look.hidden = switch(before.hidden),
                // The size, in half points.
                0x4A43 => look.hidden |= matches!(word, 1..=2),
                0x2A48 => look.script = Script::numbered(byte),
                0x4845 => look.script = look.script.moved((word as i16).into()),
                0x4A4F => look.font = font(word),
                0x6A09 => {
                    run.symbol = Reader::at(operand.0, 2)
                        .u16()
                        .map(|code| Look::symbol(font(word), code))
                }
                0x6A03 => run.data = operand.u32(),
                _ => {}
            }
        }
        run
    }
}

impl Format {
    fn apply(&mut self, list: &[u8]) {
        for (code, mut operand) in changes::each(list) {
            let byte = { operand }.u8().unwrap_or(0);
            match code {
                0x2640 => self.heading = (byte < 9).then_some(byte + 1),
                0x460B => self.list = operand.u16().filter(|&list| list < 0x7FF).unwrap_or(0),
                0x260A => self.depth = byte,
                0x2416 => self.tables = self.tables.max(byte),
                0x6649 => self.tables = byte,
                0x244B => self.ends_inner_cell = byte == 1,
                0x2417 | 0x244C => self.ends_row = byte == 1,
                0xD608 => {
                    operand.u8();
                    self.edges = (0..=byte).map_while(|_| operand.i16()).collect();
                }
                _ => {}
            }
        }
    }
}

/// `fixed` is the length of the fields before the name.
fn style(entry: &[u8], fixed: usize) -> Option<Style<'_>> {
    const TITLE: usize = 62;
    let mut fields = Reader(entry);
    let (built_in, kind) = (fields.u16()? & 0xFFF, fields.u16()?);
    let mut fields = Reader::at(entry, fixed);
    let name = fields.string16()?;
    fields.skip(2)?;
    let mut changes = || {
        let length = fields.u16()?;
        let list = fields.take(length)?;
        fields.skip(length % 2);
        Some(&list[..length.min(MAX_STYLE_BYTES)])
    };
    let is_paragraph = kind & 0xF == 1;
    let paragraph = is_paragraph.then(|| changes()?.get(2..)).flatten();
    Some(Style {
        parent: kind >> 4,
        heading: matches!(built_in, 1..=9)
            .then_some(built_in)
            .or((built_in == TITLE).then_some(1)),
        is_code: look::names_code(&name),
        paragraph: paragraph.unwrap_or_default(),
        run: changes().unwrap_or_default(),
    })
}
