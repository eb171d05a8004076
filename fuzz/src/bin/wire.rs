//! A reply from a parser process that has been taken over.

#![no_main]

use fetch_guard_extract::{ExtractError, Extracted, wire};

type Reply = Result<Extracted, ExtractError>;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(contents) = wire::read_frame(&mut &*bytes) {
        assert_eq!(contents, bytes[4..4 + contents.len()]);
    }
    let Ok(mut reply) = wire::decode::<Reply>(bytes) else {
        return;
    };
    let frame = wire::encode(&reply).unwrap();
    let contents = wire::read_frame(&mut &frame[..]).unwrap();
    assert_eq!(wire::decode::<Reply>(&contents).as_ref(), Ok(&reply));
    if let Ok(extracted) = &mut reply {
        wire::settle_offsets(extracted);
        fetch_guard_fuzz::check_offsets(extracted);
    }
});
