//! Reads a block of declarations.

use cssparser::{Parser, Token};

use super::effect::Effect;
use super::hiding::Hiding;
use super::properties::Name;
use super::typography;
use super::values::Value;

/// `value` is scratch space. `nested` gets the source of each rule inside the block.
pub(super) fn read<'a>(
    input: &mut Parser<'a>,
    value: &mut Value<'a>,
    nested: &mut Vec<&'a str>,
) -> Effect {
    let (mut all, mut hiding) = (Effect::default(), Hiding::default());
    loop {
        let start = input.position();
        let Ok(token) = input.next() else { break };
        let name = match token {
            Token::Ident(name) => Name::of(name),
            Token::Semicolon => continue,
            _ => None,
        };
        let Some(name) = name.filter(|_| input.try_parse(Parser::expect_colon).is_ok()) else {
            if skip_to_block(input) {
                // This passes over the block, which the parser otherwise does only later.
                input.skip_whitespace();
                nested.push(input.slice_from(start));
            }
            continue;
        };
        value.read(input);
        if value.tokens.is_empty() {
            continue;
        }
        let mut effect = Effect::default();
        hiding.declare(&mut effect, name, value);
        typography::declare(&mut effect, name, value);
        effect.important = if value.is_important {
            effect.declared
        } else {
            0
        };
        all.cascade(effect);
    }
    hiding.combine(&mut all);
    all
}

/// Reads through the next semicolon, or to the start of a block, and says which it was.
pub(super) fn skip_to_block(input: &mut Parser) -> bool {
    loop {
        match input.next() {
            Ok(Token::CurlyBracketBlock) => return true,
            Ok(Token::Semicolon) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}
