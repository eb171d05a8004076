//! A small XML tree of bounded depth and size, so that code can walk it by recursion. Names are
//! matched without their prefixes, which differ between writers.

use std::borrow::Cow;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Fault;

const MAX_DEPTH: usize = 200;
const MAX_NODES: usize = 4_000_000;

pub(super) enum Node<'a> {
    Element(Element<'a>),
    Text(Cow<'a, str>),
}

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    pub children: Vec<Node<'a>>,
}

/// The root element. Empty text gives an empty element.
pub(super) fn parse(text: &str) -> Result<Element<'_>, Fault> {
    let mut reader = Reader::from_str(text);
    let mut open: Vec<Element<'_>> = Vec::new();
    for _ in 0..MAX_NODES {
        let node = loop {
            break match reader.read_event().map_err(|_| Fault::Damaged)? {
                Event::Start(_) if open.len() == MAX_DEPTH => {
                    return Err(Fault::Limit(format!(
                        "nests elements more than {MAX_DEPTH} deep"
                    )));
                }
                Event::Start(tag) => {
                    open.push(Element::new(tag));
                    continue;
                }
                Event::End(_) => {
                    let mut element = open.pop().ok_or(Fault::Damaged)?;
                    element.children.shrink_to_fit();
                    Node::Element(element)
                }
                Event::Empty(tag) => Node::Element(Element::new(tag)),
                Event::Text(text) => Node::Text(text.into_inner()),
                Event::CData(text) => Node::Text(text.into_inner()),
                Event::GeneralRef(name) => Node::Text(match name.resolve_char_ref() {
                    Ok(Some(character)) => character.to_string().into(),
                    _ => resolve_predefined_entity(&name).unwrap_or_default().into(),
                }),
                Event::Eof if open.is_empty() => return Ok(Element::new(BytesStart::new(""))),
                Event::Eof => return Err(Fault::Damaged),
                _ => continue,
            };
        };
        match (open.last_mut(), node) {
            (Some(parent), node) => parent.children.push(node),
            (None, Node::Element(root)) => return Ok(root),
            (None, Node::Text(_)) => {}
        }
    }
    Err(Fault::Limit(format!(
        "has a part with more than {MAX_NODES} XML nodes"
    )))
}

impl<'a> Element<'a> {
    fn new(tag: BytesStart<'a>) -> Self {
        Self {
            tag,
            children: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// `:name` matches only an attribute that has a prefix, as `r:id` has beside `id`.
    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes();
        let found = attributes
            .with_checks(false)
            .map_while(Result::ok)
            .find(|attribute| {
                attribute.key.local_name().into_inner() == name
                    || (name.starts_with(':') && attribute.key.into_inner().ends_with(name))
            });
        found?.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub fn is(&self, attribute: &str, value: &str) -> bool {
        self.attribute(attribute)
            .is_some_and(|found| found == value)
    }

    pub fn number(&self, attribute: &str) -> Option<usize> {
        self.attribute(attribute)?
            .parse::<u32>()
            .ok()
            .map(|number| number as usize)
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub fn all<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Element<'a>> {
        self.elements()
            .filter(move |element| element.name() == name)
    }

    pub fn child(&self, name: &str) -> Option<&Element<'a>> {
        self.elements().find(|element| element.name() == name)
    }

    /// The `val` attribute of a child, which is how Office writes a property.
    pub fn value(&self, child: &str) -> Option<Cow<'_, str>> {
        self.child(child)?.attribute("val")
    }

    /// The first descendant with this name.
    pub fn find(&self, name: &str) -> Option<&Element<'a>> {
        self.elements().find_map(|element| {
            (element.name() == name)
                .then_some(element)
                .or_else(|| element.find(name))
        })
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        self.gather_text(&mut text);
        text
    }

    fn gather_text(&self, out: &mut String) {
        for node in &self.children {
            match node {
                Node::Element(element) => element.gather_text(out),
                Node::Text(text) => out.push_str(text),
            }
        }
    }
}
