//! What is kept of a page, and what the page is called.

use super::byline::Byline;
use super::threads::Thread;
use super::{Blocks, Regions, decide, left_out, title};
use crate::html::dom::Edits;
use crate::html::names::Tag;
use crate::html::page::Page;
use crate::{Extracted, Note};

#[derive(Default)]
pub(in crate::html) struct Selection {
    /// For each node, whether to write it.
    keep: Vec<bool>,
    thread: Option<Thread>,
    left_out: Option<Note>,
    title: String,
    author: Option<String>,
    published: Option<String>,
}

impl Selection {
    pub fn everything(page: &Page) -> Self {
        let blocks = Blocks::new(&page.dom);
        let title = title::find(&page.metadata, &blocks);
        Self {
            keep: vec![true; page.dom.len()],
            ..Self::identify(page, &blocks, &Regions::new(&blocks), title).0
        }
    }

    /// `score` gives each block's chance of being content.
    pub fn main_content(page: &Page, score: impl FnOnce(&Blocks, &Regions) -> Vec<f32>) -> Self {
        let blocks = Blocks::new(&page.dom);
        let regions = Regions::new(&blocks);
        let title = title::find(&page.metadata, &blocks);
        let (mut selection, byline) = Self::identify(page, &blocks, &regions, title);
        let mut kept = decide::decide(page, &blocks, &regions, title, || score(&blocks, &regions));
        if blocks.words_in(&kept) == 0 {
            kept.fill(true);
        }
        let thread = Thread::find(&blocks, &regions, title);
        selection.thread = thread
            .and_then(|thread| thread.settle(&page.metadata, &blocks, &regions, title, &mut kept));
        if let Some(byline) = byline {
            let names_poster = |thread: &Thread| {
                blocks
                    .text(&blocks.list[byline])
                    .contains(thread.first_author())
            };
            kept[byline] |= !selection.thread.as_ref().is_some_and(names_poster);
        }
        if let Some(title) = title {
            title::keep_once(&blocks, title, &selection.title, &mut kept);
        }
        selection.left_out = left_out::note(&blocks, &regions, title, &kept);
        selection.keep = blocks.nodes_in(&kept);
        selection
    }

    /// Also returns the block of the byline.
    fn identify(
        page: &Page,
        blocks: &Blocks,
        regions: &Regions,
        title: Option<usize>,
    ) -> (Self, Option<usize>) {
        let metadata = &page.metadata;
        let author = metadata.author();
        // Beside a product's name stand its reviewers and its release date.
        let signed = title.filter(|_| !metadata.is_product());
        let byline = signed
            .map(|title| Byline::find(blocks, regions, title, author.as_deref()))
            .unwrap_or_default();
        let selection = Self {
            title: metadata.own_title(title.map_or("", |at| blocks.text(&blocks.list[at]))),
            author: match author {
                Some(author) if metadata.is_site_name(&author) => byline.author.or(Some(author)),
                _ => author.or(byline.author),
            },
            published: metadata
                .published()
                .or(byline.published)
                .or_else(|| metadata.date_in_url()),
            ..Self::default()
        };
        (selection, byline.block)
    }

    pub fn write(mut self, mut page: Page) -> Extracted {
        if let Some(thread) = self.thread {
            // Edits number the nodes anew, so what is dropped goes in the same step.
            let (mut edits, dom) = (Edits::new(&page.dom), &mut page.dom);
            for node in (0..dom.len()).filter(|&node| !self.keep[node]) {
                let is_stray_frame =
                    matches!(dom.tag(node), Tag::Frame | Tag::Object) && !thread.holds(dom, node);
                if dom.own_length(node) > 0
                    || is_stray_frame
                    || matches!(dom.tag(node), Tag::Img | Tag::Pre | Tag::Table | Tag::Input)
                {
                    edits.detach(node);
                }
            }
            thread.rewrite(dom, &mut edits);
            dom.apply(edits);
            self.keep = vec![true; dom.len()];
        }
        page.metadata.title = self.title;
        let mut extracted = page.write(&self.keep);
        extracted.author = self.author;
        extracted.published = self.published;
        extracted.language = page.metadata.language(&extracted.text);
        extracted.notes.extend(self.left_out);
        extracted
    }
}
