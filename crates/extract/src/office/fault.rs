//! Why a file gave no text.

/// One string, link or part can be used any number of times, so a small file can ask for more.
pub(super) const MAX_TEXT: usize = 128 << 20;

#[derive(Debug)]
pub(super) enum Fault {
    Damaged,
    Locked,
    /// The name of a version of the format that is not read.
    TooOld(&'static str),
    /// What the file does that is past a limit.
    Limit(String),
}

impl Fault {
    pub fn check_text(length: usize) -> Result<(), Self> {
        if length > MAX_TEXT {
            let limit = MAX_TEXT >> 20;
            return Err(Self::Limit(format!("holds more than {limit} MiB of text")));
        }
        Ok(())
    }
}
