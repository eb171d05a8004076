//! The tree of records in a PPT file, and the directory of their latest versions.

use rustc_hash::FxHashMap;

use crate::office::binary::Reader;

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

/// Each save can add to the stream, and leave older versions of slides in it.
pub(super) struct Directory<'a> {
    stream: &'a [u8],
    offsets: FxHashMap<usize, usize>,
    /// How many more bytes may be handed out, since many ids could name one record.
    budget: usize,
}

impl<'a> Directory<'a> {
    /// The directory as of the save whose record is at `offset`, and the document's record.
    pub fn read(stream: &'a [u8], mut offset: usize) -> Option<(Self, Record<'a>)> {
        let mut directory = Self {
            stream,
            offsets: FxHashMap::default(),
            budget: stream.len() * 2,
        };
        let document = records(stream.get(offset..)?).next()?.at(16).u32()?;
        loop {
            let mut save = directory.at(offset)?.at(8);
            let (earlier, entries) = (save.u32()?, save.u32()?);
            let mut entries = directory.at(entries)?.at(0);
            while let Some(entry) = entries.u32() {
                for id in (entry & 0xF_FFFF..).take(entry >> 20) {
                    directory.offsets.entry(id).or_insert(entries.u32()?);
                }
            }
            if earlier == 0 || earlier >= offset {
                let document = directory.get(document)?;
                return Some((directory, document));
            }
            offset = earlier;
        }
    }

    fn at(&mut self, offset: usize) -> Option<Record<'a>> {
        let record = records(self.stream.get(offset..)?).next()?;
        self.budget = self.budget.checked_sub(record.body.len())?;
        Some(record)
    }

    pub fn get(&mut self, id: usize) -> Option<Record<'a>> {
        self.at(*self.offsets.get(&id)?)
    }
}
