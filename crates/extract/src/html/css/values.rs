//! The value of one declaration.

use cssparser::color::{parse_hash_color, parse_named_color};
use cssparser::{ParseError, Parser, Token};

/// No value that we read is longer.
const MAX_TOKENS: usize = 16;

pub(super) type Parsed<T> = Result<T, ParseError<()>>;

/// Its tokens, with a function's arguments after its name.
#[derive(Default)]
pub(super) struct Value<'a> {
    pub tokens: Vec<Token<'a>>,
    pub is_important: bool,
}

impl<'a> Value<'a> {
    /// Reads through the next semicolon.
    pub fn read(&mut self, input: &mut Parser<'a>) {
        self.tokens.clear();
        self.is_important = false;
        self.extend(input, true);
    }

    fn extend(&mut self, input: &mut Parser<'a>, is_outermost: bool) {
        while let Ok(token) = input.next() {
            match token {
                Token::Semicolon | Token::CurlyBracketBlock => break,
                Token::Delim('!') => {
                    self.is_important = input.expect_ident_matching("important").is_ok()
                }
                _ if self.tokens.len() == MAX_TOKENS => {}
                Token::Function(_) if is_outermost => {
                    self.tokens.push(token.clone());
                    let _: Parsed<()> = input.parse_nested_block(|arguments| {
                        self.extend(arguments, false);
                        Ok(())
                    });
                }
                _ => self.tokens.push(token.clone()),
            }
        }
    }

    /// Whether it holds one of these keywords.
    pub fn names(&self, keywords: &[&str]) -> bool {
        let is_named = |word: &str| {
            keywords
                .iter()
                .any(|known| word.eq_ignore_ascii_case(known))
        };
        (self.tokens.iter()).any(|token| matches!(token, Token::Ident(word) if is_named(word)))
    }

    pub fn pixels(&self) -> Option<f32> {
        self.tokens.first().and_then(pixels)
    }

    /// The numbers given to a leading function whose name starts with `function`.
    pub fn arguments(&self, function: &str) -> Option<impl Iterator<Item = &Token<'a>>> {
        let [Token::Function(name), rest @ ..] = &self.tokens[..] else {
            return None;
        };
        let own = rest
            .iter()
            .take_while(|token| !matches!(token, Token::Function(_)));
        (name.get(..function.len())?.eq_ignore_ascii_case(function))
            .then(|| own.filter(|token| **token != Token::Comma))
    }

    /// The colour that is the whole value, with its opacity.
    pub fn color(&self) -> Option<([u8; 3], f32)> {
        match &self.tokens[..] {
            [Token::Ident(_)] if self.names(&["transparent"]) => Some(([0; 3], 0.0)),
            [Token::Ident(name)] => parse_named_color(name).ok().map(|rgb| (rgb.into(), 1.0)),
            [Token::Hash(digits) | Token::IDHash(digits)] => {
                let (red, green, blue, alpha) = parse_hash_color(digits.as_bytes()).ok()?;
                Some(([red, green, blue], alpha))
            }
            _ => {
                let mut numbers = self.arguments("rgb")?.filter(|t| **t != Token::Delim('/'));
                let mut channel = || pixels(numbers.next()?).map(|number| number as u8);
                let rgb = [channel()?, channel()?, channel()?];
                Some((rgb, numbers.next().and_then(fraction).unwrap_or(1.0)))
            }
        }
    }
}

pub(super) fn pixels(token: &Token) -> Option<f32> {
    match token {
        Token::Number { value, .. } => Some(*value),
        Token::Percentage {
            unit_value: 0.0, ..
        }
        | Token::Dimension { value: 0.0, .. } => Some(0.0),
        Token::Dimension { value, unit, .. } => {
            let units = [
                ("px", 1.0),
                ("pt", 1.0),
                ("em", 16.0),
                ("rem", 16.0),
                ("ex", 8.0),
                ("vw", 10.0),
                ("vh", 10.0),
            ];
            let (_, scale) = units
                .iter()
                .find(|(name, _)| unit.eq_ignore_ascii_case(name))?;
            Some(value * scale)
        }
        _ => None,
    }
}

/// A number or a percentage.
pub(super) fn fraction(token: &Token) -> Option<f32> {
    match token {
        Token::Number { value, .. } => Some(*value),
        Token::Percentage { unit_value, .. } => Some(*unit_value),
        _ => None,
    }
}
