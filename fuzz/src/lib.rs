//! What must hold for every input.

use std::{panic, process};

use fetch_guard_extract::{ExtractError, Extracted, Extraction, Mode, Source};
use fetch_guard_extract::{extract, extraction_for};

/// The converter recovers when a library panics. A panic of its own is a finding even then.
pub fn abort_on_our_panics() {
    panic::set_hook(Box::new(|info| {
        eprintln!("{info}");
        if info
            .location()
            .is_none_or(|at| at.file().contains("crates/extract"))
        {
            process::abort();
        }
    }));
}

/// Converts `bytes`, in a mode that their length picks, and checks the result.
pub fn convert(bytes: &[u8], content_type: Option<&str>) {
    let source = Source {
        bytes,
        content_type,
        url: Some("https://example.com/a/b"),
    };
    let mode = [Mode::Main, Mode::FullPage][bytes.len() % 2];
    let expected = extraction_for(source, mode);
    match extract(source, mode) {
        Ok(extracted) => {
            assert_eq!(Some(extracted.extraction), expected);
            check_offsets(&extracted);
            if extracted.extraction != Extraction::PlainText {
                assert!(
                    !extracted.text.contains('\u{e0041}'),
                    "a tag character got through"
                );
            }
        }
        Err(ExtractError::Unsupported(_)) => assert_eq!(expected, None),
        Err(_) => assert_eq!(expected, Some(Extraction::Document)),
    }
}

pub fn check_offsets(extracted: &Extracted) {
    let headings = extracted.headings.iter().map(|heading| heading.offset);
    let anchors = extracted.anchors.iter().map(|anchor| anchor.offset);
    assert!(headings.clone().is_sorted(), "headings are out of order");
    for offset in headings.chain(anchors) {
        assert!(
            extracted.text.is_char_boundary(offset),
            "bad offset {offset}"
        );
    }
}
