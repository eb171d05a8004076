//! The framing between the agent and its parser processes.
//!
//! A frame is a little-endian `u32` length and that many bytes. A job is two frames, its
//! description and then the body; the reply is one. A hostile page may have taken the parser over,
//! so the agent checks a reply before it uses any offset in it.

use std::io::{self, Read};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Extracted;

/// The most that one frame may hold. Text can be longer than the compressed document it came from.
pub const MAX_FRAME: usize = 256 << 20;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum WireError {
    #[error("a message of {0} bytes is over the limit of {MAX_FRAME}")]
    TooLong(usize),
    #[error("a message is malformed")]
    Malformed,
}

/// The prefix of a frame of `length` bytes.
pub fn prefix(length: usize) -> Result<[u8; 4], WireError> {
    within_limit(length).map(|length| (length as u32).to_le_bytes())
}

/// The length that a frame's prefix announces.
pub fn length(prefix: [u8; 4]) -> Result<usize, WireError> {
    within_limit(u32::from_le_bytes(prefix) as usize)
}

fn within_limit(length: usize) -> Result<usize, WireError> {
    if length > MAX_FRAME {
        return Err(WireError::TooLong(length));
    }
    Ok(length)
}

/// A whole frame that holds `message`.
pub fn encode(message: &impl Serialize) -> Result<Vec<u8>, WireError> {
    let mut frame = postcard::to_io(message, vec![0; 4]).map_err(|_| WireError::Malformed)?;
    let prefix = prefix(frame.len() - 4)?;
    frame[..4].copy_from_slice(&prefix);
    Ok(frame)
}

/// The message in a frame's contents.
pub fn decode<T: DeserializeOwned>(contents: &[u8]) -> Result<T, WireError> {
    postcard::from_bytes(contents).map_err(|_| WireError::Malformed)
}

/// Reads the contents of the next frame.
pub fn read_frame(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut prefix = [0; 4];
    input.read_exact(&mut prefix)?;
    let mut contents = vec![0; length(prefix).map_err(io::Error::other)?];
    input.read_exact(&mut contents)?;
    Ok(contents)
}

/// Makes every offset safe to slice the text with, and puts them in order.
pub fn settle_offsets(extracted: &mut Extracted) {
    let text = &extracted.text;
    extracted
        .headings
        .retain(|heading| text.is_char_boundary(heading.offset));
    extracted.headings.sort_by_key(|heading| heading.offset);
    extracted
        .anchors
        .retain(|anchor| text.is_char_boundary(anchor.offset));
}
