//! Hashes the words of text, in any script, and the words that elements call themselves by.

use crate::html::dom::{Dom, NodeId};
use crate::html::names::{Attr, Tag};
use crate::html::words::{NAMING_ATTRIBUTES, names_element};

/// A word's hash, whatever its letter case. The lowest bit is set if the word is long enough to
/// name a subject.
pub type Token = u32;

pub(super) fn is_long(token: Token) -> bool {
    token & 1 == 1
}

#[inline]
pub(super) fn mix(hash: u32, next: u32) -> u32 {
    (hash.rotate_left(5) ^ next).wrapping_mul(0x9E37_79B1)
}

/// All digits are alike, so that dates and counts are known by their shape. Scripts without
/// spaces give a token for each pair of neighbouring characters.
#[inline]
pub(super) fn each_word(text: &str, mut visit: impl FnMut(Token)) {
    let token = |hash: u32, length: u32| hash & !1 | u32::from(length > 3);
    let (mut hash, mut length, mut unspaced) = (0, 0, 0);
    for c in text.chars() {
        let letter = match c {
            'a'..='z' | 'A'..='Z' => c as u32 | 32,
            '0'..='9' => '0' as u32,
            '\0'..='¿' | '\u{2000}'..='\u{303F}' | '\u{FF00}'.. => 0,
            '\u{E00}'..='\u{EFF}' | '\u{3040}'..='\u{9FFF}' => {
                if length > 0 {
                    visit(token(hash, length));
                }
                visit(token(mix(mix(0, unspaced), c as u32), unspaced));
                (hash, length, unspaced) = (0, 0, c as u32);
                continue;
            }
            'À'..='\u{52F}' => c.to_lowercase().next().unwrap_or(c) as u32,
            _ => c as u32,
        };
        unspaced = 0;
        if letter != 0 {
            (hash, length) = (mix(hash, letter), length + 1);
        } else if length > 0 {
            visit(token(hash, length));
            (hash, length) = (0, 0);
        }
    }
    if length > 0 {
        visit(token(hash, length));
    }
}

/// Each name in a list, and the words that it is made of, as in `post-body` or `postBody`.
pub(super) fn each_name(names: &str, mut visit: impl FnMut(Token)) {
    const MAX_NAMES: usize = 8;
    const SEED: u32 = 1;
    let names = names
        .split_ascii_whitespace()
        .filter(|name| names_element(name));
    for name in names.take(MAX_NAMES) {
        let (mut whole, mut word, mut words, mut previous) = (SEED, SEED, 0, 0);
        for byte in name.bytes().take(64).chain([0]) {
            let is_letter = byte.is_ascii_alphabetic();
            if word != SEED && (!is_letter || (byte < b'a' && previous >= b'a')) {
                visit(word);
                (whole, word, words) = (mix(whole, word), SEED, words + 1);
            }
            if is_letter {
                word = mix(word, u32::from(byte | 32));
            }
            previous = byte;
        }
        if words > 1 {
            visit(whole);
        }
    }
}

/// What an element says of itself, apart from its classes.
pub(super) fn each_mark(dom: &Dom, node: NodeId, mut visit: impl FnMut(Token)) {
    let tag = dom.tag(node);
    // Named here, so that the tokens don't depend on the order of `Tag`.
    let landmarks = [
        Tag::Main,
        Tag::Article,
        Tag::Nav,
        Tag::Header,
        Tag::Footer,
        Tag::Aside,
        Tag::Form,
        Tag::Li,
        Tag::Button,
        Tag::Label,
        Tag::Select,
        Tag::Blockquote,
        Tag::Figure,
        Tag::P,
        Tag::A,
        Tag::Time,
    ];
    if let Some(place) = landmarks.iter().position(|&landmark| landmark == tag) {
        visit(mix(2, place as u32));
    }
    // A heading's id is made from its title.
    if dom.has(node, Attr::Id) && tag.heading_level().is_none() {
        each_name(dom.attr(node, Attr::Id), &mut visit);
    }
    for name in NAMING_ATTRIBUTES {
        if dom.has(node, name) {
            each_name(dom.attr(node, name), &mut visit);
        }
    }
}
