//! Judges media queries for a desktop's screen.

use cssparser::{Delimiter, Parser, Token};

use super::values::{Parsed, pixels};

/// In pixels.
const WINDOW_WIDTH: f32 = 1280.0;

/// A query about anything but the medium and the width is taken not to match.
pub(super) fn matches(queries: &str) -> bool {
    let mut input = Parser::new(queries);
    loop {
        if input
            .parse_until_after(Delimiter::Comma, query)
            .is_ok_and(|holds| holds)
        {
            return true;
        } else if input.is_exhausted() {
            return false;
        }
    }
}

fn query(input: &mut Parser) -> Parsed<bool> {
    let mut holds = true;
    while let Ok(token) = input.next() {
        holds &= match token {
            Token::Ident(word) => ["all", "screen", "only", "and"]
                .iter()
                .any(|known| word.eq_ignore_ascii_case(known)),
            Token::ParenthesisBlock => input.parse_nested_block(feature)?,
            _ => false,
        };
    }
    Ok(holds)
}

fn feature(input: &mut Parser) -> Parsed<bool> {
    let name = input.expect_ident()?.to_ascii_lowercase();
    let relation = input.next()?.clone();
    let _ = input.try_parse(|input| input.expect_delim('='));
    let width = pixels(input.next()?);
    Ok(width.is_some_and(|width| match (&*name, relation) {
        ("min-width", Token::Colon) | ("width", Token::Delim('>')) => width <= WINDOW_WIDTH,
        ("max-width", Token::Colon) | ("width", Token::Delim('<')) => width >= WINDOW_WIDTH,
        _ => false,
    }))
}
