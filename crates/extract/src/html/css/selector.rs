//! Parses selectors, with their names resolved for one page.

use cssparser::{CowRcStr, ParseError, Parser, Token, match_ignore_ascii_case, parse_nth};

use super::page_names::{NameId, PageNames};
use super::states;
use super::values::Parsed;
use crate::html::names::Tag;

/// Matching recurses for each combinator.
const MAX_PARTS: usize = 64;
const MAX_NESTING: usize = 3;

#[derive(Clone, PartialEq)]
pub(super) enum Part<'a> {
    /// A tag and its spelling.
    Type(Tag, u8),
    UnknownType(CowRcStr<'a>),
    /// `None` for a class that the page doesn't use. Scripts may add one that names a state.
    Class {
        name: Option<NameId>,
        is_state: bool,
    },
    Id(Option<NameId>),
    Attribute(Box<AttributeTest<'a>>),
    /// The place `step * n + offset` among the siblings.
    Nth {
        step: i32,
        offset: i32,
        from_end: bool,
        of_type: bool,
    },
    Is(Vec<Vec<Part<'a>>>),
    Not(Vec<Vec<Part<'a>>>),
    /// Hover, focus or anything else that we can't decide.
    State,
    /// `::before`, `::after` or `::marker`.
    Generated,
    /// One of ` `, `>`, `+` and `~`.
    Combinator(char),
}

#[derive(Clone, PartialEq)]
pub(super) struct AttributeTest<'a> {
    pub name: String,
    /// The operator and its value.
    pub test: Option<(Token<'a>, CowRcStr<'a>)>,
    pub ignores_case: bool,
}

/// Adds the part that starts with `token` to a selector.
pub(super) fn extend<'a>(
    parts: &mut Vec<Part<'a>>,
    token: Token<'a>,
    input: &mut Parser<'a>,
    names: &PageNames,
    nesting: usize,
) -> Parsed<()> {
    let part = match token {
        _ if parts.len() >= MAX_PARTS => return Err(ParseError::unexpected_token()),
        Token::WhiteSpace(_) if matches!(parts.last(), None | Some(Part::Combinator(_))) => {
            return Ok(());
        }
        Token::WhiteSpace(_) => Part::Combinator(' '),
        Token::Delim(combinator @ ('>' | '+' | '~')) => {
            trim(parts);
            Part::Combinator(combinator)
        }
        Token::Delim('*') => Part::Not(Vec::new()),
        Token::Ident(name) => match Tag::spelled(name.to_ascii_lowercase().as_bytes()) {
            Some((tag, spelling)) => Part::Type(tag, spelling),
            None => Part::UnknownType(name),
        },
        Token::IDHash(id) => Part::Id(names.id(&id)),
        Token::Delim('.') => {
            let class = input.try_parse(Parser::expect_ident_cloned)?;
            Part::Class {
                name: names.class(&class),
                is_state: states::is_named_by(&class),
            }
        }
        Token::SquareBracketBlock => {
            Part::Attribute(Box::new(input.parse_nested_block(attribute)?))
        }
        Token::Colon => input.try_parse(|input| pseudo(input, names, nesting))?,
        _ => return Err(ParseError::unexpected_token()),
    };
    parts.push(part);
    Ok(())
}

/// Drops the white space at a selector's end.
pub(super) fn trim(parts: &mut Vec<Part>) {
    parts.pop_if(|last| matches!(last, Part::Combinator(' ')));
}

fn attribute<'a>(input: &mut Parser<'a>) -> Parsed<AttributeTest<'a>> {
    let name = input.expect_ident()?.to_ascii_lowercase();
    if name.len() > u8::MAX.into() {
        return Err(ParseError::unexpected_token());
    }
    let test = match input.next().cloned() {
        Ok(operator) => Some((operator, input.expect_ident_or_string()?.clone())),
        Err(_) => None,
    };
    Ok(AttributeTest {
        name,
        test,
        ignores_case: input.expect_ident_matching("i").is_ok(),
    })
}

fn pseudo<'a>(input: &mut Parser<'a>, names: &PageNames, nesting: usize) -> Parsed<Part<'a>> {
    let nth = |name: &str, (step, offset)| Part::Nth {
        step,
        offset,
        from_end: name.contains("last"),
        of_type: name.ends_with("type"),
    };
    let is_element = input.try_parse(Parser::expect_colon).is_ok();
    Ok(match input.next_including_whitespace()?.clone() {
        Token::Ident(name) => match_ignore_ascii_case! { &name,
            "before" | "after" | "marker" => Part::Generated,
            _ => match &*name {
                _ if is_element => return Err(ParseError::unexpected_token()),
                "first-letter" | "first-line" => return Err(ParseError::unexpected_token()),
                "root" => Part::Type(Tag::Html, 0),
                "link" | "any-link" => Part::Type(Tag::A, 0),
                "first-child" | "last-child" | "first-of-type" | "last-of-type" => nth(&name, (0, 1)),
                _ => Part::State,
            },
        },
        Token::Function(name) if !is_element => {
            let part = input.parse_nested_block(|input| match &*name {
                "is" | "where" => list(input, names, nesting).map(Part::Is),
                "not" => list(input, names, nesting).map(Part::Not),
                _ if name.starts_with("nth-") => Ok(nth(&name, parse_nth(input)?)),
                _ => Ok(Part::State),
            });
            part.unwrap_or(Part::State)
        }
        _ => return Err(ParseError::unexpected_token()),
    })
}

fn list<'a>(
    input: &mut Parser<'a>,
    names: &PageNames,
    nesting: usize,
) -> Parsed<Vec<Vec<Part<'a>>>> {
    if nesting == MAX_NESTING {
        return Err(ParseError::unexpected_token());
    }
    input.parse_comma_separated(|input| {
        let mut parts = Vec::new();
        while let Ok(token) = input.next_including_whitespace() {
            extend(&mut parts, token.clone(), input, names, nesting + 1)?;
        }
        trim(&mut parts);
        Ok(parts)
    })
}

pub(super) fn specificity(parts: &[Part]) -> u32 {
    let weight = |part: &Part| match part {
        Part::Id(_) => 1 << 20,
        Part::Type(..) | Part::UnknownType(_) | Part::Generated => 1,
        Part::Is(list) | Part::Not(list) => list
            .iter()
            .map(|parts| specificity(parts))
            .max()
            .unwrap_or(0),
        Part::Combinator(_) => 0,
        _ => 1 << 10,
    };
    parts.iter().map(weight).fold(0, u32::saturating_add)
}

/// Whether what a selector matches can change as the reader uses the page.
pub(super) fn depends_on_state(parts: &[Part]) -> bool {
    parts.iter().any(|part| match part {
        Part::State | Part::Class { is_state: true, .. } => true,
        Part::Attribute(attribute) => states::is_named_by(&attribute.name),
        Part::Is(list) | Part::Not(list) => list.iter().any(|parts| depends_on_state(parts)),
        _ => false,
    })
}
