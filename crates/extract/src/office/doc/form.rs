//! What a tick box or a drop-down of a DOC file shows.

use crate::office::binary::Reader;
use crate::office::fields;

/// Word's own limits.
const MAX_ENTRIES: usize = 25;
const MAX_ENTRY_UNITS: usize = 255;

/// `offset` is that of the field's settings in the data stream.
pub(super) fn choice(data: &[u8], offset: usize) -> Option<String> {
    let mut fields = Reader::at(data, offset.checked_add(68)?);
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
