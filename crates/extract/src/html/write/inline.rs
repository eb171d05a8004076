//! Turns text and inline elements into a line.

use std::mem::discriminant;

use super::frames;
use super::line::Line;
use super::links::Links;
use super::runs::Style;
use super::scripts::{Script, lowered_digits};
use super::seams::Seam;
use super::tex::{self, inert_tex};
use crate::html::dom::{Dom, Look, NodeId, collapse};
use crate::html::metadata::Metadata;
use crate::html::names::{Attr, Tag};
use crate::markdown::{Escaper, strip_invisible};

pub(super) struct Inline<'a> {
    pub line: Line,
    /// Headings and header cells are bold already, and have one line.
    pub is_heading: bool,
    dom: &'a Dom,
    links: Links<'a>,
    /// The elements whose styles are open: at most one of each kind.
    styled: Vec<(NodeId, std::mem::Discriminant<Style>)>,
    keeps_lines_until: NodeId,
    /// The open elements that are raised or lowered.
    scripts: Vec<(NodeId, Script)>,
    /// Code has no styles, so the marks of this element are part of its text.
    struck_code: Option<NodeId>,
    seam: Seam,
    last_image: String,
}

impl<'a> Inline<'a> {
    pub fn new(dom: &'a Dom, metadata: &'a Metadata) -> Self {
        Self {
            line: Line::default(),
            is_heading: false,
            dom,
            links: Links::new(metadata, dom.strings.len()),
            styled: Vec::new(),
            keeps_lines_until: 0,
            scripts: Vec::new(),
            struck_code: None,
            seam: Seam::default(),
            last_image: String::new(),
        }
    }

    pub fn enter(&mut self, node: NodeId) {
        let (dom, tag) = (self.dom, self.dom.tag(node));
        if tag == Tag::Text {
            return self.text(node);
        }
        self.seam.enter(dom, node);
        if tag == Tag::Del || dom.look(node).has(Look::STRUCK) {
            self.open(node, Style::Struck);
        }
        self.open_script(node);
        match tag {
            Tag::InlineTex | Tag::DisplayTex => {
                self.line
                    .ready(dom.text(node), format!("${}$", inert_tex(dom.text(node))));
            }
            Tag::Br if self.is_heading => self.line.space(),
            Tag::Br => self.line.line_break(),
            Tag::Img => self.image(node),
            Tag::Frame | Tag::Object => self.frame(node),
            Tag::Input if dom.attr_is(node, Attr::Type, "checkbox") && is_task(dom, node) => {
                let mark = if dom.has(node, Attr::Checked) {
                    "[x]"
                } else {
                    "[ ]"
                };
                self.line.ready(mark, mark.to_owned());
                self.line.space();
            }
            Tag::Strong if !self.is_heading => self.open(node, Style::Strong),
            Tag::Em => self.open(node, Style::Emphasis),
            Tag::Code | Tag::Pre | Tag::Signature => self.open(node, Style::Code),
            Tag::H3 | Tag::H4 if dom.has_class(node, "code-header") => self.open(node, Style::Code),
            Tag::A if dom.has(node, Attr::Href) && dom.end(node) > node + 1 => {
                if let Some(target) = self.links.target(dom.attr(node, Attr::Href)) {
                    self.open(node, Style::Link(target));
                }
            }
            Tag::Lines | Tag::Textarea => {
                self.keeps_lines_until = self.keeps_lines_until.max(dom.end(node));
            }
            _ => {}
        }
        self.punctuate(node, 0);
    }

    pub fn leave(&mut self, node: NodeId) {
        self.punctuate(node, 1);
        if let Some((_, Script::Marks(_, close))) = self.scripts.pop_if(|(open, _)| *open == node) {
            self.line.close_mark(close);
        }
        while self.styled.pop_if(|(styled, _)| *styled == node).is_some() {
            self.line.close();
        }
        if self.struck_code.take_if(|struck| *struck == node).is_some() {
            self.line.close_mark("~~");
        }
        // Each key has a box of its own.
        let dom = self.dom;
        let is_key =
            |node| node < dom.len() && dom.tag(node) == Tag::Code && dom.is_named(node, "kbd");
        if is_key(node) && is_key(dom.end(node)) {
            self.line.space();
        }
        self.seam.leave(dom, node);
    }

    fn open_script(&mut self, node: NodeId) {
        // A note's link inside its `sup` is raised once, and a power of a power twice.
        let is_marked =
            !self.scripts.is_empty() && (self.line.has_open_mark() || self.dom.tag(node) == Tag::A);
        if !is_marked
            && let Some(script) = Script::of(self.dom, node, self.line.last(), self.line.plain())
        {
            self.scripts.push((node, script));
            if let Script::Marks(open, _) = script {
                self.line.open_mark(open);
            }
        }
    }

    /// Writes what a browser draws before (`side` 0) or after (1) an element.
    fn punctuate(&mut self, node: NodeId, side: usize) {
        match self.dom.tag(node) {
            Tag::Q => self.line.text(["“", "”"][side]),
            Tag::Rt => self.line.text(["(", ")"][side]),
            Tag::LayoutCell | Tag::Option | Tag::Button => self.line.space(),
            tag if tag.is_block() || self.dom.look(node).has(Look::BLOCK) => self.line.space(),
            _ => {}
        }
    }

    fn open(&mut self, node: NodeId, style: Style) {
        if self.is_open(&style) {
            return;
        }
        if !self.is_open(&Style::Code) || matches!(style, Style::Link(_)) {
            self.styled.push((node, discriminant(&style)));
            self.line.open(style);
        } else if style == Style::Struck && self.struck_code.is_none() {
            self.struck_code = Some(node);
            self.line.open_mark("~~");
        }
    }

    fn is_open(&self, style: &Style) -> bool {
        self.styled
            .iter()
            .any(|&(_, kind)| kind == discriminant(style))
    }

    fn text(&mut self, node: NodeId) {
        let text = self.dom.text(node);
        // Half of a page's text nodes only indent its markup.
        if self.dom.own_length(node) == 0 && node >= self.keeps_lines_until && !text.is_empty() {
            self.seam = Seam::default();
            return self.line.space();
        }
        let in_code = self.is_open(&Style::Code);
        let is_apart = self.seam.parts(self.dom, self.line.plain(), node, in_code);
        if is_apart && self.scripts.is_empty() {
            self.line.space();
        }
        if let Some((_, Script::LoweredDigits)) = self.scripts.last() {
            self.line.text(&lowered_digits(text));
        } else if in_code {
            self.line.text(text);
        } else if node < self.keeps_lines_until && !self.is_heading {
            for (place, line) in text.split('\n').enumerate() {
                if place > 0 {
                    self.line.line_break();
                }
                self.line.text(line);
            }
        } else {
            tex::write_text(&mut self.line, self.dom, node);
        }
    }

    fn frame(&mut self, frame: NodeId) {
        let target = frames::source(self.dom, frame).and_then(|source| self.links.target(source));
        let Some(target) = target.filter(|_| !self.is_open(&Style::Link(String::new()))) else {
            return;
        };
        let title = strip_invisible(self.dom.attr(frame, Attr::Title), &mut 0);
        self.line.space();
        self.line.open(Style::Link(target));
        self.line.text(if title.trim().is_empty() {
            "Frame"
        } else {
            "Frame: "
        });
        self.line.text(&title);
        self.line.close();
        self.line.space();
    }

    fn image(&mut self, image: NodeId) {
        let dom = self.dom;
        let alt = collapse(&strip_invisible(dom.attr(image, Attr::Alt), &mut 0));
        if !is_content_image(dom, image) || alt.is_empty() {
            return;
        }
        // Emoji are often drawn as images.
        if !alt.contains(char::is_alphanumeric) || self.is_heading {
            if alt.starts_with(char::is_alphanumeric) {
                self.line.space();
            }
            self.line.text(&alt);
            return self.line.space();
        }
        let source = [Attr::LazySrc, Attr::Src]
            .into_iter()
            .find_map(|name| self.links.target(dom.attr(image, name)));
        // Pages hold one image several times: for each screen size, and as a placeholder.
        if alt == self.last_image && self.line.plain().ends_with(&alt) {
            return;
        }
        let mut markdown = String::from("![");
        Escaper::new(&alt, true).write(&mut markdown, 0..alt.len(), true);
        markdown.extend(["](", source.as_deref().unwrap_or_default(), ")"]);
        self.line.space();
        self.line.ready(&alt, markdown);
        self.line.space();
        self.last_image = alt;
    }
}

/// An image that says something: it has a description, and is no spacer or list icon.
pub(in crate::html) fn is_content_image(dom: &Dom, image: NodeId) -> bool {
    let alt = dom.attr(image, Attr::Alt).trim();
    let is_dot = [Attr::Width, Attr::Height]
        .iter()
        .any(|&side| matches!(dom.attr(image, side), "0" | "1"));
    let is_file_icon = alt.starts_with('[') && alt.ends_with(']') && alt.len() <= 11;
    !alt.is_empty() && !is_dot && !is_file_icon
}

pub(super) fn is_task(dom: &Dom, checkbox: NodeId) -> bool {
    let item = dom.parent(checkbox);
    dom.tag(item) == Tag::Li && checkbox <= item + 2 && !dom.has(checkbox, Attr::Name)
}
