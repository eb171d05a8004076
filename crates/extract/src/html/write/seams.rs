//! Decides whether text that meets across tags, with no space, is one word or two.

use crate::html::dom::{Dom, Look, NodeId};
use crate::html::names::{Attr, Tag};

/// What lies between two pieces of text, from the least sign of a gap to the surest.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Gap {
    #[default]
    None,
    /// One element ends and another starts.
    Elements,
    /// They are a name and its value, or the like, by their classes.
    Fields,
    /// One of them is a link, a label or the like.
    Control,
    Box,
}

#[derive(Default)]
pub(super) struct Seam {
    gap: Gap,
    /// An element that may well be drawn apart starts or ends here.
    parts_numbers: bool,
    /// The element that has just ended, if nothing has followed it yet.
    just_left: Option<NodeId>,
    last_text: NodeId,
}

impl Seam {
    pub fn enter(&mut self, dom: &Dom, node: NodeId) {
        if let Some(left) = self.just_left.take() {
            self.widen(if is_control(dom.tag(left)) || is_control(dom.tag(node)) {
                Gap::Control
            } else if are_fields(dom, left, node) {
                Gap::Fields
            } else {
                Gap::Elements
            });
        }
        self.cross_edge(dom, node);
    }

    pub fn leave(&mut self, dom: &Dom, node: NodeId) {
        self.just_left = Some(node);
        self.cross_edge(dom, node);
    }

    fn cross_edge(&mut self, dom: &Dom, node: NodeId) {
        if dom.look(node).has(Look::BOXED) {
            self.widen(Gap::Box);
        }
        self.parts_numbers |= dom.look(node).has(Look::MAYBE_BOXED)
            || (dom.has(node, Attr::AriaHidden) && !dom.look(node).has(Look::DIGIT))
            || matches!(
                dom.tag(node),
                Tag::Img | Tag::Svg | Tag::Input | Tag::A | Tag::Small
            );
    }

    fn widen(&mut self, gap: Gap) {
        if gap > self.gap {
            self.gap = gap;
        }
    }

    /// Whether a space belongs between the line so far and a text node.
    pub fn parts(&mut self, dom: &Dom, line: &str, node: NodeId, in_code: bool) -> bool {
        let next = Self {
            last_text: node,
            ..Self::default()
        };
        let Self {
            gap,
            parts_numbers,
            last_text,
            ..
        } = std::mem::replace(self, next);
        if gap == Gap::None && !parts_numbers {
            return false;
        }
        let (Some(last), Some(first)) = (line.chars().next_back(), dom.text(node).chars().next())
        else {
            return false;
        };
        if gap == Gap::Box {
            return !continues_across_boxes(line, dom.own_length(last_text) == 1, dom.text(node));
        }
        let are_digits = last.is_numeric() && first.is_numeric();
        !in_code
            && ((are_digits && parts_numbers)
                || (gap != Gap::None && is_word_boundary(last, first, gap)))
    }
}

/// A price's sign, number and cents often have a box each, and so do an initial and the letters of
/// an animated heading. `was_single` says that the last box held one character.
fn continues_across_boxes(line: &str, was_single: bool, next: &str) -> bool {
    const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
    let is_cents = |text: &str| {
        text.trim_end().len() == 2 && text.trim_end().bytes().all(|b| b.is_ascii_digit())
    };
    let is_price = || line.chars().rev().take(10).any(|c| CURRENCIES.contains(&c));
    if let Some(digits) = next
        .strip_prefix(['.', ','])
        .filter(|rest| rest.starts_with(char::is_numeric))
    {
        return is_price() && is_cents(digits);
    }
    let continues_letter =
        line.ends_with(char::is_alphabetic) && next.starts_with(char::is_lowercase);
    next.starts_with(['.', ',', ';', ':', '!', '?', '%', ')', '”', '’'])
        || (was_single
            && (continues_letter
                || line.ends_with(CURRENCIES)
                || line.ends_with(['(', '“', '@', '#'])))
        || (line.ends_with(['.', ',']) && is_cents(next) && is_price())
}

fn is_control(tag: Tag) -> bool {
    use Tag::*;
    matches!(tag, A | Label | Time | Small | Del | Svg | Object | Unknown)
}

/// Short neighbours of unrelated classes. Editors also split running text
/// into elements, but those are long or have a class in common.
fn are_fields(dom: &Dom, left: NodeId, right: NodeId) -> bool {
    let is_field = |node: NodeId| {
        dom.look(node).has(Look::MAYBE_BOXED)
            && dom.end(node) - node <= 4
            && (2..=32).contains(
                &dom.descendants(node)
                    .map(|n| dom.own_length(n))
                    .sum::<usize>(),
            )
    };
    // Numbered classes, such as `s1` and `s2`, are an editor's too.
    let stems = |node| {
        let classes = dom.classes(node).take(8);
        classes.map(|class| class.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    is_field(left)
        && is_field(right)
        && !stems(left).any(|stem| stems(right).any(|other| other == stem))
}

/// Sheets that we don't have set neighbouring elements apart, so guess from the characters that meet.
fn is_word_boundary(last: char, first: char, gap: Gap) -> bool {
    // An endpoint's path, after its method.
    let starts_path = first == '/' && last.is_uppercase() && gap == Gap::Fields;
    let starts_word = first.is_alphanumeric() || "$€£(".contains(first) || starts_path;
    let ends_word = last.is_alphanumeric() || ":,!?%)".contains(last);
    let continues_number = first.is_numeric() && (last.is_numeric() || last == ',');
    let continues_word =
        first.is_lowercase() && last.is_alphabetic() || first.is_uppercase() && last.is_uppercase();
    let is_joined = match gap {
        Gap::Control => false,
        Gap::Fields => continues_number || first == '(' || first >= '\u{2E80}',
        _ => continues_number || continues_word || first == '(' || first >= '\u{2E80}',
    };
    starts_word && ((ends_word && !is_joined) || (last == '.' && first.is_uppercase()))
}
