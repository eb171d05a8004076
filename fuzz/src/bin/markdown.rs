//! Anything served as Markdown.

#![no_main]

use fetch_guard_fuzz::{abort_on_our_panics, convert};

libfuzzer_sys::fuzz_target!(init: abort_on_our_panics(), |bytes: &[u8]| {
    convert(bytes, Some("text/markdown"));
});
