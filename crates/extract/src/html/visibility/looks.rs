//! Works out from an element's style how its text is set.

use crate::html::css::{Computed, Property as P};
use crate::html::dom::{Dom, Lengths, ListStyle, Look, NodeId, Sign};
use crate::html::names::{Attr, Tag};
use crate::symbols::SymbolFont;

/// Longer text that a style raises is no exponent, note or number of cents.
const MAX_SCRIPT_LENGTH: usize = 12;
/// A block with more text than this is running text, and its spans are not boxes.
const MAX_ROW_LENGTH: usize = 80;

#[derive(Clone, Copy)]
pub(super) struct Sheets {
    pub has_unread: bool,
    pub has_counters: bool,
}

/// What an element's style means for its children.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    pub font: Option<SymbolFont>,
    has_items: bool,
    is_row: bool,
    is_one_number: bool,
    in_control: bool,
    in_empty_cell: bool,
    /// The bits of a look that a table's rows and column groups hand on.
    handed_on: u16,
}

impl Setting {
    /// The properties that a child may have to turn off.
    pub fn inherited(self) -> u64 {
        self.font.map_or(0, |_| P::FONT)
    }
}

pub(super) fn of(
    dom: &Dom,
    node: NodeId,
    style: &Computed,
    above: Setting,
    sheets: Sheets,
    lengths: &Lengths,
) -> (Look, Setting) {
    let (tag, effect, length) = (dom.tag(node), style.effect, lengths.of(node));
    let mut look = above.handed_on;
    let mut set = |bit, is_on: bool| look |= if is_on { bit } else { 0 };
    set(Look::STRUCK, effect.has(P::STRUCK));
    set(
        Look::COLLAPSED,
        effect.has(P::COLLAPSED) && matches!(tag, Tag::Col | Tag::ColGroup),
    );
    if !tag.is_block() {
        set(script(dom, node, style, length), true);
        set(
            boxing(dom, node, style, above, sheets, length),
            !above.is_one_number,
        );
    }
    set(Look::DIGIT, above.is_one_number);
    // The icons of links, buttons and menus answer nothing, unless they are all that a cell holds.
    let in_control = match tag {
        Tag::Td | Tag::Th => false,
        Tag::A | Tag::Button | Tag::Label | Tag::Summary | Tag::Nav => {
            above.in_control || !above.in_empty_cell
        }
        _ => above.in_control,
    };
    let sign = (!in_control)
        .then(|| sign(dom, node, style, length))
        .flatten();
    set(Look::TICK, sign == Some(Sign::Tick));
    set(Look::CROSS, sign == Some(Sign::Cross));
    if matches!(tag, Tag::Ol | Tag::Ul | Tag::Li) {
        look |= list_style(dom, node, style, sheets);
    }
    let is_bare = || dom.children(node).all(|child| dom.own_length(child) == 0);
    let hands_on = matches!(tag, Tag::Table | Tag::RowGroup | Tag::Tr | Tag::ColGroup);
    let setting = Setting {
        font: effect.font(above.font),
        has_items: effect.has(P::ITEMS) || (above.has_items && effect.has(P::CONTENTS)),
        is_one_number: above.is_one_number || is_counter(dom, node, length),
        in_control,
        in_empty_cell: above.in_empty_cell
            || (length == 0
                && (matches!(tag, Tag::Td | Tag::Th)
                    || dom.attr(node, Attr::Role).ends_with("cell"))),
        is_row: match tag.is_block() {
            true => length <= MAX_ROW_LENGTH || (tag != Tag::P && is_bare()),
            false => above.is_row && length <= 4 * MAX_ROW_LENGTH,
        },
        handed_on: if hands_on {
            look & (Look::STRUCK | Look::COLLAPSED)
        } else {
            0
        },
    };
    (Look(look), setting)
}

fn script(dom: &Dom, node: NodeId, style: &Computed, length: usize) -> u16 {
    let has = |bits| style.effect.has(bits);
    let is_small = |shift| has(shift) && has(P::SMALL) && is_number(dom, node);
    if !(1..=MAX_SCRIPT_LENGTH).contains(&length) || matches!(dom.tag(node), Tag::Sup | Tag::Sub) {
        0
    } else if has(P::SUPER) || is_small(P::TOP | P::SHIFTED_UP) {
        Look::RAISED
    } else if has(P::SUB) || (is_small(P::SHIFTED_DOWN) && !has(P::ABSOLUTE)) {
        Look::LOWERED
    } else {
        0
    }
}

fn boxing(
    dom: &Dom,
    node: NodeId,
    style: &Computed,
    above: Setting,
    sheets: Sheets,
    length: usize,
) -> u16 {
    let has = |bits| style.effect.has(bits);
    let is_unexplained =
        style.has_unknown_class || (sheets.has_unread && dom.has(node, Attr::Class));
    // One floating letter is an initial.
    if above.has_items || has(P::CELL | P::ABSOLUTE) || (has(P::FLOAT) && length > 1) {
        Look::BOXED
    } else if has(P::BLOCK) && !has(P::FLOAT) {
        Look::BLOCK
    } else if has(P::INLINE_BLOCK | P::MARGIN | P::FLOAT) || (is_unexplained && above.is_row) {
        Look::MAYBE_BOXED
    } else {
        0
    }
}

/// A counter gives a box to each digit, and to each separator, which a row of numbers lacks.
fn is_counter(dom: &Dom, node: NodeId, length: usize) -> bool {
    let characters = || {
        dom.texts(node)
            .map(str::trim)
            .filter(|text| !text.is_empty())
    };
    (3..=20).contains(&length)
        && (2 * length..=8 * length).contains(&(dom.end(node) - node))
        && characters().all(|text| text.chars().count() == 1 && !text.contains(char::is_alphabetic))
        && characters().any(|text| matches!(text, "," | "."))
}

/// Badges and labels are small and shifted too, but only digits change a value.
fn is_number(dom: &Dom, node: NodeId) -> bool {
    let is_part = |c: char| c.is_ascii_digit() || c.is_whitespace() || "-−+,".contains(c);
    dom.end(node) - node <= 4 && dom.texts(node).all(|text| text.chars().all(is_part))
}

fn sign(dom: &Dom, node: NodeId, style: &Computed, length: usize) -> Option<Sign> {
    match (dom.tag(node), length) {
        _ if style.effect.has(P::CROSS) => Some(Sign::Cross),
        _ if style.effect.has(P::TICK) => Some(Sign::Tick),
        (Tag::Input | Tag::Label | Tag::Br, _) => None,
        (_, 0) => Sign::of_element(dom, node),
        (Tag::Em | Tag::Span | Tag::Unknown, ..=24) => Sign::of_ligature(dom, node),
        _ => None,
    }
}

fn list_style(dom: &Dom, node: NodeId, style: &Computed, sheets: Sheets) -> u16 {
    let counter = style.effect.field(P::COUNTER);
    if counter > ListStyle::Decimal as u16 && dom.tag(dom.parent(node)) == Tag::Ol {
        return counter;
    }
    // Sheets take the numbers away in order to draw their own.
    let may_be_redrawn =
        sheets.has_counters || (sheets.has_unread && !style.inline.has(P::LIST_STYLE));
    match style.effect.field(P::LIST_STYLE) {
        none if none == ListStyle::Unlabelled as u16 && may_be_redrawn => 0,
        named => named,
    }
}

/// Editors leave a bullet's font on the sentence after it, which browsers then draw in letters.
pub(super) fn is_pasted_prose(text: &str) -> bool {
    let is_word =
        |word: &&str| word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    text.split_whitespace().filter(is_word).nth(2).is_some()
}
