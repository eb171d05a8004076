//! The declarations that change what text says: its boxes, its height on the line, its font.

use cssparser::Token;

use super::effect::{Effect, Property as P};
use super::properties::Name;
use super::values::{Value, fraction, pixels};
use crate::html::dom::ListStyle;

pub(super) fn declare(effect: &mut Effect, name: Name, value: &Value) {
    let first = &value.tokens[0];
    let amount = || pixels(first).or(fraction(first)).unwrap_or(0.0);
    let pick = |choices: &[(&[&str], u64)]| {
        let found = choices.iter().find(|(keywords, _)| value.names(keywords));
        found.map_or(0, |&(_, bits)| bits)
    };
    match name {
        Name::Display => effect.choose(
            P::DISPLAY,
            pick(&[
                (
                    &["block", "list-item", "flow-root", "table", "table-row"],
                    P::BLOCK,
                ),
                (&["flex", "grid", "-webkit-flex"], P::BLOCK | P::ITEMS),
                (&["inline-flex", "inline-grid"], P::INLINE_BLOCK | P::ITEMS),
                (&["table-cell"], P::CELL),
                (&["contents"], P::CONTENTS),
                (&["inline-block", "inline-table"], P::INLINE_BLOCK),
            ]),
        ),
        Name::Visibility => effect.set(P::COLLAPSED, value.names(&["collapse"])),
        Name::Float => effect.set(P::FLOAT, !value.names(&["none"])),
        Name::Position => effect.set(P::ABSOLUTE, value.names(&["absolute", "fixed"])),
        // A margin is only a hint, so none is ever taken back.
        Name::MarginLeft | Name::MarginRight if amount() >= 3.0 => effect.set(P::MARGIN, true),
        Name::Margin | Name::Padding
            if pixels(value.tokens.get(1).unwrap_or(first)) >= Some(3.0) =>
        {
            effect.set(P::MARGIN, true);
        }
        Name::Decoration => effect.set(P::STRUCK, value.names(&["line-through"])),
        Name::WhiteSpace => effect.set(
            P::KEEPS_LINES,
            value.names(&["pre", "pre-wrap", "pre-line"]),
        ),
        Name::VerticalAlign => {
            let top = (&["top", "text-top"][..], P::TOP);
            let named = pick(&[(&["super"], P::SUPER), (&["sub"], P::SUB), top]);
            effect.choose(P::SUPER | P::SUB | P::TOP, named);
            shift(effect, amount());
            // Only small text is moved this far from the baseline.
            if amount().abs() >= 4.0 {
                effect.set(P::SMALL, true);
            }
        }
        Name::AlignSelf if value.names(&["start", "flex-start"]) => effect.set(P::TOP, true),
        Name::Top => shift(effect, -amount()),
        Name::Bottom => shift(effect, amount()),
        Name::FontSize => effect.set(
            P::SMALL,
            match first {
                Token::Percentage { unit_value, .. } => *unit_value < 0.9,
                _ => {
                    pixels(first).is_some_and(|size| size < 14.0)
                        || value.names(&["smaller", "small", "x-small", "xx-small"])
                }
            },
        ),
        Name::FontFamily if !value.names(&["inherit"]) => effect.set_font(&family(&value.tokens)),
        Name::Font if !value.names(&["inherit"]) => {
            let is_size =
                |token: &Token| matches!(token, Token::Dimension { .. } | Token::Percentage { .. });
            let size = value.tokens.iter().position(is_size).map_or(0, |at| at + 1);
            let line_height = 2 * usize::from(value.tokens.get(size) == Some(&Token::Delim('/')));
            effect.set_font(&family(
                value.tokens.get(size + line_height..).unwrap_or_default(),
            ));
        }
        Name::ListStyle => {
            effect.set_field(
                P::LIST_STYLE,
                list_style(&value.tokens).map_or(0, |style| style as u64),
            );
        }
        Name::Content => generated(effect, &value.tokens),
        _ => {}
    }
}

fn shift(effect: &mut Effect, up: f32) {
    // Further than a line, it moves a box and not a character.
    if up != 0.0 && up.abs() <= 20.0 {
        let bit = if up > 0.0 {
            P::SHIFTED_UP
        } else {
            P::SHIFTED_DOWN
        };
        effect.choose(P::SHIFTED_UP | P::SHIFTED_DOWN, bit);
    }
}

/// The first name in a list of families.
fn family(tokens: &[Token]) -> String {
    let words = tokens.iter().map_while(|token| match token {
        Token::Ident(word) | Token::QuotedString(word) => Some(word.to_string()),
        Token::Number { value, .. } => Some(value.to_string()),
        _ => None,
    });
    words.collect()
}

/// In the shorthand, `none` may also stand for the image, so any other name wins.
fn list_style(tokens: &[Token]) -> Option<ListStyle> {
    let styles = tokens.iter().filter_map(|token| match token {
        Token::Ident(name) if name.len() > 1 => ListStyle::named(&name.to_ascii_lowercase()),
        Token::QuotedString(_) => Some(ListStyle::Bullet),
        _ => None,
    });
    styles.min_by_key(|&style| style == ListStyle::Unlabelled)
}

fn generated(effect: &mut Effect, tokens: &[Token]) {
    let sign = match tokens {
        [Token::QuotedString(text)] => text.trim().trim_end_matches(['\u{FE0E}', '\u{FE0F}']),
        _ => "",
    };
    // The private-use characters are those of Font Awesome.
    effect.choose(
        P::TICK | P::CROSS,
        match sign {
            "✓" | "✔" | "✅" | "☑" | "\u{F00C}" | "\u{F058}" => P::TICK,
            "✗" | "✘" | "✕" | "✖" | "×" | "❌" | "☒" | "\u{F00D}" | "\u{F057}" => {
                P::CROSS
            }
            _ => 0,
        },
    );
    let is_counter =
        |token: &Token| matches!(token, Token::Function(name) if name.starts_with("counter"));
    if let Some(at) = tokens.iter().rposition(is_counter) {
        let style = tokens
            .get(at + 3..at + 4)
            .and_then(list_style)
            .filter(|&s| s != ListStyle::Bullet);
        effect.set_field(P::COUNTER, style.unwrap_or(ListStyle::Decimal) as u64);
    }
}
