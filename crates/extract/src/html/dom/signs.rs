//! Tells a tick or a cross that is drawn as an icon.

use cssparser::match_ignore_ascii_case;

use super::{Dom, NodeId, strokes};
use crate::html::names::{Attr, Tag};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::html) enum Sign {
    Tick,
    Cross,
}

impl Sign {
    pub fn text(self) -> &'static str {
        match self {
            Self::Tick => "✓",
            Self::Cross => "✗",
        }
    }

    /// By a name such as `bi-x-circle`, `checkIcon` or `tick_green`, with few words of other meanings.
    fn named(name: &str, max_others: usize) -> Option<Self> {
        let (mut sure, mut likely, mut others) = (None, None, 0);
        let mut is_icon = false;
        for word in name_words(name) {
            match_ignore_ascii_case! { word,
                "check" | "checkmark" | "tick" => sure = sure.or(Some(Self::Tick)),
                "xmark" | "cross" | "crossmark" => sure = Some(Self::Cross),
                "yes" | "done" | "ok" | "included" | "available" | "supported" | "true" => {
                    likely = likely.or(Some(Self::Tick));
                },
                "x" | "times" | "close" | "cancel" | "clear" | "remove" | "no" | "not" | "false"
                | "excluded" | "unavailable" | "unsupported" => likely = Some(Self::Cross),
                "icon" | "icons" | "ico" | "fa" | "bi" | "mdi" | "ri" | "ti" | "ph" | "bx" | "pi"
                | "ion" | "lucide" | "feather" | "octicon" | "glyphicon" | "dashicons" => is_icon = true,
                "twitter" | "social" | "logo" | "blank" | "empty" | "un" | "off" | "disabled" | "inactive"
                | "form" | "input" | "sell" => return None,
                "mark" | "circle" | "square" | "solid" | "outline" | "outlined" | "filled" | "small"
                | "green" | "red" | "grey" | "gray" | "white" | "black" | "blue" => {},
                _ => others += 1,
            }
        }
        // In `fa-2x` or `30x20` the letter is no word.
        let is_size = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1] == b'x';
        if others > max_others || (sure.is_none() && name.as_bytes().windows(2).any(is_size)) {
            return None;
        }
        // Such words are common in the names of other things, as `x` is in `overflow-x-auto`.
        let likely =
            likely.filter(|_| is_icon || (others == 0 && name != "clear" && !name.contains("x-")));
        match (sure, likely) {
            (Some(Self::Tick), Some(Self::Cross)) => likely,
            _ => sure.or(likely),
        }
    }

    /// By what an element without text draws, or by any of its names.
    pub fn of_element(dom: &Dom, node: NodeId) -> Option<Self> {
        let name = |text: &str, max_others| match text.trim() {
            "✓" | "✔" | "✔️" | "✅" => Some(Self::Tick),
            "✗" | "✘" | "✕" | "❌" => Some(Self::Cross),
            text => Self::named(text, max_others).filter(|_| text.len() <= 32),
        };
        let label = |text: &str| name(text, 0);
        let by_class = dom.classes(node).find_map(|class| Self::named(class, 3));
        let labelled = || {
            [
                Attr::AriaLabel,
                Attr::Title,
                Attr::Alt,
                Attr::Name,
                Attr::Component,
            ]
            .into_iter()
            .filter(|&kind| dom.has(node, kind))
            .find_map(|kind| label(dom.attr(node, kind)))
        };
        let file = |url: &str| name(url.rsplit(['/', '#']).next()?.split('.').next()?, 1);
        let drawn = || match strokes::shapes(dom, node) {
            (true, _) => Some(Self::Tick),
            (_, is_cross) => is_cross.then_some(Self::Cross),
        };
        let named = by_class.or_else(labelled).or_else(|| match dom.tag(node) {
            Tag::Img if dom.attr(node, Attr::Alt).is_empty() => file(dom.attr(node, Attr::Src)),
            Tag::Svg | Tag::Unknown | Tag::Em => (node..dom.end(node)).take(8).find_map(|inner| {
                let named = [
                    "data-icon",
                    "data-lucide",
                    "data-feather",
                    "icon",
                    "href",
                    "xlink:href",
                ];
                label(dom.text(inner)).or_else(|| {
                    named
                        .iter()
                        .find_map(|name| file(dom.attr_named(inner, name)?))
                })
            }),
            _ => None,
        });
        named.or_else(|| (dom.tag(node) == Tag::Svg).then(drawn)?)
    }

    /// An icon font draws the icon's name as one glyph.
    pub fn of_ligature(dom: &Dom, node: NodeId) -> Option<Self> {
        let is_ligature =
            dom.end(node) == node + 2 && dom.attr(node, Attr::Class).contains("material-");
        is_ligature.then(|| Self::named(&format!("icon {}", dom.raw_text(node)), 0))?
    }
}

/// A word ends at anything but a letter, and before a capital that follows a small letter.
pub(in crate::html) fn name_words(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (name.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(u8::is_ascii_alphabetic)?;
        let ends =
            |pair: &[u8]| !pair[1].is_ascii_alphabetic() || (pair[0] >= b'a' && pair[1] < b'a');
        at = bytes[start..]
            .windows(2)
            .position(ends)
            .map_or(bytes.len(), |length| start + length + 1);
        Some(&name[start..at])
    })
}
