//! Writes the selected nodes as GitHub-flavoured Markdown.

mod cents;
mod code;
mod columns;
mod controls;
mod forms;
mod frames;
mod inline;
mod language;
mod layout;
mod line;
mod links;
mod lists;
mod runs;
mod scripts;
mod seams;
mod table;
mod tex;
mod title;

use std::cell::OnceCell;

use super::dom::{Dom, Lengths, NodeId, ROOT, Step, collapse};
use super::metadata::Metadata;
use super::names::{Attr, Tag};
use crate::markdown::fenced;
use crate::output::{MAX_ANCHORS, MAX_TITLE_BYTES};
use crate::{Extracted, Heading, Note};
use inline::Inline;
pub(super) use inline::is_content_image;
use layout::Layout;
use lists::Lists;

pub(super) fn document(dom: &Dom, metadata: &Metadata, keep: &[bool]) -> Extracted {
    let mut writer = Writer {
        dom,
        keep,
        lengths: OnceCell::new(),
        inline: Inline::new(dom, metadata),
        layout: Layout::default(),
        heading: None,
        lists: Lists::default(),
        waiting_anchors: Vec::new(),
        dropped_entries: 0,
        extracted: Extracted::default(),
    };
    let mut walk = dom.walk(ROOT);
    while let Some(step) = walk.next() {
        match step {
            Step::Enter(node) if writer.enter(node) => {}
            Step::Enter(_) => walk.skip_children(),
            Step::Leave(node) => writer.leave(node),
        }
    }
    let mut extracted = writer.extracted;
    extracted.text = writer.layout.finish();
    // One alone is a quantity to order or a box to subscribe, and no filled-in form.
    if writer.dropped_entries > 1 {
        let count = writer.dropped_entries;
        let remark = format!("Left out {count} filled-in form fields, which the full page has.");
        extracted.notes.push(Note::Remark(remark));
    }
    title::add_title(&mut extracted, &metadata.title);
    extracted
}

struct Writer<'a> {
    dom: &'a Dom,
    keep: &'a [bool],
    /// Of all the text, and of what is kept.
    lengths: OnceCell<[Lengths<'a>; 2]>,
    inline: Inline<'a>,
    layout: Layout,
    /// The outermost open heading.
    heading: Option<NodeId>,
    lists: Lists,
    /// The elements with ids that the next block stands for.
    waiting_anchors: Vec<NodeId>,
    /// The filled-in controls that are not kept.
    dropped_entries: usize,
    extracted: Extracted,
}

impl Writer<'_> {
    /// Returns whether the node's children are still to be written.
    fn enter(&mut self, node: NodeId) -> bool {
        let (dom, tag) = (self.dom, self.dom.tag(node));
        if self.ends_line(node) {
            self.flush();
        }
        self.expect_anchor(node);
        if matches!(tag, Tag::Input | Tag::Unknown) {
            self.control(node);
        }
        let is_whole =
            tag.is_text() || matches!(tag, Tag::Img | Tag::Pre | Tag::Table | Tag::Input);
        if is_whole && !self.keep[node] {
            if tag != Tag::Text || !dom.text(node).trim_ascii().is_empty() {
                while self
                    .waiting_anchors
                    .pop_if(|&mut named| dom.end(named) <= node)
                    .is_some()
                {}
            }
            self.inline.line.space();
            return false;
        }
        match tag {
            Tag::Pre | Tag::Table | Tag::DisplayTex => {
                self.flush();
                dom.descendants(node)
                    .for_each(|inner| self.expect_anchor(inner));
                self.whole_block(node);
                return false;
            }
            Tag::Frame | Tag::Object => {
                let [all, kept] = self.lengths.get_or_init(|| {
                    [
                        Lengths::new(dom, |_| true),
                        Lengths::new(dom, |node| self.keep[node]),
                    ]
                });
                if !frames::is_kept(dom, node, all, kept) {
                    return true;
                }
            }
            Tag::Option if controls::is_chosen(dom, node) => {
                self.inline.line.open_mark("(selected: ");
            }
            Tag::Ul | Tag::Ol => self.lists.open(dom, node),
            Tag::Li => self.layout.open_item(self.lists.label(dom, node)),
            Tag::Blockquote if self.is_quotation(node) => self.layout.open_quote(),
            _ if tag.heading_level().is_some() && self.heading.is_none() => {
                self.heading = Some(node);
                self.inline.is_heading = true;
            }
            _ => {}
        }
        // A list directly inside a list is drawn as part of the item before it.
        if self.is_stray_sublist(node) {
            self.layout.reopen_item();
        }
        self.inline.enter(node);
        true
    }

    fn leave(&mut self, node: NodeId) {
        let tag = self.dom.tag(node);
        if tag.is_text() {
            return;
        }
        if controls::is_chosen(self.dom, node) {
            self.inline.line.close_mark(")");
        }
        self.inline.leave(node);
        if self.ends_line(node) || self.heading == Some(node) {
            self.flush();
        }
        match tag {
            Tag::Ul | Tag::Ol => {
                self.lists.close();
                if self.is_stray_sublist(node) {
                    self.layout.close();
                } else if self.lists.is_empty() {
                    self.layout.end_list();
                }
            }
            Tag::Li => self.layout.close(),
            Tag::Blockquote if self.is_quotation(node) => self.layout.close(),
            _ if self.heading == Some(node) => {
                self.heading = None;
                self.inline.is_heading = false;
            }
            _ => {}
        }
    }

    fn control(&mut self, node: NodeId) {
        let dom = self.dom;
        let Some(entry) = forms::entry(dom, node) else {
            return;
        };
        if self.keep[forms::label(dom, node).unwrap_or(node)] {
            self.inline.line.text(&format!(" {entry} "));
        } else if controls::tick(dom, node).is_none() || dom.has(node, Attr::Checked) {
            self.dropped_entries += 1;
        }
    }

    /// A quote round nothing but code only indents it, and its marks would spoil every line.
    fn is_quotation(&self, quote: NodeId) -> bool {
        self.dom
            .children(quote)
            .any(|child| match self.dom.tag(child) {
                Tag::Pre => false,
                tag => !tag.is_text() || !self.dom.text(child).trim().is_empty(),
            })
    }

    fn is_stray_sublist(&self, node: NodeId) -> bool {
        let is_list = |node| matches!(self.dom.tag(node), Tag::Ul | Tag::Ol);
        is_list(node) && is_list(self.dom.parent(node))
    }

    /// A heading stays one line, whatever wrappers it holds.
    fn ends_line(&self, node: NodeId) -> bool {
        let tag = self.dom.tag(node);
        tag.is_block() && (self.heading.is_none() || !matches!(tag, Tag::Div | Tag::P))
    }

    fn expect_anchor(&mut self, node: NodeId) {
        let dom = self.dom;
        let is_named =
            dom.has(node, Attr::Id) || (dom.tag(node) == Tag::A && dom.has(node, Attr::Name));
        if is_named && self.waiting_anchors.len() <= MAX_ANCHORS {
            self.waiting_anchors.push(node);
        }
    }

    fn whole_block(&mut self, node: NodeId) {
        let dom = self.dom;
        match dom.tag(node) {
            Tag::Pre => {
                let text = code::text(dom, node);
                if !text.is_empty() {
                    self.block(&fenced(&text, &language::language(dom, node)));
                }
            }
            Tag::Table => {
                for block in table::blocks(dom, node, &mut self.inline) {
                    self.block(&block);
                }
            }
            _ => drop(self.block(&format!("$${}$$", tex::inert_tex(dom.text(node))))),
        }
    }

    fn flush(&mut self) {
        if self.inline.line.is_empty() {
            return;
        }
        let level = self
            .heading
            .and_then(|heading| self.dom.tag(heading).heading_level());
        let plain = self.inline.line.plain();
        // A longer heading element is a paragraph in large type.
        let title = level
            .filter(|_| plain.len() <= MAX_TITLE_BYTES)
            .map(|_| collapse(plain));
        let line = &mut self.inline.line;
        let mut markdown = if title.is_some() {
            line.take_inline()
        } else {
            line.take()
        };
        match (level, title) {
            (Some(level), Some(title)) if !title.is_empty() => {
                // Hashes at the end would be read as the heading's closing marks.
                if markdown.ends_with('#')
                    && markdown
                        .trim_end_matches('#')
                        .chars()
                        .next_back()
                        .is_none_or(|c| c == ' ')
                {
                    markdown.insert(markdown.trim_end_matches('#').len(), '\\');
                }
                let offset = self.block(&format!("{} {markdown}", "#".repeat(level.into())));
                self.extracted.add_heading(Heading {
                    level,
                    title,
                    offset,
                });
            }
            _ => drop(self.block(&markdown)),
        }
    }

    fn block(&mut self, markdown: &str) -> usize {
        let offset = self.layout.block(markdown);
        for node in self.waiting_anchors.drain(..) {
            let id = self.dom.attr(node, Attr::Id);
            let name = self.dom.attr(node, Attr::Name);
            let name = if self.dom.tag(node) == Tag::A && name != id {
                name
            } else {
                ""
            };
            self.extracted.add_anchor(id, offset);
            self.extracted.add_anchor(name, offset);
        }
        offset
    }
}
