//! Counts the hidden text that is worth a mention. Nearly every page hides a menu or a label.

use super::rendered::is_never_rendered;
use crate::Note;
use crate::html::dom::{Dom, Lengths, NodeId, visible_length};
use crate::html::names::{Attr, Tag};
use crate::html::words::Role;

/// Fewer words in a row than this are a label, unless they make a sentence.
const PROSE_WORDS: usize = 6;

/// The hidden prose that was removed.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::html) struct Hidden {
    pieces: usize,
    characters: usize,
    /// Not every rule of the page's sheets was tried.
    pub may_remain: bool,
}

impl Hidden {
    pub fn add(&mut self, characters: usize) {
        self.pieces += usize::from(characters > 0);
        self.characters += characters;
    }

    pub fn merge(&mut self, other: Self) {
        self.pieces += other.pieces;
        self.characters += other.characters;
        self.may_remain |= other.may_remain;
    }

    pub fn add_text(&mut self, text: &str) {
        if count_words(text) >= PROSE_WORDS {
            self.add(visible_length(text));
        }
    }

    /// Most comments are markup that was put aside, a tool's mark or the name of a part. Only a
    /// sentence counts, or something much like one.
    pub fn add_comment(&mut self, text: &str) {
        if text.contains(['<', '{', '=']) || text.trim_start().starts_with('[') {
            return;
        }
        let is_plain = |word: &&str| {
            word.trim_end_matches(['.', ','])
                .chars()
                .all(|c| c.is_alphabetic() && !c.is_uppercase())
        };
        let plain_words = text
            .split_whitespace()
            .filter(is_plain)
            .take(PROSE_WORDS)
            .count();
        if plain_words == PROSE_WORDS || text.trim_end().ends_with(['.', '!', '?', '。']) {
            self.add_text(text);
        }
    }

    pub fn add_subtree(&mut self, dom: &Dom, root: NodeId, rendered: &Lengths) {
        let is_prose = (rendered.of(root) >= 2 * PROSE_WORDS && holds_prose(dom, root)
            || is_sentence(dom, root))
            && !dom
                .lineage(root)
                .take(12)
                .any(|above| is_interface(dom, above));
        if is_prose || is_run_of_document(dom, root) {
            self.add(rendered.of(root));
        }
    }

    pub fn notes(self) -> impl Iterator<Item = Note> {
        let removed = (self.pieces > 0).then_some(Note::HiddenText {
            pieces: Some(self.pieces),
            characters: self.characters,
        });
        let remark = "The page's styles are too many to apply in full, so hidden text may remain.";
        removed
            .into_iter()
            .chain(self.may_remain.then(|| Note::Remark(remark.into())))
    }
}

/// Office files arrive as markup with an empty head. They have no menus, so any hidden run counts.
fn is_run_of_document(dom: &Dom, node: NodeId) -> bool {
    let has_empty_head = (1..dom.len())
        .take(3)
        .any(|head| dom.tag(head) == Tag::Head && dom.end(head) == head + 1);
    has_empty_head
        && dom.tag(node) == Tag::Span
        && dom.nodes[node].payload.present == 1 << Attr::Style as u8
}

/// A paragraph of a few words that ends as a sentence does. An order to a model can be that short.
fn is_sentence(dom: &Dom, root: NodeId) -> bool {
    let text = (dom.end(root) == root + 2).then(|| dom.text(root + 1).trim_end());
    dom.tag(root) == Tag::P
        && text.is_some_and(|text| {
            count_words(text) >= 2 && text.ends_with(['.', '!', '。']) && !text.ends_with("..")
        })
}

fn holds_prose(dom: &Dom, root: NodeId) -> bool {
    let (mut node, mut words) = (root, 0);
    while node < dom.end(root) && words < PROSE_WORDS {
        if is_never_rendered(dom, node) || is_interface(dom, node) {
            node = dom.end(node);
            continue;
        }
        words = if dom.tag(node).is_block() {
            0
        } else {
            words + count_words(dom.text(node))
        };
        node += 1;
    }
    words >= PROSE_WORDS
}

/// Controls, and the parts of a page that are hidden until they are needed.
fn is_interface(dom: &Dom, node: NodeId) -> bool {
    use Role::*;
    let roles = [
        Navigation, Menu, Consent, Dialog, Signup, Form, Cart, Share, Filter,
    ];
    let roles = roles.iter().fold(0, |bits, role| bits | role.bit());
    match dom.tag(node) {
        Tag::A | Tag::Button | Tag::Label | Tag::Select | Tag::Form | Tag::Nav => true,
        Tag::Html | Tag::Body => false,
        _ => [Attr::Class, Attr::Id, Attr::Role]
            .iter()
            .any(|&name| Role::find(dom.attr(node, name)) & roles != 0),
    }
}

/// Up to the number that makes prose. Scripts without spaces get a word for every two characters.
fn count_words(text: &str) -> usize {
    let is_unspaced = |c: &char| matches!(c, '\u{E00}'..='\u{EFF}' | '\u{3040}'..='\u{9FFF}');
    let words = text
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphabetic));
    let counts = words
        .take(PROSE_WORDS)
        .map(|word| word.chars().filter(is_unspaced).count() / 2);
    counts.map(|count| count.max(1)).sum()
}
