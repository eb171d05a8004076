//! Turns text and inline elements into a line.

use std::mem::discriminant;

use super::line::{Line, Style};
use super::links::Links;
use crate::html::dom::{Dom, NodeId, collapse};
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
    /// The element that has just ended, if nothing has followed it yet.
    just_left: Option<Tag>,
    /// Two elements met with no text between them. True if either is a control.
    seam: Option<bool>,
    last_image: String,
}

impl<'a> Inline<'a> {
    pub fn new(dom: &'a Dom, metadata: &'a Metadata) -> Self {
        Self {
            line: Line::default(),
            is_heading: false,
            dom,
            links: Links::new(metadata),
            styled: Vec::new(),
            keeps_lines_until: 0,
            just_left: None,
            seam: None,
            last_image: String::new(),
        }
    }

    pub fn enter(&mut self, node: NodeId) {
        let (dom, tag) = (self.dom, self.dom.tag(node));
        let left = self.just_left.take();
        if tag == Tag::Text {
            return self.text(node);
        }
        if let Some(left) = left {
            self.seam = Some(self.seam == Some(true) || is_control(left) || is_control(tag));
        }
        match tag {
            Tag::InlineTex | Tag::DisplayTex => {
                self.line
                    .ready(dom.text(node), format!("${}$", inert_tex(dom.text(node))));
            }
            Tag::Br if self.is_heading => self.line.space(),
            Tag::Br => self.line.line_break(),
            Tag::Img => self.image(node),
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
            Tag::Del => self.open(node, Style::Struck),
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
        if self.styled.pop_if(|(styled, _)| *styled == node).is_some() {
            self.line.close();
        }
        self.just_left = Some(self.dom.tag(node));
    }

    /// Writes what a browser draws before (`side` 0) or after (1) an element.
    fn punctuate(&mut self, node: NodeId, side: usize) {
        match self.dom.tag(node) {
            Tag::Q => self.line.text(["“", "”"][side]),
            Tag::Rt => self.line.text(["(", ")"][side]),
            Tag::Sup => self.line.text(self.exponent_marks(node)[side]),
            Tag::LayoutCell | Tag::Option | Tag::Button => self.line.space(),
            tag if tag.is_block() => self.line.space(),
            _ => {}
        }
    }

    /// Without a mark, ten to the third would read as 103.
    fn exponent_marks(&self, sup: NodeId) -> [&'static str; 2] {
        let text = self.dom.raw_text(sup).trim();
        let is_power = self.dom.end(sup) == sup + 2
            && text.contains(char::is_alphanumeric)
            && !text.starts_with(['[', '('])
            && !matches!(
                text,
                "st" | "nd" | "rd" | "th" | "TM" | "SM" | "er" | "re" | "ème"
            );
        match is_power {
            false => ["", ""],
            true if text
                .trim_start_matches(['-', '−'])
                .chars()
                .all(char::is_alphanumeric) =>
            {
                ["^", ""]
            }
            true => ["^(", ")"],
        }
    }

    fn open(&mut self, node: NodeId, style: Style) {
        let is_redundant = self.is_open(&style)
            || (self.is_open(&Style::Code) && !matches!(style, Style::Link(_)));
        if !is_redundant {
            self.styled.push((node, discriminant(&style)));
            self.line.open(style);
        }
    }

    fn is_open(&self, style: &Style) -> bool {
        self.styled
            .iter()
            .any(|&(_, kind)| kind == discriminant(style))
    }

    fn text(&mut self, node: NodeId) {
        let text = self.dom.text(node);
        let in_code = self.is_open(&Style::Code);
        if let Some(at_control) = self.seam.take()
            && !in_code
            && is_word_boundary(self.line.plain(), text, at_control)
        {
            self.line.space();
        }
        if in_code {
            self.line.text(text);
        } else if node < self.keeps_lines_until && !self.is_heading {
            for (place, line) in text.split('\n').enumerate() {
                if place > 0 {
                    self.line.line_break();
                }
                self.line.text(line);
            }
        } else {
            self.text_with_tex(node);
        }
    }

    /// TeX that a script would render keeps its backslashes and underscores.
    fn text_with_tex(&mut self, node: NodeId) {
        let mut rest = self.dom.text(node);
        if memchr::memchr2(b'\\', b'$', rest.as_bytes()).is_none() {
            return self.line.text(rest);
        }
        let class = self.dom.attr(self.dom.parent(node), Attr::Class);
        let is_marked = class.contains("math") || class.contains("tex2jax");
        if is_marked && rest.trim_start().starts_with("\\begin") {
            return self.line.ready(
                &collapse(rest),
                format!("$${}$$", inert_tex(&collapse(rest))),
            );
        }
        while let Some((before, tex, fence, after)) = split_at_tex(rest) {
            let looks_like_tex = tex.contains('\\')
                || (tex.contains(['^', '_']) && (fence == "$$" || !tex.contains(' ')));
            let is_dollars = rest[before.len()..].starts_with('$');
            if is_marked
                || looks_like_tex
                || (!is_dollars && tex.len() < 40 && !tex.trim().is_empty())
            {
                self.line.text(before);
                let tex = collapse(tex);
                self.line
                    .ready(&tex, [fence, &inert_tex(&tex), fence].concat());
            } else {
                self.line.text(&rest[..rest.len() - after.len()]);
            }
            rest = after;
        }
        self.line.text(rest);
    }

    fn image(&mut self, image: NodeId) {
        let dom = self.dom;
        let alt = collapse(&strip_invisible(dom.attr(image, Attr::Alt), &mut 0));
        if !is_content_image(dom, image) || alt.is_empty() {
            return;
        }
        // Emoji are often drawn as images.
        if !alt.contains(char::is_alphanumeric) || self.is_heading {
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

/// In TeX a space after `<` or `]` changes nothing, and keeps Markdown from seeing a tag or link.
pub(super) fn inert_tex(tex: &str) -> String {
    tex.replace('<', "< ")
        .replace("<  ", "< ")
        .replace("](", "] (")
        .replace('`', "'")
}

/// The text before the first delimited formula, the formula, its Markdown fence, and the rest.
fn split_at_tex(text: &str) -> Option<(&str, &str, &'static str, &str)> {
    let delimiters = [
        ("$$", "$$", "$$"),
        ("\\[", "\\]", "$$"),
        ("\\(", "\\)", "$"),
        ("$", "$", "$"),
    ];
    let (start, (open, close, fence)) = text.match_indices(['\\', '$']).find_map(|(at, _)| {
        Some((
            at,
            delimiters
                .into_iter()
                .find(|(open, ..)| text[at..].starts_with(open))?,
        ))
    })?;
    let (tex, after) = text[start + open.len()..].split_once(close)?;
    Some((&text[..start], tex, fence, after))
}

fn is_task(dom: &Dom, checkbox: NodeId) -> bool {
    let item = dom.parent(checkbox);
    dom.tag(item) == Tag::Li && checkbox <= item + 2 && !dom.has(checkbox, Attr::Name)
}

fn is_control(tag: Tag) -> bool {
    matches!(
        tag,
        Tag::A | Tag::Label | Tag::Time | Tag::Small | Tag::Del | Tag::Svg | Tag::Unknown
    )
}

/// Style sheets set neighbouring elements apart. Without them, guess from the characters that meet.
fn is_word_boundary(before: &str, after: &str, at_control: bool) -> bool {
    let (Some(last), Some(first)) = (before.chars().next_back(), after.chars().next()) else {
        return false;
    };
    let starts_word = first.is_alphanumeric() || "$€£(".contains(first);
    let ends_word = last.is_alphanumeric() || ":,!?%)".contains(last);
    let continues_word = first.is_lowercase() && last.is_alphabetic()
        || first.is_uppercase() && last.is_uppercase()
        || first.is_numeric() && (last.is_numeric() || last == ',')
        || first == '('
        || first >= '\u{2E80}';
    starts_word
        && ((ends_word && (at_control || !continues_word)) || (last == '.' && first.is_uppercase()))
}
