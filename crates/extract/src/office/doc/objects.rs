//! The form fields and pictures of a DOC file, which lie in its data stream.

use crate::office::binary::Reader;
use crate::office::fields;
use crate::office::records::{self, records};

/// Word's own limits.
const MAX_ENTRIES: usize = 25;
const MAX_ENTRY_UNITS: usize = 255;

/// A picture's properties come before its pixels, and within this many bytes.
const MAX_PROPERTY_BYTES: usize = 4096;

/// What follows the header of the object at `offset`.
fn contents(data: &[u8], offset: usize) -> Reader<'_> {
    Reader::at(data, offset.saturating_add(68))
}

pub(super) fn description(data: &[u8], offset: usize) -> Option<String> {
    let Reader(bytes) = contents(data, offset);
    let shape = records(&bytes[..bytes.len().min(MAX_PROPERTY_BYTES)]).next()?;
    Some(records::description(shape))
}

/// What a tick box or a drop-down shows.
pub(super) fn choice(data: &[u8], offset: usize) -> Option<String> {
    let mut fields = contents(data, offset);
    if fields.u32()? != 0xFFFF_FFFF {
        return None;
    }
    let flags = fields.u16()?;
    let skip_string = |fields: &mut Reader<'_>| {
        let units = fields.u16()?;
        fields.skip(units * 2 + 2).map(drop)
    };
    skip_string(fields.skip(4)?)?;
    let default = fields.u16()?;
    // Its format, two help texts and two macros.
    (0..5).try_for_each(|_| skip_string(&mut fields))?;
    let count = fields.skip(2).and_then(Reader::u16).unwrap_or(0);
    fields.skip(2);
    let entries = (0..count.min(MAX_ENTRIES)).map_while(|_| {
        let units = fields.u16().filter(|&units| units <= MAX_ENTRY_UNITS)?;
        fields.utf16(units)
    });
    fields::choice(
        flags & 3,
        flags >> 2 & 0x1F,
        default,
        &Vec::from_iter(entries),
    )
}
