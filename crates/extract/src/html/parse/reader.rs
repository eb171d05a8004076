//! Feeds the tokenizer long runs, found with vector instructions.

use std::convert::Infallible;

/// Reads text that holds no carriage return and no NUL.
pub(super) struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(html: &'a str) -> Self {
        Self {
            rest: html.as_bytes(),
        }
    }
}

impl html5gum::Reader for Reader<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn read_byte(&mut self) -> Result<Option<u8>, Infallible> {
        Ok(self.rest.split_off_first().copied())
    }

    #[inline(always)]
    fn try_read_string(&mut self, word: &[u8], case_sensitive: bool) -> Result<bool, Infallible> {
        let found = self.rest.get(..word.len()).is_some_and(|start| {
            start == word || (!case_sensitive && start.eq_ignore_ascii_case(word))
        });
        if found {
            self.rest = &self.rest[word.len()..];
        }
        Ok(found)
    }

    // Inlined, `stops` is a constant and the match folds away.
    #[inline(always)]
    fn read_until<'b>(
        &'b mut self,
        stops: &[u8],
        _: &'b mut [u8; 4],
    ) -> Result<Option<&'b [u8]>, Infallible> {
        let Some(first) = self.rest.first() else {
            return Ok(None);
        };
        let is_stop = |byte: &u8| stops.iter().fold(false, |any, stop| any | (stop == byte));
        let length = match *stops {
            _ if is_stop(first) => Some(1),
            [one, 0, b'\r'] => memchr::memchr(one, self.rest),
            [one, two, 0, b'\r'] => memchr::memchr2(one, two, self.rest),
            _ => self.rest.iter().position(is_stop),
        };
        let (run, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(Some(run))
    }
}
