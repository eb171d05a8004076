//! An equation in RTF, whose groups are the elements of DOCX's, each after an `m`.

use quick_xml::escape::escape;

use crate::office::look::Look;
use crate::office::markup::Markup;
use crate::office::{math, xml};

/// The properties whose value is a group's text.
const SIGNS: [&str; 3] = ["chr", "begChr", "endChr"];

/// The equation as XML so far.
#[derive(Default)]
pub(super) struct Equation {
    xml: String,
    /// Each open element, and the depth of its group.
    open: Vec<(String, usize)>,
}

pub(super) fn is_element(word: &str) -> bool {
    word.starts_with('m') && word != "mmathPict"
}

impl Equation {
    pub fn open(&mut self, word: &str, depth: usize) {
        // Later words of a group are settings.
        if self.open.last().is_none_or(|(_, last)| *last < depth) {
            let name = if word == "m" { "none" } else { &word[1..] };
            let tag = if SIGNS.contains(&name) {
                " val=\""
            } else {
                ">"
            };

            if !self.is_in_sign() {
                self.xml.extend(["<", name, tag]);
                self.open.push((name.to_owned(), depth));
            }
        }
    }

    fn is_in_sign(&self) -> bool {
        self.open
            .last()
            .is_some_and(|(name, _)| SIGNS.contains(&name.as_str()))
    }

    pub fn text(&mut self, text: &str) {
        match self.open.last() {
            _ if self.is_in_sign() => self.xml.push_str(&escape(text)),
            Some((name, _)) if name == "r" => self.xml.extend(["<t>", &escape(text), "</t>"]),
            _ => {}
        }
    }

    pub fn close(&mut self, depth: usize) {
        let is_sign = self.is_in_sign();
        match self.open.pop_if(|(_, last)| *last == depth) {
            Some(_) if is_sign => self.xml.push_str("\"/>"),
            Some((name, _)) => self.xml.extend(["</", &name, ">"]),
            None => {}
        }
    }

    pub fn write(self, out: &mut Markup) {
        match xml::parse(&format!("<oMath>{}</oMath>", self.xml)) {
            Ok(equation) => math::write(&equation, out),
            Err(_) => out.unread_object(Look::default()),
        }
    }
}
