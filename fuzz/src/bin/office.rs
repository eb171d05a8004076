//! The parts of an office file, zipped here so that a changed byte doesn't just fail a checksum.
//! Names and contents alternate, separated by lines of `--`, since a binary part holds any byte.

#![no_main]

use std::io::{Cursor, Write};

use fetch_guard_fuzz::{abort_on_our_panics, convert};
use zip::write::{SimpleFileOptions, ZipWriter};

fn fields(parts: &[u8]) -> impl Iterator<Item = &[u8]> {
    const SEPARATOR: &[u8] = b"\n--\n";
    let mut rest = Some(parts);
    std::iter::from_fn(move || {
        let all = rest?;
        let end = all
            .windows(SEPARATOR.len())
            .position(|bytes| bytes == SEPARATOR);
        rest = end.map(|end| &all[end + SEPARATOR.len()..]);
        Some(&all[..end.unwrap_or(all.len())])
    })
}

fn zipped(parts: &[u8]) -> Option<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut fields = fields(parts);
    while let (Some(name), Some(contents)) = (fields.next(), fields.next()) {
        archive
            .start_file(String::from_utf8_lossy(name), options)
            .ok()?;
        archive.write_all(contents).ok()?;
    }
    Some(archive.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(init: abort_on_our_panics(), |parts: &[u8]| {
    if let Some(file) = zipped(parts) {
        convert(&file, None);
    }
});
