//! Splits RTF into groups, control words and text.

pub(super) enum Token<'a> {
    Open,
    Close,
    /// A control word and its number. A control symbol is a word of one character.
    Word(&'a str, Option<i32>),
    /// Bytes in the code page of the current font.
    Text(&'a [u8]),
    /// One such byte, which was written in hexadecimal.
    Byte(u8),
}

pub(super) struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    fn take_while(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let length = self.0.iter().take_while(|byte| test(byte)).count();
        self.0.split_off(..length).unwrap_or_default()
    }

    fn take_if(&mut self, byte: u8) -> bool {
        self.0.first() == Some(&byte) && self.0.split_off_first().is_some()
    }

    fn control(&mut self) -> Option<Token<'a>> {
        let word = self.take_while(u8::is_ascii_alphabetic);
        if word.is_empty() {
            let symbol = self.0.split_off(..1)?;
            return Some(match symbol {
                b"\\" | b"{" | b"}" => Token::Text(symbol),
                b"\r" | b"\n" => Token::Word("par", None),
                b"'" => {
                    let digits = str::from_utf8(self.0.split_off(..2)?).unwrap_or_default();
                    Token::Byte(u8::from_str_radix(digits, 16).unwrap_or(b'?'))
                }
                _ => Token::Word(str::from_utf8(symbol).unwrap_or_default(), None),
            });
        }
        let has_sign = self.0.get(1).is_some_and(u8::is_ascii_digit) && self.take_if(b'-');
        let digits = str::from_utf8(self.take_while(u8::is_ascii_digit)).ok()?;
        let number = digits
            .parse::<i32>()
            .ok()
            .map(|size| if has_sign { -size } else { size });
        self.take_if(b' ');
        if word == b"bin" {
            self.0
                .split_off(..usize::try_from(number.unwrap_or(0)).unwrap_or(0))?;
        }
        Some(Token::Word(str::from_utf8(word).ok()?, number))
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.take_while(|byte| matches!(byte, b'\r' | b'\n'));
        let text = self.take_while(|byte| !matches!(byte, b'\\' | b'{' | b'}' | b'\r' | b'\n'));
        if !text.is_empty() {
            return Some(Token::Text(text));
        }
        match self.0.split_off_first()? {
            b'{' => Some(Token::Open),
            b'}' => Some(Token::Close),
            _ => self.control(),
        }
    }
}
