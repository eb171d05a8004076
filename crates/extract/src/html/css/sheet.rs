//! Reads the page's own style sheets.

use cssparser::{Parser, Token};

use super::effect::{Effect, Property};
use super::page_names::PageNames;
use super::rules::{Rules, can_match, has_failed};
use super::selector::{self, Part};
use super::values::{Parsed, Value};
use super::{declarations, media};
use crate::html::dom::Dom;
use crate::html::names::{Attr, Tag};

/// All that generated content tells us. Its other styles are not the element's.
const GENERATED: u64 = Property::TICK | Property::CROSS | Property::COUNTER;

/// A nested rule is read once for each selector around it.
const MAX_NESTING: usize = 2;
const MAX_PARENTS: usize = 4;

pub(super) fn read<'a>(dom: &'a Dom, names: &PageNames) -> Rules<'a> {
    let mut reader = Reader {
        names,
        rules: Rules::default(),
        value: Value::default(),
    };
    for style in dom.all(Tag::Style) {
        if dom.tag(dom.parent(style)) != Tag::Template
            && media::matches(dom.attr(style, Attr::Media))
        {
            reader.rules(&mut Parser::new(dom.raw_text(style)), &[], 0);
        }
    }
    reader.rules
}

struct Reader<'a, 'n> {
    names: &'n PageNames<'n>,
    rules: Rules<'a>,
    value: Value<'a>,
}

impl<'a> Reader<'a, '_> {
    /// cssparser bounds the depth of nested blocks, and so of this recursion. `parent` is the
    /// selector of the rule that these are nested in, if any.
    fn rules(&mut self, input: &mut Parser<'a>, parent: &[Part<'a>], nesting: usize) {
        let (mut selectors, mut parts, mut is_valid) = (Vec::new(), Vec::new(), true);
        while let Ok(token) = input.next_including_whitespace() {
            match token {
                Token::AtKeyword(name) => {
                    let name = name.to_ascii_lowercase();
                    self.at_rule(&name, input, parent, nesting);
                }
                Token::CDO | Token::CDC => {}
                Token::Comma | Token::CurlyBracketBlock => {
                    selector::trim(&mut parts);
                    if std::mem::replace(&mut is_valid, true) && can_match(&parts) {
                        selectors.push(parts.clone());
                    }
                    parts.clear();
                    if *token == Token::CurlyBracketBlock && !selectors.is_empty() {
                        self.style_rule(std::mem::take(&mut selectors), input, nesting);
                    }
                }
                Token::Delim('&') if parts.is_empty() => parts.extend_from_slice(parent),
                Token::WhiteSpace(_) if parts.is_empty() => {}
                _ if is_valid => {
                    if parts.is_empty() && !parent.is_empty() {
                        parts.extend(parent.iter().cloned().chain([Part::Combinator(' ')]));
                    }
                    is_valid = selector::extend(&mut parts, token.clone(), input, self.names, 0)
                        .is_ok()
                        && !has_failed(&parts);
                }
                _ => {}
            }
        }
    }

    fn style_rule(
        &mut self,
        selectors: Vec<Vec<Part<'a>>>,
        input: &mut Parser<'a>,
        nesting: usize,
    ) {
        let mut nested = Vec::new();
        let read: Parsed<Effect> = input.parse_nested_block(|block| {
            Ok(declarations::read(block, &mut self.value, &mut nested))
        });
        let Ok(all) = read else { return };
        let is_small = |selector: &&Vec<Part>| {
            !selector
                .iter()
                .any(|part| matches!(part, Part::Is(_) | Part::Not(_)))
        };
        let wanted = if nested.is_empty() || nesting == MAX_NESTING {
            0
        } else {
            MAX_PARENTS
        };
        let parents: Vec<_> = selectors
            .iter()
            .filter(is_small)
            .take(wanted)
            .cloned()
            .collect();
        for mut selector in selectors {
            let is_generated = selector.pop_if(|last| *last == Part::Generated).is_some();
            let bits = if is_generated { GENERATED } else { !GENERATED };
            let effect = Effect {
                declared: all.declared & bits,
                on: all.on & bits,
                important: all.important & bits,
            };
            if effect.declared != 0 {
                self.rules.add(selector, effect);
            }
        }
        for source in nested {
            for parent in &parents {
                self.rules(&mut Parser::new(source), parent, nesting + 1);
            }
        }
    }

    fn at_rule(&mut self, name: &str, input: &mut Parser<'a>, parent: &[Part<'a>], nesting: usize) {
        let start = input.position();
        if !declarations::skip_to_block(input) {
            return;
        }
        let prelude = input.slice_from(start).trim_end_matches('{');
        let applies = match name {
            "media" => media::matches(prelude),
            "supports" => prelude.trim_start().starts_with('('),
            _ => name == "layer",
        };
        if applies && !parent.is_empty() {
            self.style_rule(vec![parent.to_vec()], input, nesting);
        } else if applies {
            let _: Parsed<()> = input.parse_nested_block(|block| {
                self.rules(block, &[], 0);
                Ok(())
            });
        }
    }
}
