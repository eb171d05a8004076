//! Finds the latest version of each of a PPT file's records.

use rustc_hash::FxHashMap;

use crate::office::records::{Record, records};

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
