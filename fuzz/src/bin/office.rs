//! The parts of an office file, zipped here so that a changed byte doesn't just fail a checksum.
//! Names and contents alternate, separated by zero bytes.

#![no_main]

use std::io::{Cursor, Write};

use fetch_guard_fuzz::{abort_on_our_panics, convert};
use zip::write::{SimpleFileOptions, ZipWriter};

fn zipped(parts: &[u8]) -> Option<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut fields = parts.split(|&byte| byte == 0);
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
