//! Gives list items the labels that a reader sees.

use crate::html::dom::{Dom, ListStyle, NodeId, integer};
use crate::html::names::{Attr, Tag};
use crate::numerals::{han, roman};

pub(super) enum Label {
    Bullet,
    /// A number that Markdown can write.
    Number(u32),
    /// Any other label, with its stop.
    Text(String),
}

struct List {
    style: ListStyle,
    next: i64,
    step: i64,
}

/// The open lists.
#[derive(Default)]
pub(super) struct Lists(Vec<List>);

impl Lists {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn open(&mut self, dom: &Dom, list: NodeId) {
        let is_ordered = dom.tag(list) == Tag::Ol;
        let is_reversed = is_ordered && dom.has(list, Attr::Reversed);
        let first = || {
            if is_reversed {
                count_items(dom, list)
            } else {
                1
            }
        };
        let usual = if is_ordered {
            ListStyle::Decimal
        } else {
            ListStyle::Bullet
        };
        self.0.push(List {
            style: own_style(dom, list).unwrap_or(usual),
            next: integer(dom.attr(list, Attr::Start)).unwrap_or_else(first),
            step: if is_reversed { -1 } else { 1 },
        });
    }

    pub fn close(&mut self) {
        self.0.pop();
    }

    pub fn label(&mut self, dom: &Dom, item: NodeId) -> Label {
        let Some(list) = self.0.last_mut() else {
            return Label::Bullet;
        };
        let number = integer(dom.attr(item, Attr::Value)).unwrap_or(list.next);
        list.next = number + list.step;
        // Only decimal numbers go below one.
        let count = usize::try_from(number).unwrap_or(0);
        let text = match own_style(dom, item).unwrap_or(list.style) {
            ListStyle::Bullet | ListStyle::Unlabelled => return Label::Bullet,
            ListStyle::LeadingZero if (0..10).contains(&number) => Some(format!("0{number}")),
            ListStyle::Decimal | ListStyle::LeadingZero => None,
            ListStyle::LowerLatin => letters(number, LATIN),
            ListStyle::UpperLatin => letters(number, LATIN).map(|text| text.to_uppercase()),
            ListStyle::LowerRoman => roman(count).map(|text| text.to_lowercase()),
            ListStyle::UpperRoman => roman(count),
            ListStyle::LowerGreek => letters(number, GREEK),
            ListStyle::Han => han(count),
            ListStyle::Hiragana => letters(number, HIRAGANA),
            ListStyle::HiraganaIroha => letters(number, IROHA),
            ListStyle::Katakana => letters(number, HIRAGANA).map(katakana),
            ListStyle::KatakanaIroha => letters(number, IROHA).map(katakana),
        };
        match (text, number) {
            (None, 0..1_000_000_000) => Label::Number(number as u32),
            (text, _) => Label::Text(text.unwrap_or_else(|| number.to_string()) + "."),
        }
    }
}

const LATIN: &str = "abcdefghijklmnopqrstuvwxyz";
const GREEK: &str = "αβγδεζηθικλμνξοπρστυφχψω";
const HIRAGANA: &str = "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわゐゑをん";
const IROHA: &str = "いろはにほへとちりぬるをわかよたれそつねならむうゐのおくやまけふこえてあさきゆめみしゑひもせす";

fn own_style(dom: &Dom, node: NodeId) -> Option<ListStyle> {
    let styled = dom.look(node).list_style();
    styled.or_else(|| ListStyle::named(dom.attr(node, Attr::Type)))
}

/// Passes over nested lists, so that all the calls together read each node once.
fn count_items(dom: &Dom, list: NodeId) -> i64 {
    let (mut node, mut items) = (list + 1, 0);
    while node < dom.end(list) {
        items += i64::from(dom.tag(node) == Tag::Li);
        node = match dom.tag(node) {
            Tag::Ol | Tag::Ul => dom.end(node),
            _ => node + 1,
        };
    }
    items
}

/// After the alphabet's last letter come its first twice, and so on.
fn letters(number: i64, alphabet: &str) -> Option<String> {
    let mut left = usize::try_from(number).ok().filter(|&number| number > 0)?;
    let (mut text, base) = (String::new(), alphabet.chars().count());
    while left > 0 {
        text.insert(0, alphabet.chars().nth((left - 1) % base)?);
        left = (left - 1) / base;
    }
    Some(text)
}

fn katakana(hiragana: String) -> String {
    let shift = |letter| char::from_u32(u32::from(letter) + 0x60);
    hiragana.chars().filter_map(shift).collect()
}
