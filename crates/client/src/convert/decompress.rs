//! Undoes `Content-Encoding`, each layer within the size limit.

use std::io::{self, Read};

use fetch_guard_egress::{ErrorKind, FetchError};
use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};

use crate::download::too_large;

const MAX_LAYERS: usize = 4;
pub(super) const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Decodes `body` in place. After an error it holds what could be decoded, up to the limit.
pub(super) fn decompress(
    body: &mut Vec<u8>,
    encoding: &str,
    limit: usize,
) -> Result<(), FetchError> {
    let damaged = |cause: String| {
        FetchError::new(
            ErrorKind::BadResponse,
            format!("the body's compression is damaged: {cause}"),
        )
    };
    // Like browsers, we pass over codings that are none, such as "utf-8".
    let encoding = encoding.to_ascii_lowercase();
    let layers = encoding
        .rsplit(',')
        .map(str::trim)
        .filter(|coding| ["gzip", "x-gzip", "deflate", "br", "zstd"].contains(coding));
    for (depth, coding) in layers.enumerate() {
        if depth == MAX_LAYERS {
            return Err(damaged(format!("it has more than {MAX_LAYERS} layers")));
        }
        if body.is_empty() {
            break;
        }
        let encoded = std::mem::take(body);
        body.reserve(encoded.len().saturating_mul(6).min(limit).min(4 << 20));
        let decoded = decode(coding, &encoded, body, limit);
        if body.len() > limit {
            body.truncate(limit);
            return Err(too_large(limit));
        }
        decoded.map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => FetchError::new(
                ErrorKind::IncompleteBody,
                format!("the body was cut off inside its {coding} stream"),
            ),
            _ => damaged(format!("{coding}: {error}")),
        })?;
    }
    Ok(())
}

/// Stops one byte past the limit.
fn decode(coding: &str, mut input: &[u8], output: &mut Vec<u8>, limit: usize) -> io::Result<()> {
    let mut read = |decoder: &mut dyn Read| {
        let room = limit.saturating_add(1) - output.len();
        decoder
            .take(room as u64)
            .read_to_end(output)
            .map(|_| output.len() <= limit)
    };
    match coding {
        "br" => read(&mut brotli_decompressor::Decompressor::new(input, 32 << 10))?,
        "zstd" => read(&mut zstd::Decoder::with_buffer(input)?).inspect_err(|error| {
            // Its C code passes our allocator by.
            if error.to_string().contains("not enough memory") {
                fetch_guard_sandbox::out_of_memory();
            }
        })?,
        // The standard says zlib, and some servers leave out its header.
        "deflate" if has_zlib_header(input) => read(&mut ZlibDecoder::new(input))?,
        "deflate" => read(&mut DeflateDecoder::new(input))?,
        // Further members count, and other bytes after the last are padding.
        _ => {
            while read(&mut GzDecoder::new(&mut input))? && input.starts_with(&GZIP_MAGIC) {}
            true
        }
    };
    Ok(())
}

fn has_zlib_header(input: &[u8]) -> bool {
    matches!(*input, [method, flags, ..] if method & 0xf == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31))
}

#[cfg(test)]
mod tests {
    use flate2::Compression;

    use super::*;

    fn encode(coding: &str, bytes: &[u8]) -> Vec<u8> {
        let mut encoder: Box<dyn Read> = match coding {
            "gzip" => Box::new(flate2::read::GzEncoder::new(bytes, Compression::fast())),
            "deflate" => Box::new(flate2::read::ZlibEncoder::new(bytes, Compression::fast())),
            "bare" => Box::new(flate2::read::DeflateEncoder::new(
                bytes,
                Compression::fast(),
            )),
            "br" => Box::new(brotli::CompressorReader::new(bytes, 4096, 3, 22)),
            _ => Box::new(zstd::stream::read::Encoder::new(bytes, 1).unwrap()),
        };
        let mut encoded = Vec::new();
        encoder.read_to_end(&mut encoded).unwrap();
        encoded
    }

    fn decoded(mut body: Vec<u8>, encoding: &str, limit: usize) -> Result<Vec<u8>, ErrorKind> {
        decompress(&mut body, encoding, limit)
            .map(|()| body)
            .map_err(|error| error.kind)
    }

    #[test]
    fn each_coding_decodes_up_to_the_limit_and_never_passes_a_part_as_whole() {
        let text: Vec<u8> = (0..20_000)
            .flat_map(|number: u32| number.to_string().into_bytes())
            .collect();
        for (format, coding) in [
            ("gzip", "GZip"),
            ("deflate", "deflate"),
            ("bare", "deflate"),
            ("br", "br"),
            ("zstd", "zstd"),
        ] {
            let encoded = encode(format, &text);
            assert_eq!(
                decoded(encoded.clone(), coding, text.len()).as_ref(),
                Ok(&text),
                "{format}"
            );
            assert_eq!(
                decoded(encoded.clone(), coding, text.len() - 1),
                Err(ErrorKind::TooLarge),
                "{format}"
            );
            assert!(
                decoded(encoded[..encoded.len() / 2].into(), coding, text.len()).is_err(),
                "{format}"
            );
        }
    }

    #[test]
    fn layers_come_off_last_first() {
        let twice = encode("br", &encode("gzip", &[b'x'; 100_000]));
        assert_eq!(
            decoded(twice.clone(), "gzip, identity, br", 100_000)
                .unwrap()
                .len(),
            100_000
        );
        assert_eq!(decoded(twice, "gzip, br", 99_999), Err(ErrorKind::TooLarge));
    }

    #[test]
    fn gzip_members_join_and_padding_is_ignored() {
        let body = [
            encode("gzip", b"one "),
            encode("gzip", b"two"),
            b"\r\n".into(),
        ]
        .concat();
        assert_eq!(decoded(body, "gzip", 99).unwrap(), b"one two");
    }
}
