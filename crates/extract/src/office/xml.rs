//! A small XML tree of bounded depth and size, so that code can walk it by recursion. Names are
//! matched without their prefixes, which differ between writers.

use std::borrow::Cow;

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::fault::Fault;

const MAX_DEPTH: usize = 200;
const MAX_NODES: usize = 4_000_000;

pub(super) enum Node<'a> {
    Element(Element<'a>),
    Text(Cow<'a, str>),
}

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    /// The length of its name's prefix.
    prefix: usize,
    pub children: Vec<Node<'a>>,
}

/// The root element. Empty text gives an empty element.
pub(super) fn parse(text: &str) -> Result<Element<'_>, Fault> {
    let mut reader = Reader::from_str(text);
    loop {
        return match reader.read_event().map_err(|_| Fault::Damaged)? {
            Event::Start(tag) => read_element(tag, &mut reader),
            Event::Empty(tag) => Ok(Element::new(tag)),
            Event::Eof => Ok(Element::new(BytesStart::new(""))),
            _ => continue,
        };
    }
}

/// Visits a part's elements one at a time, so that a long sheet is never a tree. The root and the
/// `containers` come as they open, without their children; any other element comes whole.
pub(super) fn stream<'a>(
    text: &'a str,
    containers: &[&str],
    mut visit: impl FnMut(Element<'a>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut reader = Reader::from_str(text);
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(|_| Fault::Damaged)? {
            Event::Start(tag)
                if depth == 0 || containers.contains(&tag.local_name().into_inner()) =>
            {
                depth += 1;
                check_depth(depth)?;
                visit(Element::new(tag))?;
            }
            Event::Start(tag) => visit(read_element(tag, &mut reader)?)?,
            Event::Empty(tag) => visit(Element::new(tag))?,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth == 0 => return Ok(()),
            Event::Eof => return Err(Fault::Damaged),
            _ => {}
        }
    }
}

fn check_depth(depth: usize) -> Result<(), Fault> {
    if depth > MAX_DEPTH {
        return Err(Fault::Limit(format!(
            "nests elements more than {MAX_DEPTH} deep"
        )));
    }
    Ok(())
}

/// The element that `tag` has just opened.
fn read_element<'a>(
    tag: BytesStart<'a>,
    reader: &mut Reader<&'a [u8]>,
) -> Result<Element<'a>, Fault> {
    let mut current = Element::new(tag);
    let mut ancestors = Vec::new();
    for _ in 0..MAX_NODES {
        let node = loop {
            break match reader.read_event().map_err(|_| Fault::Damaged)? {
                Event::Start(tag) => {
                    ancestors.push(std::mem::replace(&mut current, Element::new(tag)));
                    check_depth(ancestors.len() + 1)?;
                    continue;
                }
                Event::End(_) => {
                    let Some(parent) = ancestors.pop() else {
                        return Ok(current);
                    };
                    current.children.shrink_to_fit();
                    Node::Element(std::mem::replace(&mut current, parent))
                }
                Event::Empty(tag) => Node::Element(Element::new(tag)),
                Event::Text(text) => Node::Text(text.into_inner()),
                Event::CData(text) => Node::Text(text.into_inner()),
                Event::GeneralRef(name) => Node::Text(match name.resolve_char_ref() {
                    Ok(Some(character)) => character.to_string().into(),
                    _ => resolve_predefined_entity(&name).unwrap_or_default().into(),
                }),
                Event::Eof => return Err(Fault::Damaged),
                _ => continue,
            };
        };
        // Most elements have one child.
        if current.children.is_empty() {
            current.children.reserve_exact(1);
        }
        current.children.push(node);
    }
    Err(Fault::Limit(format!(
        "has a part with more than {MAX_NODES} XML nodes"
    )))
}

impl<'a> Element<'a> {
    fn new(tag: BytesStart<'a>) -> Self {
        let colon = tag
            .name()
            .into_inner()
            .bytes()
            .position(|byte| byte == b':');
        Self {
            prefix: colon.map_or(0, |colon| colon + 1),
            tag,
            children: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.tag.name().into_inner()[self.prefix..]
    }

    /// `:name` matches only an attribute that has a prefix, as `r:id` has beside `id`.
    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        // Most look-ups find nothing, and a search is far cheaper than parsing.
        if !self.tag.attributes_raw().contains(name) {
            return None;
        }
        let mut attributes = self.tag.attributes();
        let found = attributes
            .with_checks(false)
            .map_while(Result::ok)
            .find(|attribute| {
                let before = attribute.key.into_inner().strip_suffix(name);
                before.is_some_and(|before| {
                    before.is_empty() || before.ends_with(':') || name.starts_with(':')
                })
            });
        found?.normalized_value(XmlVersion::Implicit1_0).ok()
    }

    pub fn is(&self, attribute: &str, value: &str) -> bool {
        self.attribute(attribute)
            .is_some_and(|found| found == value)
    }

    /// An attribute that is a Boolean of XML Schema.
    pub fn flag(&self, attribute: &str) -> Option<bool> {
        Some(matches!(&*self.attribute(attribute)?, "1" | "true"))
    }

    /// Whether a property such as `<b/>` is on, as it is unless its `val` says otherwise.
    pub fn is_on(&self) -> bool {
        let value = self.attribute("val");
        !matches!(value.as_deref(), Some("0" | "false" | "off" | "none"))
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

    pub fn number_value(&self, child: &str) -> Option<usize> {
        self.child(child)?.number("val")
    }

    /// The first descendant with this name.
    pub fn find(&self, name: &str) -> Option<&Element<'a>> {
        self.elements().find_map(|element| {
            (element.name() == name)
                .then_some(element)
                .or_else(|| element.find(name))
        })
    }

    pub fn text(&self) -> Cow<'_, str> {
        if let [Node::Text(text)] = &self.children[..] {
            return Cow::Borrowed(text);
        }
        let mut text = String::new();
        self.gather_text(&mut text);
        text.into()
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
