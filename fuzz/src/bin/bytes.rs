//! Anything served without a type. Its seeds are PDFs, RTF and the older office formats.

#![no_main]

use fetch_guard_fuzz::{abort_on_our_panics, convert};

libfuzzer_sys::fuzz_target!(init: abort_on_our_panics(), |bytes: &[u8]| {
    convert(bytes, None);
});
