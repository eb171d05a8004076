//! Reads the little-endian fields of the binary formats. Past the end, each gives `None`.

use encoding_rs::{Encoding, UTF_16LE, WINDOWS_1252};

/// The bytes that are still to be read. Unsigned fields come as `usize`, since most are indexes.
#[derive(Clone, Copy, Default)]
pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn at(bytes: &'a [u8], offset: usize) -> Self {
        Self(bytes.get(offset..).unwrap_or_default())
    }

    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub fn skip(&mut self, length: usize) -> Option<&mut Self> {
        self.take(length)?;
        Some(self)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn u8(&mut self) -> Option<usize> {
        Some(self.take(1)?[0].into())
    }

    pub fn u16(&mut self) -> Option<usize> {
        Some(u16::from_le_bytes(self.array()?).into())
    }

    pub fn u32(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(self.array()?) as usize)
    }

    pub fn i16(&mut self) -> Option<i32> {
        Some(i16::from_le_bytes(self.array()?).into())
    }

    pub fn i32(&mut self) -> Option<i32> {
        Some(i32::from_le_bytes(self.array()?))
    }

    pub fn u64(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.array()?))
    }

    pub fn f64(&mut self) -> Option<f64> {
        self.u64().map(f64::from_bits)
    }

    pub fn utf16(&mut self, units: usize) -> Option<String> {
        Some(decode(self.take(units.checked_mul(2)?)?, UTF_16LE))
    }

    /// UTF-16 after its length in 16 bits.
    pub fn string16(&mut self) -> Option<String> {
        let units = self.u16()?;
        self.utf16(units)
    }

    /// UTF-16 after its length in 32 bits, which are all set where there is no string.
    pub fn string32(&mut self) -> Option<String> {
        match self.u32()? {
            0xFFFF_FFFF => Some(String::new()),
            units => self.utf16(units),
        }
    }
}

pub(super) fn decode(bytes: &[u8], encoding: &'static Encoding) -> String {
    encoding.decode_without_bom_handling(bytes).0.into_owned()
}

/// Text that ends at its first zero, if it has one.
pub(super) fn decode_terminated(bytes: &[u8], encoding: &'static Encoding) -> String {
    let mut text = decode(bytes, encoding);
    text.truncate(text.find('\0').unwrap_or(text.len()));
    text
}

pub(super) fn code_page(number: usize) -> &'static Encoding {
    let known = u16::try_from(number).ok();
    let encoding = known.and_then(codepage::to_encoding_no_replacement);
    encoding.unwrap_or(WINDOWS_1252)
}
