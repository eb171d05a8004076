//! What the trainer needs of the extractor. This is no stable interface.

use super::page::Page;
use super::select::{self, Blocks, Regions};
pub use super::select::{BAR, Columns, DEPTH, Forest, LEVELS, Tree, blend};

/// A parsed page, without its hidden text.
pub struct Sample(Page);

impl Sample {
    pub fn new(html: &str, url: &str) -> Self {
        Self(Page::read(html, Some(url)))
    }

    /// The text of each block.
    pub fn texts(&self) -> Vec<String> {
        let blocks = Blocks::new(&self.0.dom);
        blocks
            .list
            .iter()
            .map(|block| blocks.text(block).to_owned())
            .collect()
    }

    /// The features for the first forest or, given its scores, for the second.
    pub fn features(&self, first_scores: Option<&[f32]>) -> Columns {
        let blocks = Blocks::new(&self.0.dom);
        let regions = Regions::new(&blocks);
        let mut columns = select::describe(&self.0, &blocks, &regions);
        if let Some(scores) = first_scores {
            select::add_context(&mut columns, &blocks, &regions, scores);
        }
        columns
    }

    /// The page's main content, if these were its blocks' scores.
    pub fn markdown(&self, scores: &[f32]) -> String {
        self.0
            .write(&select::select(&self.0, |_, _| scores.to_vec()))
            .text
    }
}
