//! The container of DOC, PPT and XLS files.

use std::io::{Cursor, Read};

use cfb::CompoundFile;

use super::fault::Fault;
use crate::attempt;

pub(super) const SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

pub(super) struct Compound<'a> {
    file: CompoundFile<Cursor<&'a [u8]>>,
    length: u64,
}

impl<'a> Compound<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        let file = attempt(|| CompoundFile::open(Cursor::new(bytes)).ok());
        Ok(Self {
            file: file.ok_or(Fault::Damaged)?,
            length: bytes.len() as u64,
        })
    }

    pub fn has(&self, stream: &str) -> bool {
        self.file.is_stream(stream)
    }

    /// No stream is longer than its file, whatever it claims.
    pub fn stream(&mut self, name: &str) -> Result<Vec<u8>, Fault> {
        let read = || {
            let mut bytes = Vec::new();
            let stream = self.file.open_stream(name).ok()?;
            stream.take(self.length).read_to_end(&mut bytes).ok()?;
            Some(bytes)
        };
        attempt(read).ok_or(Fault::Damaged)
    }
}
