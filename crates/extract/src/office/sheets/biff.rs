//! The records of an XLS workbook ([MS-XLS]), and the strings in them.

use encoding_rs::Encoding;

use crate::office::binary::{Reader, decode};

pub(super) const BEGIN: usize = 0x0809;
pub(super) const END: usize = 0x000A;
const CONTINUE: usize = 0x003C;

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub kind: usize,
    pub fields: Reader<'a>,
    /// The records after this one, the first of which may continue it.
    rest: Reader<'a>,
    /// Excel 95 and older have strings in a code page.
    code_page: Option<&'static Encoding>,
}

fn split<'a>(rest: &mut Reader<'a>) -> Option<(usize, Reader<'a>)> {
    let (kind, length) = (rest.u16()?, rest.u16()?);
    Some((kind, Reader(rest.take(length)?)))
}

pub(super) fn records<'a>(
    stream: &'a [u8],
    code_page: Option<&'static Encoding>,
) -> impl Iterator<Item = Record<'a>> {
    let mut rest = Reader(stream);
    std::iter::from_fn(move || {
        let (kind, fields) = split(&mut rest)?;
        Some(Record {
            kind,
            fields,
            rest,
            code_page,
        })
    })
}

impl Record<'_> {
    pub fn is_old(&self) -> bool {
        self.code_page.is_some()
    }

    /// Moves on to the record that continues this one.
    pub fn advance(&mut self) -> Option<()> {
        let (kind, fields) = split(&mut self.rest)?;
        self.fields = fields;
        (kind == CONTINUE).then_some(())
    }

    fn bytes(&mut self, length: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            if self.fields.0.is_empty() {
                self.advance()?;
            }
            bytes.extend(
                self.fields
                    .take(self.fields.0.len().min(length - bytes.len()))?,
            );
        }
        Some(bytes)
    }

    /// A string after its length in 8 bits.
    pub fn short_string(&mut self) -> Option<String> {
        let length = self.fields.u8()?;
        Some(self.characters(length)?.0)
    }

    /// A string after its length in 16 bits, and its runs.
    pub fn string(&mut self) -> Option<(String, Vec<u8>)> {
        let length = Reader(&self.bytes(2)?).u16()?;
        self.characters(length)
    }

    pub fn characters(&mut self, length: usize) -> Option<(String, Vec<u8>)> {
        if let Some(encoding) = self.code_page {
            return Some((decode(&self.bytes(length)?, encoding), Vec::new()));
        }
        let mut flags = self.fields.u8().or((length == 0).then_some(0))?;
        let runs = if flags & 8 != 0 {
            self.fields.u16()?
        } else {
            0
        };
        let phonetic = if flags & 4 != 0 {
            self.fields.u32()?
        } else {
            0
        };
        let mut units: Vec<u16> = Vec::new();
        while units.len() < length {
            // Each continuation says anew whether its characters take one byte or two.
            if self.fields.0.is_empty() {
                self.advance()?;
                flags = self.fields.u8()?;
                continue;
            }
            units.push(if flags & 1 == 0 {
                self.fields.u8()?
            } else {
                self.fields.u16()?
            } as u16);
        }
        let runs = self.bytes(runs * 4)?;
        self.bytes(phonetic)?;
        Some((String::from_utf16_lossy(&units), runs))
    }
}
