//! What Excel's formats share about a workbook: its fonts, number formats and strings.

use rustc_hash::FxHashMap;
use ssfmt::DateSystem;

use super::sheet::{Position, Sheet};
use super::text::Text;
use crate::office::binary::Reader;
use crate::office::fault::Fault;
use crate::office::look::{Look, Script};
use crate::office::number_format::{NumberFormat, general};
use crate::symbols::SymbolFont;

pub(super) enum Value<'a> {
    Number(f64),
    /// An index into the workbook's strings.
    Shared(usize),
    Text(&'a Text),
    Plain(&'a str),
}

impl Value<'_> {
    pub fn boolean(is_true: bool) -> Self {
        Self::Plain(if is_true { "TRUE" } else { "FALSE" })
    }

    pub fn error(code: usize) -> Self {
        Self::Plain(match code {
            0x00 => "#NULL!",
            0x07 => "#DIV/0!",
            0x0F => "#VALUE!",
            0x17 => "#REF!",
            0x1D => "#NAME?",
            0x24 => "#NUM!",
            _ => "#N/A",
        })
    }

    /// A number in 30 bits, with flags for an integer and for hundredths.
    pub fn packed(bits: i32) -> Self {
        let number = match bits & 2 {
            0 => f64::from_bits(u64::from(bits as u32 & !3) << 32),
            _ => f64::from(bits >> 2),
        };
        Self::Number(if bits & 1 == 0 {
            number
        } else {
            number / 100.0
        })
    }
}

#[derive(Default)]
pub(super) struct Book {
    pub dates: DateSystem,
    pub fonts: Vec<Look>,
    pub strings: Vec<Text>,
    formats: FxHashMap<usize, NumberFormat>,
    /// Each cell style's font and number format.
    styles: Vec<(usize, usize)>,
}

/// The binary formats number them in 16 bits.
const MAX_FORMATS: usize = 1 << 16;

impl Book {
    pub fn counts_from_1904(&mut self, is_so: bool) {
        self.dates = if is_so {
            DateSystem::Date1904
        } else {
            DateSystem::Date1900
        };
    }

    pub fn add_format(&mut self, id: usize, code: &str) {
        self.formats
            .insert(id % MAX_FORMATS, NumberFormat::parse(code));
    }

    pub fn add_style(&mut self, font: usize, format: usize) {
        let format = format % MAX_FORMATS;
        self.formats
            .entry(format)
            .or_insert_with(|| NumberFormat::built_in(format));
        self.styles.push((font, format));
    }

    /// `runs` are pairs of a start and a font, as both binary formats have them.
    pub fn rich_text(&self, plain: String, runs: &[u8]) -> Text {
        let mut runs = Reader(runs);
        let runs = std::iter::from_fn(|| Some((runs.u16()?, self.fonts.get(runs.u16()?).copied())));
        Text::with_runs(plain, runs)
    }

    pub fn add_cell(
        &self,
        sheet: &mut Sheet<'_>,
        at: Position,
        style: usize,
        value: Value<'_>,
    ) -> Result<(), Fault> {
        let style = self.styles.get(style);
        let look = style.and_then(|(font, _)| self.fonts.get(*font));
        let look = look.copied().unwrap_or_default();
        let format = style.and_then(|(_, format)| self.formats.get(format));
        let text = match value {
            Value::Number(number) => {
                let shown = match format {
                    Some(format) => format.show(number, self.dates),
                    None => general(number),
                };
                return sheet.add(at, &shown, &[], look);
            }
            Value::Plain(text) => return sheet.add(at, text, &[], look),
            Value::Shared(index) => self.strings.get(index).ok_or(Fault::Damaged)?,
            Value::Text(text) => text,
        };
        let format = format.filter(|_| text.runs.is_empty());
        match format.and_then(|format| format.show_text(&text.plain)) {
            Some(shown) => sheet.add(at, &shown, &[], look),
            None => sheet.add(at, &text.plain, &text.runs, look),
        }
    }
}

/// A font's record in the binary formats, which differ in where they put the script.
pub(super) fn font(fields: &[u8], script_at: usize, name: &str) -> Option<Look> {
    Some(Look {
        struck: Reader::at(fields, 2).u8()? & 8 != 0,
        font: SymbolFont::named(name),
        script: Script::numbered(Reader::at(fields, script_at).u8()?),
        ..Look::default()
    })
}
