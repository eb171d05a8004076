//! Collects the tokenizer's pieces into tags, text and comments for the builder.

use html5ever::tokenizer::Doctype;
use html5gum::{Emitter, Error, State};

use super::builder::Builder;
use crate::html::dom::Payload;
use crate::html::names::{Attr, Tag};

/// Only selectors read most attributes. The long ones are drawings, image sets and scripts' data.
const MAX_OTHER_BYTES: usize = 128;

pub(super) struct Tokens<'a> {
    builder: &'a mut Builder,
    text: Vec<u8>,
    comment: Vec<u8>,
    doctype: Doctype,
    name: Vec<u8>,
    last_start_name: Vec<u8>,
    is_end_tag: bool,
    self_closing: bool,
    attributes: Payload,
    attribute_name: Vec<u8>,
    /// How many more bytes of the attribute's value are kept.
    room: usize,
    /// The parent and attributes of a span that may yet prove to hold only text.
    held_span: Option<(u32, Payload)>,
    /// Inside a script or the like, whose text goes straight to the arena.
    in_raw_text: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(builder: &'a mut Builder) -> Self {
        Self {
            builder,
            text: Vec::new(),
            comment: Vec::new(),
            doctype: Doctype::default(),
            name: Vec::new(),
            last_start_name: Vec::new(),
            is_end_tag: false,
            self_closing: false,
            attributes: Payload::default(),
            attribute_name: Vec::new(),
            room: 0,
            held_span: None,
            in_raw_text: false,
        }
    }

    fn flush_text(&mut self) {
        if let Some((_, attributes)) = self.held_span.take() {
            self.builder.start_tag(b"span", attributes, false);
        }
        if !self.text.is_empty() {
            self.builder.text(&self.text);
            self.text.clear();
        }
    }

    fn init_tag(&mut self, is_end_tag: bool) {
        self.name.clear();
        self.attribute_name.clear();
        self.is_end_tag = is_end_tag;
        self.self_closing = false;
        self.attributes = Payload::default();
    }

    /// Starts the attribute whose name has been read.
    #[inline(always)]
    fn settle_attribute_name(&mut self) {
        if !self.attribute_name.is_empty() {
            self.start_attribute();
        }
    }

    fn start_attribute(&mut self) {
        let name = &self.attribute_name;
        self.room = 0;
        if !self.is_end_tag && name.len() <= u8::MAX.into() {
            let kind = Attr::named(name).filter(|&kind| !self.attributes.has(kind));
            let is_read_whole = kind.is_some() || matches!(&name[..], b"srcdoc" | b"data");
            self.room = if is_read_whole {
                usize::MAX
            } else {
                MAX_OTHER_BYTES
            };
            let tree = self.builder.tree();
            tree.add_attribute(&mut self.attributes, kind.unwrap_or(Attr::Other), name);
        }
        self.attribute_name.clear();
    }

    /// Adds the name of an element that has no `Tag`, and puts a long list in its quickest order.
    fn finish_attributes(&mut self) {
        let tree = self.builder.tree();
        if Tag::named(&self.name).is_none() {
            let kind = match self.name.contains(&b'-') {
                true => Attr::ElementName,
                false => Attr::UnknownName,
            };
            tree.add_attribute(&mut self.attributes, kind, b"");
            tree.extend_last_attribute(&self.name);
        }
        if self.attributes.span.range().len() > 32 {
            let all = &mut tree.attributes[self.attributes.span.range()];
            all.sort_by_key(|attribute| attribute.kind == Attr::Other);
        }
    }
}

fn extend(field: &mut Option<html5ever::tendril::StrTendril>, bytes: &[u8]) {
    field
        .get_or_insert_default()
        .push_slice(&String::from_utf8_lossy(bytes));
}

impl Emitter for Tokens<'_> {
    type Token = ();

    #[inline]
    fn pop_token(&mut self) -> Option<()> {
        self.builder.is_over_budget().then_some(())
    }

    #[inline]
    fn emit_string(&mut self, bytes: &[u8]) {
        if self.in_raw_text {
            self.builder.raw_text(bytes);
        } else {
            self.text.extend_from_slice(bytes);
        }
    }

    fn emit_eof(&mut self) {
        self.flush_text();
    }

    fn init_start_tag(&mut self) {
        self.init_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.init_tag(true);
    }

    #[inline]
    fn push_tag_name(&mut self, bytes: &[u8]) {
        self.name.extend_from_slice(bytes);
    }

    fn set_self_closing(&mut self) {
        self.self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.settle_attribute_name();
    }

    #[inline]
    fn push_attribute_name(&mut self, bytes: &[u8]) {
        self.attribute_name.extend_from_slice(bytes);
    }

    #[inline]
    fn push_attribute_value(&mut self, bytes: &[u8]) {
        self.settle_attribute_name();
        if self.room > 0 {
            // A character is kept whole.
            let ends = |&at: &usize| bytes[at] & 0xC0 != 0x80;
            let end = (self.room..bytes.len()).find(ends).unwrap_or(bytes.len());
            self.builder.tree().extend_last_attribute(&bytes[..end]);
            self.room = self
                .room
                .saturating_sub(end)
                .max(usize::from(end == bytes.len()));
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.settle_attribute_name();
        let is_span = self.name == b"span";
        if let Some((parent, attributes)) = self.held_span.take_if(|_| is_span && self.is_end_tag) {
            self.builder.text_span(parent, attributes, &self.text);
            self.text.clear();
            return None;
        }
        self.flush_text();
        if self.is_end_tag {
            self.in_raw_text = false;
            self.builder.end_tag(&self.name);
            return None;
        }
        self.finish_attributes();
        if is_span && let Some(parent) = self.builder.phrase() {
            self.held_span = Some((parent, self.attributes));
            return None;
        }
        let state = self
            .builder
            .start_tag(&self.name, self.attributes, self.self_closing);
        self.in_raw_text = matches!(state, Some(State::ScriptData | State::RawText));
        std::mem::swap(&mut self.name, &mut self.last_start_name);
        state
    }

    fn set_last_start_tag(&mut self, name: Option<&[u8]>) {
        self.last_start_name = name.unwrap_or_default().to_vec();
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.is_end_tag && self.name == self.last_start_name
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.builder.is_in_foreign_content()
    }

    fn init_comment(&mut self) {
        self.comment.clear();
    }

    fn push_comment(&mut self, bytes: &[u8]) {
        self.comment.extend_from_slice(bytes);
    }

    fn emit_current_comment(&mut self) {
        self.flush_text();
        self.builder.comment(&self.comment);
    }

    // The doctype decides quirks mode, in which a table may stand inside a paragraph.
    fn init_doctype(&mut self) {
        self.doctype = Doctype::default();
    }

    fn push_doctype_name(&mut self, bytes: &[u8]) {
        extend(&mut self.doctype.name, &bytes.to_ascii_lowercase());
    }

    fn set_doctype_public_identifier(&mut self, bytes: &[u8]) {
        extend(&mut self.doctype.public_id, bytes);
    }

    fn push_doctype_public_identifier(&mut self, bytes: &[u8]) {
        extend(&mut self.doctype.public_id, bytes);
    }

    fn set_doctype_system_identifier(&mut self, bytes: &[u8]) {
        extend(&mut self.doctype.system_id, bytes);
    }

    fn push_doctype_system_identifier(&mut self, bytes: &[u8]) {
        extend(&mut self.doctype.system_id, bytes);
    }

    fn set_force_quirks(&mut self) {
        self.doctype.force_quirks = true;
    }

    fn emit_current_doctype(&mut self) {
        self.flush_text();
        self.builder.doctype(std::mem::take(&mut self.doctype));
    }

    #[inline]
    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_error(&mut self, _: Error) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
