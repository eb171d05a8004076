//! A page as its reader sees it, ready to select from and to write.

use super::dom::Dom;
use super::embedded::Embedded;
use super::metadata::Metadata;
use super::names::{Attr, Tag};
use super::visibility::{self, Hidden};
use super::{math, parse, tables, tidy, write};
use crate::markdown::link_target;
use crate::refresh::Refresh;
use crate::{Extracted, Note};

/// A page with scripts that shows fewer characters than this may be an empty shell.
const SHELL_LENGTH: usize = 200;

/// A page with less text than this may be a notice that it has moved, however long it waits.
const NOTICE_BYTES: usize = 1200;

const CUT_SHORT: &str = "The page's markup is too tangled to read to its end.";

pub(super) struct Page {
    pub dom: Dom,
    pub metadata: Metadata,
    refresh: Option<Refresh>,
    hidden: Hidden,
    needs_scripts: bool,
    cut_short: bool,
}

impl Page {
    pub fn read(html: &str, url: Option<&str>) -> Self {
        let parse::Parsed { mut dom, cut_short } = parse::parse(html);
        let metadata = Metadata::read(&dom, url);
        let embedded = Embedded::find(&dom);
        let refresh = find_refresh(&dom, &metadata);
        let mut hidden = clean(&mut dom);
        let shown = text_length(&dom);
        let mut needs_scripts = shown < SHELL_LENGTH && embedded.fills_page(shown);
        if let Some(markup) = embedded.stand_in(&dom, &metadata, shown, needs_scripts) {
            let mut stand_in = parse::parse(&markup).dom;
            let hidden_there = clean(&mut stand_in);
            if text_length(&stand_in) > embedded.worthwhile_length(shown) || needs_scripts {
                hidden.pieces += hidden_there.pieces;
                hidden.characters += hidden_there.characters;
                dom.append(stand_in);
                needs_scripts = true;
            }
        }
        Self {
            dom,
            metadata,
            refresh,
            hidden,
            needs_scripts,
            cut_short,
        }
    }

    /// Writes the text and images that `keep` marks. It has an entry for each node.
    pub fn write(&self, keep: &[bool]) -> Extracted {
        let mut extracted = write::document(&self.dom, &self.metadata, keep);
        if let Some(Refresh { target, is_prompt }) = &self.refresh
            && (*is_prompt || extracted.text.len() < NOTICE_BYTES)
        {
            let gap = if extracted.text.is_empty() {
                ""
            } else {
                "\n\n"
            };
            extracted.text += &format!("{gap}This page forwards to <{}>", link_target(target));
            extracted.refresh = is_prompt.then(|| target.clone());
        }
        extracted.notes.extend(self.hidden.notes());
        extracted
            .notes
            .extend(self.needs_scripts.then_some(Note::NeedsScripts));
        extracted
            .notes
            .extend(self.cut_short.then(|| Note::Remark(CUT_SHORT.into())));
        extracted
    }
}

/// Browsers obey the first one, unless it is only part of a template.
fn find_refresh(dom: &Dom, metadata: &Metadata) -> Option<Refresh> {
    let meta = dom.all(Tag::Meta).find(|&meta| {
        dom.attr_is(meta, Attr::HttpEquiv, "refresh") && dom.tag(dom.parent(meta)) != Tag::Template
    })?;
    let value = dom.attr(meta, Attr::Content);
    Refresh::parse(value, metadata.base.as_ref(), metadata.url.as_ref())
}

fn clean(dom: &mut Dom) -> Hidden {
    // A formula's source is usually hidden beside its rendering, so formulas go first.
    math::to_tex(dom);
    let mut hidden = visibility::remove_hidden(dom);
    tidy::tidy(dom, &mut hidden);
    tables::dissolve_layout_tables(dom);
    tables::lead_with_captions(dom);
    hidden
}

fn text_length(dom: &Dom) -> usize {
    (0..dom.len()).map(|node| dom.own_length(node)).sum()
}
