//! Hands tokens to html5ever's tree construction, and keeps its work linear.

use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{self, Doctype, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{Attribute, LocalName, QualName, local_name, ns};
use html5gum::State;
use rustc_hash::FxHashMap;

use super::deep::{self, DeepStack};
use super::phrase::Phrase;
use super::sink::{Handle, Sink};
use super::tree::Tree;
use crate::html::dom::Payload;
use crate::html::names::{Attr, Tag};

/// Tree construction searches its open elements for most tags, so it gets no more than this.
const MAX_DEPTH: u32 = 256;

pub(super) struct Builder {
    construction: TreeBuilder<Handle, Sink>,
    deep: DeepStack,
    phrase: Phrase,
    /// The place in `Tree::shared_attributes` of each distinct set.
    shared_places: FxHashMap<Vec<u8>, usize>,
    /// Scratch space for one key of those.
    shared_key: Vec<u8>,
    raw_text_parent: u32,
    /// Misnested formatting tags are copied into every later paragraph, without end.
    node_budget: usize,
    over_budget: bool,
}

impl Builder {
    pub fn new(html: &str) -> Self {
        Self {
            construction: TreeBuilder::new(Sink::new(html.len()), TreeBuilderOpts::default()),
            deep: DeepStack::default(),
            phrase: Phrase::default(),
            shared_places: FxHashMap::default(),
            shared_key: Vec::new(),
            raw_text_parent: 0,
            node_budget: html.len() / 2 + 100_000,
            over_budget: false,
        }
    }

    #[inline]
    pub fn tree(&mut self) -> &mut Tree {
        self.construction.sink.tree.get_mut()
    }

    pub fn finish(mut self) -> Tree {
        self.send(Token::EOFToken);
        self.construction.sink.tree.into_inner()
    }

    #[inline]
    pub fn is_over_budget(&self) -> bool {
        self.over_budget
    }

    pub fn is_in_foreign_content(&self) -> bool {
        self.construction
            .adjusted_current_node_present_but_not_in_html_namespace()
    }

    pub fn doctype(&mut self, doctype: Doctype) {
        self.send(Token::DoctypeToken(doctype));
    }

    pub fn text(&mut self, bytes: &[u8]) {
        if let Some(parent) = self.deep.current().or(self.phrase.element()) {
            self.tree().append_text(parent, bytes);
        } else if let Ok(text) = str::from_utf8(bytes) {
            self.tree().last_text_parent = None;
            self.send(Token::CharacterTokens(StrTendril::from_slice(text)));
            if let Some(parent) = self.tree().last_text_parent {
                let tag = self.tree().nodes[parent as usize].tag;
                self.phrase.after_text(parent, tag, bytes);
            }
        }
    }

    /// The element that a span would join, if [`Self::text_span`] may put it there.
    #[inline]
    pub fn phrase(&self) -> Option<u32> {
        self.phrase.element()
    }

    /// A whole span that holds nothing but text.
    pub fn text_span(&mut self, parent: u32, attributes: Payload, text: &[u8]) {
        let tree = self.tree();
        let span = tree.create(Tag::Span, attributes);
        tree.append(parent, span);
        if !text.is_empty() {
            tree.append_text(span, text);
        }
    }

    pub fn raw_text(&mut self, bytes: &[u8]) {
        let parent = self.raw_text_parent;
        self.tree().append_text(parent, bytes);
    }

    pub fn comment(&mut self, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        self.send(Token::CommentToken(StrTendril::from_slice(&text)));
    }

    /// Returns the state that the tokenizer goes on in, if not the usual one.
    pub fn start_tag(&mut self, name: &[u8], attributes: Payload, closed: bool) -> Option<State> {
        let is_whole = deep::is_void(name);
        if self.deep.current().is_some() {
            let tree = self.construction.sink.tree.get_mut();
            let is_whole =
                is_whole || (closed && Tag::named(name).is_none_or(|tag| tag == Tag::Unrendered));
            self.raw_text_parent = self.deep.start_tag(tree, name, attributes, is_whole);
            return html5gum::naive_next_state(name).filter(|_| !is_whole);
        }
        let mut token = tag_token(TagKind::StartTag, name);
        token.self_closing = closed;
        if !attributes.span.range().is_empty() && is_formatting(&token.name) {
            token.attrs.push(self.share(attributes, name == b"a"));
        }
        self.tree().last_element = None;
        let state = self.send(Token::TagToken(token));
        // A tag that is out of place makes no element.
        let element = self.tree().last_element?;
        let node = &mut self.tree().nodes[element as usize];
        // Only a reopened element goes without its attributes.
        if node.payload.present == 0 || node.payload.has(Attr::Copied) {
            node.payload = attributes;
        }
        let (tag, is_too_deep) = (node.tag, node.end >= MAX_DEPTH);
        self.raw_text_parent = element;
        if is_too_deep && !is_whole && state.is_none() && !(closed && self.is_in_foreign_content())
        {
            self.deep.push(name, element);
        } else if !is_whole && !self.is_in_foreign_content() {
            self.phrase.after_start_tag(element, tag);
        }
        state
    }

    pub fn end_tag(&mut self, name: &[u8]) {
        if self.deep.current().is_none() || self.deep.end_tag(name) {
            self.send(Token::TagToken(tag_token(TagKind::EndTag, name)));
        }
    }

    /// Tree construction copies formatting elements, so these carry a number that stands for their
    /// attributes. Equal sets get the same number, because it copies at most three equal elements.
    fn share(&mut self, attributes: Payload, is_link: bool) -> Attribute {
        let tree = self.construction.sink.tree.get_mut();
        let mut place = tree.shared_attributes.len();
        // One link closes another, so links never pile up.
        if !is_link {
            let key = &mut self.shared_key;
            key.clear();
            for attribute in &tree.attributes[attributes.span.range()] {
                key.extend([0, attribute.name_length]);
                key.extend_from_slice(
                    &tree.strings[attribute.name().start..attribute.value.range().end],
                );
            }
            match self.shared_places.get(key) {
                Some(&known) => place = known,
                None => drop(self.shared_places.insert(key.clone(), place)),
            }
        }
        if place == tree.shared_attributes.len() {
            tree.shared_attributes.push(attributes);
        }
        Attribute {
            name: QualName::new(None, ns!(), local_name!("id")),
            value: StrTendril::format(format_args!("{place}")),
        }
    }

    fn send(&mut self, token: Token) -> Option<State> {
        self.phrase.forget();
        let result = self.construction.process_token(token, 1);
        self.over_budget = self.tree().nodes.len() > self.node_budget;
        match result {
            TokenSinkResult::Plaintext => Some(State::PlainText),
            TokenSinkResult::RawData(RawKind::Rcdata) => Some(State::RcData),
            TokenSinkResult::RawData(RawKind::Rawtext) => Some(State::RawText),
            TokenSinkResult::RawData(_) => Some(State::ScriptData),
            _ => None,
        }
    }
}

fn tag_token(kind: TagKind, name: &[u8]) -> tokenizer::Tag {
    tokenizer::Tag {
        kind,
        name: LocalName::from(str::from_utf8(name).unwrap_or_default()),
        self_closing: false,
        attrs: Vec::new(),
        had_duplicate_attributes: false,
    }
}

fn is_formatting(name: &str) -> bool {
    matches!(
        name,
        "a" | "b" | "big" | "code" | "em" | "font" | "i" | "nobr" | "s" | "small"
    ) || matches!(name, "strike" | "strong" | "tt" | "u")
}
