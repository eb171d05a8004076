//! The tree of records that PPT files are made of, and the shapes in DOC files too ([MS-ODRAW]).

use encoding_rs::UTF_16LE;

use super::binary::{Reader, decode_terminated};

const PROPERTIES: [usize; 2] = [0xF00B, 0xF122];

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub kind: usize,
    pub instance: usize,
    pub body: &'a [u8],
}

pub(super) fn records(bytes: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let mut rest = Reader(bytes);
    std::iter::from_fn(move || {
        let (instance, kind, length) = (rest.u16()? >> 4, rest.u16()?, rest.u32()?);
        let body = rest.take(length.min(rest.0.len()))?;
        Some(Record {
            kind,
            instance,
            body,
        })
    })
}

impl<'a> Record<'a> {
    pub fn all(self, kind: usize) -> impl Iterator<Item = Self> {
        records(self.body).filter(move |child| child.kind == kind)
    }

    /// The descendant that the first child of each kind leads to.
    pub fn find(self, path: &[usize]) -> Option<Self> {
        path.iter()
            .try_fold(self, |parent, &kind| parent.all(kind).next())
    }

    pub fn at(self, offset: usize) -> Reader<'a> {
        Reader::at(self.body, offset)
    }

    pub fn utf16(self) -> String {
        self.at(0).utf16(self.body.len() / 2).unwrap_or_default()
    }

    /// The records that a later PowerPoint added to this one, under a tag such as `___PPT9`.
    pub fn extension(self, tag: &str) -> Option<Self> {
        const TAGS: usize = 0x1388;
        const BINARY_TAG: usize = 0x138A;
        const TAG_DATA: usize = 0x138B;
        let mut tags = self.all(TAGS).flat_map(|tags| tags.all(BINARY_TAG));
        let is_named = |found: &Self| {
            found
                .find(&[STRING])
                .is_some_and(|name| name.utf16() == tag)
        };
        tags.find(is_named)?.find(&[TAG_DATA])
    }
}

pub(super) const STRING: usize = 0x0FBA;

/// A shape's property: a number, and the bytes that it counts if it is a long one.
pub(super) fn property(shape: Record<'_>, id: usize) -> Option<(usize, &[u8])> {
    let mut tables = records(shape.body).filter(|table| PROPERTIES.contains(&table.kind));
    tables.find_map(|table| {
        let (mut entries, mut long) = (table.at(0), table.at(table.instance * 6));
        for _ in 0..table.instance {
            let (key, value) = (entries.u16()?, entries.u32()?);
            let bytes = if key & 0x8000 != 0 {
                long.take(value)
            } else {
                None
            };
            if key & 0x3FFF == id {
                return Some((value, bytes.unwrap_or_default()));
            }
        }
        None
    })
}

pub(super) fn description(shape: Record<'_>) -> String {
    const DESCRIPTION: usize = 0x0381;
    let (_, text) = property(shape, DESCRIPTION).unwrap_or_default();
    decode_terminated(text, UTF_16LE)
}
