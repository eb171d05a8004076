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
            || dom.has(node, Attr::AriaHidden)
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
        // Counters and animated headings give each character a box of its own.
        let is_spelled_out = dom.own_length(last_text) == 1
            && dom.own_length(node) == 1
            && dom.attr(dom.parent(last_text), Attr::Class)
                == dom.attr(dom.parent(node), Attr::Class);
        let are_digits = last.is_numeric() && first.is_numeric();
        if gap == Gap::Box {
            // The sign, the whole number and the cents of a price often have a box each.
            let is_sign = dom.own_length(last_text) == 1 && "$€£¥₹(“@#-−+".contains(last);
            let is_point = ".,:".contains(last) && first.is_numeric() && {
                line[..line.len() - 1].ends_with(char::is_numeric)
            };
            let is_initial =
                dom.own_length(last_text) == 1 && last.is_uppercase() && first.is_lowercase();
            let is_letter = is_initial || (is_spelled_out && !are_digits);
            return !(is_sign || is_point || is_letter || ".,;:!?%)”’".contains(first));
        }
        if in_code {
            return false;
        }
        (are_digits && parts_numbers && !is_spelled_out)
            || (gap != Gap::None && is_word_boundary(last, first, gap))
    }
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
    let starts_word = first.is_alphanumeric() || "$€£(".contains(first);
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
