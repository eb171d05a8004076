//! The learned scorer, and the file that holds it.

use std::sync::LazyLock;

use super::features::Survey;
use super::forest::Forest;
use super::lexicon::Lexicon;
use super::tokens::mix;
use super::{Blocks, Regions};
use crate::html::page::Page;
use crate::html::words::Role;

pub(super) static MODEL: LazyLock<Model> =
    LazyLock::new(|| Model::read(include_bytes!("model.bin")).unwrap_or_default());

#[derive(Default)]
pub struct Model {
    pub lexicon: Lexicon,
    /// The first scores each block by itself. The second also sees the scores around it.
    pub forests: [Forest; 2],
}

impl Model {
    /// Each block's chance of being content.
    pub(super) fn score(&self, page: &Page, blocks: &Blocks, regions: &Regions) -> Vec<f32> {
        let survey = Survey::new(page, blocks, regions, &self.lexicon);
        let mut columns = survey.describe();
        let first = self.forests[0].score(&columns);
        survey.add_context(&mut columns, &first);
        blend(&first, &self.forests[1].score(&columns))
    }

    /// The features' fingerprint, the lexicon, and the forests.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.fingerprint().to_le_bytes().to_vec();
        self.lexicon.write(&mut bytes);
        self.forests
            .iter()
            .for_each(|forest| forest.write(&mut bytes));
        bytes
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let mut bytes = bytes.get(size_of::<u32>()..)?;
        Some(Self {
            lexicon: Lexicon::read(&mut bytes)?,
            forests: [Forest::read(&mut bytes)?, Forest::read(&mut bytes)?],
        })
    }

    /// A hash of every feature of a sample page, and of the word list behind some of them.
    fn fingerprint(&self) -> u32 {
        let words = Role::WORDS.iter().flat_map(|(_, words)| words.bytes());
        let values = self.probe().values.into_iter().chain(words);
        values.fold(0, |hash, value| mix(hash, u32::from(value) + 1))
    }

    fn probe(&self) -> super::Columns {
        let url = "https://example.org/news/harbour-gate-repaired";
        let page = Page::read(include_str!("probe.html"), Some(url));
        let blocks = Blocks::new(&page.dom);
        let regions = Regions::new(&blocks);
        let survey = Survey::new(&page, &blocks, &regions, &self.lexicon);
        let mut columns = survey.describe();
        // A forest's own scores pass through `exp`, whose last bit varies between platforms.
        let scores = blocks
            .list
            .iter()
            .map(|block| block.words.min(32) as f32 / 32.0);
        survey.add_context(&mut columns, &scores.collect::<Vec<_>>());
        columns
    }
}

/// The forests err in different places, so their mean beats either.
pub fn blend(first: &[f32], second: &[f32]) -> Vec<f32> {
    let pairs = first.iter().zip(second);
    pairs
        .map(|(first, second)| (first + second) / 2.0)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RETRAIN: &str = "the features have changed: run `cargo xtask train`";

    #[test]
    fn the_model_was_trained_on_these_features() {
        let stored = include_bytes!("model.bin");
        assert_eq!(MODEL.fingerprint().to_le_bytes(), stored[..4], "{RETRAIN}");
        assert!(MODEL.to_bytes() == stored, "the file is read whole");
        assert!(MODEL.forests.iter().all(|forest| !forest.trees.is_empty()));
    }

    /// A feature that is always zero there could change unnoticed.
    #[test]
    fn the_probe_page_sets_every_feature() {
        let columns = MODEL.probe();
        let is_unset = |&feature: &usize| columns.column(feature).iter().all(|&value| value == 0);
        assert_eq!(
            Vec::from_iter((0..columns.width()).filter(is_unset)),
            [0; 0]
        );
    }
}
