//! Reads a block of declarations.

use cssparser::{Parser, Token};

use super::effect::Effect;
use super::hiding::Hiding;
use super::properties::Name;
use super::typography;
use super::values::Value;

/// `value` is scratch space.
pub(super) fn read<'a>(input: &mut Parser<'a>, value: &mut Value<'a>) -> Effect {
    let (mut all, mut hiding) = (Effect::default(), Hiding::default());
    while let Ok(token) = input.next() {
        let name = match token {
            Token::Ident(name) => Name::of(name),
            Token::Semicolon => continue,
            _ => None,
        };
        let Some(name) = name.filter(|_| input.try_parse(Parser::expect_colon).is_ok()) else {
            // A nested rule ends with its block.
            while !matches!(
                input.next(),
                Ok(Token::Semicolon | Token::CurlyBracketBlock) | Err(_)
            ) {}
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
