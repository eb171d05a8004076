//! Describes each block to the scorer. Any change here needs `cargo xtask train`.

mod ancestry;
mod context;
mod enclosing;
mod links;
mod own;
mod place;
mod wording;

use super::forest::Columns;
use super::lexicon::{Lexicon, Path};
use super::sums::Sums;
use super::{Blocks, Regions, title};
use crate::html::dom::Lengths;
use crate::html::metadata::Metadata;
use crate::html::names::{Attr, Tag};
use crate::html::page::Page;
use links::Link;
use wording::{Subject, Wording};

/// What several groups of features need to know. Each list has an entry for each block.
pub(in crate::html) struct Survey<'a> {
    metadata: &'a Metadata,
    blocks: &'a Blocks<'a>,
    regions: &'a Regions,
    title: Option<usize>,
    wordings: Vec<Wording>,
    links: Vec<Link>,
    /// The lexicon's weights for the words, and for the size.
    text_weights: Vec<[f32; 2]>,
    markup_weights: Vec<Path>,
    words: &'a Sums,
    /// The words in sentences, outside links.
    prose: Sums,
}

impl<'a> Survey<'a> {
    pub fn new(
        page: &'a Page,
        blocks: &'a Blocks<'a>,
        regions: &'a Regions,
        lexicon: &Lexicon,
    ) -> Self {
        let (dom, list, metadata) = (blocks.dom, &blocks.list, &page.metadata);
        let title = title::find(metadata, blocks);
        let subject = Subject::new(metadata, title.map_or("", |at| blocks.text(&list[at])));
        let asides = Lengths::inside(dom, |node| {
            let is_aside = matches!(dom.tag(node), Tag::Footer | Tag::Nav | Tag::Dialog)
                || dom.attr(node, Attr::Role).ends_with("dialog");
            is_aside && blocks.inside(node).len() * 10 < list.len() * 9
        });
        let prose = list.iter().enumerate().map(|(at, block)| {
            let is_prose = blocks.is_prose(block)
                && regions.first_copies[at] == at
                && asides.of(block.core) == 0;
            f32::from(is_prose) * block.words as f32 * (1.0 - blocks.link_share(block))
        });
        let paths = lexicon.weigh_markup(blocks);
        let places = || 0..list.len();
        Self {
            metadata,
            blocks,
            regions,
            title,
            wordings: places()
                .map(|at| Wording::new(blocks, at, &subject))
                .collect(),
            links: links::of_blocks(blocks, metadata),
            text_weights: places().map(|at| lexicon.weigh_text(blocks, at)).collect(),
            markup_weights: list.iter().map(|block| paths[block.core]).collect(),
            words: &blocks.words,
            prose: Sums::new(prose),
        }
    }

    /// The features for the first forest.
    pub fn describe(&self) -> Columns {
        let rows = self.blocks.list.len();
        let mut columns = Columns {
            rows,
            values: Vec::with_capacity(rows * 384),
        };
        self.add_own(&mut columns);
        self.add_weights(&mut columns);
        self.add_repetition(&mut columns);
        self.add_place(&mut columns);
        self.add_headings(&mut columns);
        self.add_enclosing(&mut columns);
        ancestry::add_ancestry(&mut columns, self.blocks, self.words.total());
        self.add_page(&mut columns);
        columns
    }

    fn sums(&self, value: impl Fn(usize) -> f32) -> Sums {
        Sums::new((0..self.blocks.list.len()).map(value))
    }

    /// The lexicon's estimate for a block, in log-odds.
    fn weight(&self, at: usize) -> f32 {
        self.markup_weights[at].sum + self.text_weights[at][0] + self.text_weights[at][1]
    }
}
