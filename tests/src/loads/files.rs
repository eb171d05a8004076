//! Small files that cost much to read.

use std::io::Write;

use flate2::write::{GzEncoder, ZlibEncoder};
use flate2::{Compression, Crc};

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder
        .write_all(bytes)
        .and_then(|()| encoder.finish())
        .expect("it writes to memory")
}

/// `start`, and then `piece` until there are about so many MiB, as members of one gzip stream.
pub(super) fn gzip_of_repeats(start: &str, piece: &str, mebibytes: usize) -> Vec<u8> {
    let one = gzip(piece.repeat((1 << 20) / piece.len()).as_bytes());
    [gzip(start.as_bytes()), one.repeat(mebibytes)].concat()
}

/// Its one page expands twice, to 2 GiB. The filters are named indirectly, so only memory tells.
pub(super) fn nested_pdf() -> Vec<u8> {
    let mut inner = flate2::Compress::new(Compression::fast(), true);
    let mut mebibyte = || {
        let mut block = Vec::with_capacity(1 << 20);
        inner
            .compress_vec(&[b' '; 1 << 20], &mut block, flate2::FlushCompress::Full)
            .expect("it fits");
        block
    };
    let once = [mebibyte(), mebibyte().repeat(2047)].concat();
    let mut outer = ZlibEncoder::new(Vec::new(), Compression::default());
    let twice = outer
        .write_all(&once)
        .and_then(|()| outer.finish())
        .expect("it writes to memory");
    let head = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n5 0 obj[/FlateDecode/FlateDecode]endobj\n\
         4 0 obj<</Filter 5 0 R/Length {}>>stream\n",
        twice.len()
    );
    [
        head.as_bytes(),
        &twice,
        b"\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF",
    ]
    .concat()
}

/// A sheet with a first cell, and one at its far corner.
pub(super) fn far_cell_ods() -> Vec<u8> {
    let cell = |text| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let content = format!(
        r#"<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
        xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
        <office:body><office:spreadsheet><table:table table:name="S"><table:table-row>{}</table:table-row>
        <table:table-row table:number-rows-repeated="20000"><table:table-cell/></table:table-row>
        <table:table-row><table:table-cell table:number-columns-repeated="1000"/>{}</table:table-row>
        </table:table></office:spreadsheet></office:body></office:document-content>"#,
        cell("near"),
        cell("far")
    );
    stored_zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("content.xml", &content),
    ])
}

fn stored_zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let (mut zip, mut directory) = (Vec::new(), Vec::new());
    for (name, content) in parts {
        let mut crc = Crc::new();
        crc.update(content.as_bytes());
        let sizes = [
            crc.sum(),
            content.len() as u32,
            content.len() as u32,
            name.len() as u32,
        ]
        .map(u32::to_le_bytes);
        let (fields, offset) = (
            [&[20, 0, 0, 0, 0, 0, 0, 0, 33, 0][..], sizes.as_flattened()].concat(),
            zip.len() as u32,
        );
        directory.extend(
            [
                &b"PK\x01\x02\x14\0"[..],
                &fields,
                &[0; 10],
                &offset.to_le_bytes(),
                name.as_bytes(),
            ]
            .concat(),
        );
        zip.extend(
            [
                &b"PK\x03\x04"[..],
                &fields,
                name.as_bytes(),
                content.as_bytes(),
            ]
            .concat(),
        );
    }
    let (count, places) = (
        parts.len() as u8,
        [directory.len() as u32, zip.len() as u32].map(u32::to_le_bytes),
    );
    [
        &zip[..],
        &directory,
        b"PK\x05\x06\0\0\0\0",
        &[count, 0, count, 0],
        places.as_flattened(),
        &[0, 0],
    ]
    .concat()
}
