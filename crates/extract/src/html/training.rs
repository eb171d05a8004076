//! What the trainer needs of the extractor. This is no stable interface.

use super::page::Page;
use super::select::{self, Blocks, Regions, Selection, Survey};
pub use super::select::{Columns, DEPTH, Forest, LEVELS, Lexicon, Model, Term, Token, Tree, blend};
use crate::Extracted;

/// A parsed page, without its hidden text.
pub struct Sample(Page);

impl Sample {
    pub fn new(html: &str, url: &str) -> Self {
        Self(Page::read(html, Some(url)))
    }

    /// The text of each block, and a number that it shares with the blocks of like markup.
    pub fn blocks(&self) -> (Vec<String>, Vec<u32>) {
        let blocks = Blocks::new(&self.0.dom);
        let texts = blocks
            .list
            .iter()
            .map(|block| blocks.text(block).to_owned());
        (texts.collect(), Regions::new(&blocks).kinds)
    }

    /// What the lexicon adds up. The last terms are the blocks', one for each.
    pub fn terms(&self) -> Vec<Term> {
        select::terms(&Blocks::new(&self.0.dom))
    }

    /// The features for the first forest or, given its scores, for the second.
    pub fn features(&self, lexicon: &Lexicon, first_scores: Option<&[f32]>) -> Columns {
        let blocks = Blocks::new(&self.0.dom);
        let regions = Regions::new(&blocks);
        let survey = Survey::new(&self.0, &blocks, &regions, lexicon);
        let mut columns = survey.describe();
        if let Some(scores) = first_scores {
            survey.add_context(&mut columns, scores);
        }
        columns
    }

    /// The page's main content, if these were its blocks' scores.
    pub fn convert(self, scores: &[f32]) -> Extracted {
        Selection::main_content(&self.0, |_, _| scores.to_vec()).write(self.0)
    }
}
