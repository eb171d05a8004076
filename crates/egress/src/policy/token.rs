//! Bearer tokens.

use std::fmt;
use std::path::Path;

use subtle::ConstantTimeEq;

use crate::supervisor;

/// A secret that names a caller. It does not print.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// The error names the file, and none of its content.
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes =
            supervisor::read_file(path).map_err(|error| format!("{}: {error}", path.display()))?;
        match String::from_utf8_lossy(&bytes).trim() {
            token if !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Self(token.into()))
            }
            _ => Err(format!(
                "{} must hold one token of printable ASCII, without spaces",
                path.display()
            )),
        }
    }

    /// Compares in constant time.
    pub fn is(&self, offered: &str) -> bool {
        offered.as_bytes().ct_eq(self.0.as_bytes()).into()
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.0)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Token")
    }
}
