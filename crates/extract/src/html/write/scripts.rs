//! Marks raised and lowered text, so that ten to the third never reads as 103.

use super::cents;
use crate::exponent::is_one_term;
use crate::html::dom::{Dom, Look, NodeId};
use crate::html::names::{Attr, Tag};

/// Anything larger is small print, and no exponent or note.
const MAX_NODES: usize = 64;
const MAX_CHARACTERS: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Script {
    /// What goes before and after the text.
    Marks(&'static str, &'static str),
    /// Unicode's lowered digits take the place of the text's own.
    LoweredDigits,
}

impl Script {
    /// How to write an element that follows the character `before`, if it is raised or lowered.
    /// `line` is the text so far, which may end in a price.
    pub fn of(dom: &Dom, node: NodeId, before: Option<char>, line: &str) -> Option<Self> {
        let (tag, look) = (dom.tag(node), dom.look(node));
        let is_lowered = tag == Tag::Sub || look.has(Look::LOWERED);
        let is_raised = tag == Tag::Sup || look.has(Look::RAISED);
        let follows_word = before.is_some_and(|c| !c.is_whitespace() && !"[(#-–,".contains(c));
        let may_be_note = follows_word && is_jump(dom, node);
        if !(is_lowered || is_raised || may_be_note) || dom.end(node) - node > MAX_NODES {
            return None;
        }
        let characters = dom.texts(node).flat_map(str::chars);
        let whole: String = characters.take(4 * MAX_CHARACTERS).collect();
        let text = whole.trim();
        if !text.contains(char::is_alphanumeric) || text.chars().count() > MAX_CHARACTERS {
            return None;
        }
        let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
        if !is_lowered && !is_raised {
            return (is_number && whole.len() <= 3).then_some(Self::Marks("[", "]"));
        }
        let following = next_text(dom, node);
        if is_raised
            && follows_word
            && let Some(point) = cents::point(line, text, following)
            && !is_note(dom, node)
        {
            return Some(Self::Marks(point, ""));
        }
        let after = following.chars().next();
        let is_slash = |c: Option<char>| matches!(c, Some('/' | '⁄'));
        let is_simple = is_one_term(text)
            && (whole.ends_with(char::is_whitespace) || !after.is_some_and(char::is_alphanumeric));
        let follows_digit = before.is_some_and(char::is_numeric);
        Some(match is_lowered {
            true if is_number && is_slash(before) => Self::Marks("", ""),
            // After a digit, whatever normalises Unicode would make one number of the two.
            true if is_number && !follows_digit => Self::LoweredDigits,
            true if !follows_word => Self::Marks("", ""),
            true if is_simple => Self::Marks("_", ""),
            true => Self::Marks("_(", ")"),
            false if text.starts_with('[') || is_suffix(text) => Self::Marks("", ""),
            // Cents with their point.
            false if follows_digit && text.starts_with(['.', ',']) => Self::Marks("", ""),
            false if text.starts_with('(') && text.ends_with(')') => Self::Marks("", ""),
            false if is_number && is_slash(after) && has_denominator(dom, node) => {
                Self::Marks(if follows_digit { " " } else { "" }, "")
            }
            false if is_note(dom, node) => Self::Marks("[", "]"),
            false if is_simple => Self::Marks("^", ""),
            false => Self::Marks("^(", ")"),
        })
    }
}

pub(super) fn lowered_digits(text: &str) -> String {
    let lower = |c: char| char::from_u32(u32::from('₀') + c.to_digit(10)?);
    text.chars().map(|c| lower(c).unwrap_or(c)).collect()
}

/// The ending of an ordinal or an abbreviation, or a trade mark.
fn is_suffix(text: &str) -> bool {
    matches!(
        text,
        "st" | "nd" | "rd" | "th" | "TM" | "SM" | "er" | "re" | "ème"
    )
}

fn is_jump(dom: &Dom, node: NodeId) -> bool {
    dom.tag(node) == Tag::A && dom.attr(node, Attr::Href).contains('#')
}

/// Raised text that links to a place on a page is a note's number, and no power.
fn is_note(dom: &Dom, node: NodeId) -> bool {
    (node..dom.end(node)).any(|inner| is_jump(dom, inner))
        || (dom.parent(node) + 1 == node && is_jump(dom, dom.parent(node)))
}

fn has_denominator(dom: &Dom, numerator: NodeId) -> bool {
    let is_lowered = |node| dom.tag(node) == Tag::Sub || dom.look(node).has(Look::LOWERED);
    (dom.end(numerator)..dom.len()).take(3).any(is_lowered)
}

/// The text that directly follows an element on its line.
fn next_text(dom: &Dom, node: NodeId) -> &str {
    let block = dom
        .lineage(node)
        .take(8)
        .find(|&above| dom.tag(above).is_block());
    let is_level = |&next: &NodeId| {
        let tag = dom.tag(next);
        !tag.is_block() && !matches!(tag, Tag::Br | Tag::Sup | Tag::Sub)
    };
    (dom.end(node)..block.map_or(dom.len(), |block| dom.end(block)))
        .take(8)
        .take_while(is_level)
        .map(|next| dom.text(next))
        .find(|text| !text.is_empty())
        .unwrap_or_default()
}
