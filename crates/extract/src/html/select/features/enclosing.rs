//! What the regions around a block are made of.

use super::Survey;
use super::links::Target;
use crate::html::select::forest::{Columns, magnitude, ratio, signed};
use crate::html::select::regions::VIEWS;
use crate::html::select::text::Ending;

impl Survey<'_> {
    pub(super) fn add_enclosing(&self, columns: &mut Columns) {
        let (blocks, list, wordings) = (self.blocks, &self.blocks.list, &self.wordings);
        let words_of = |at: usize| list[at].words as f32;
        let is_link = |at: usize| blocks.link_share(&list[at]) > 0.8 || list[at].words == 0;
        let counted = [
            self.sums(|at| list[at].tag.heading_level().is_some().into()),
            self.sums(|at| (list[at].images > 0).into()),
            self.sums(|at| wordings[at].has_price.into()),
            self.sums(|at| wordings[at].has_date.into()),
            self.sums(|at| (wordings[at].ending == Ending::Question).into()),
            self.sums(|at| (wordings[at].ending == Ending::Ellipsis).into()),
            self.sums(|at| (is_link(at) && self.links[at].is_to_story()).into()),
            self.sums(|at| {
                let link = self.links[at];
                (is_link(at) && link.uses > 1 && link.target == Target::ThisSite).into()
            }),
        ];
        let repeated =
            self.sums(|at| f32::from(self.regions.first_copies[at] != at) * words_of(at));
        let on_subject = self.sums(|at| wordings[at].on_subject * words_of(at));
        let described = self.sums(|at| wordings[at].described * words_of(at).min(60.0));
        let text_weight = self.sums(|at| self.text_weights[at][0]);
        let weight = self.sums(|at| self.weight(at) * words_of(at));
        let by_region = self.regions.list.iter().map(|region| {
            let run = &region.blocks;
            let (words, prose, count) =
                (self.words.over(run), self.prose.over(run), run.len() as f32);
            let nodes = (blocks.dom.end(region.node) - region.node) as f32;
            let part = |at: usize| ratio(counted[at].over(run), count);
            [
                magnitude(words),
                magnitude(words / count),
                magnitude(region.children as f32),
                magnitude(region.twins as f32),
                magnitude(nodes * 16.0 / (words + 1.0)),
                ratio(words, self.words.total()),
                ratio(prose, self.prose.total()),
                ratio(prose, words),
                ratio(
                    blocks.linked.of(region.node) as f32,
                    blocks.lengths.of(region.node) as f32,
                ),
                ratio(repeated.over(run), words),
                ratio(on_subject.over(run) * 3.0, words),
                ratio(described.over(run), described.total()),
                signed(text_weight.over(run) / count, 16.0),
                signed(weight.over(run) / (words + 1.0), 5.0),
                // A box's first line is its label, whatever its tag.
                signed(text_weight.at(run.start), 12.0),
                part(0),
                part(1),
                part(2),
                part(3),
                part(4),
                part(5),
                part(6),
                part(7),
            ]
        });
        let by_region: Vec<_> = by_region.collect();
        for view in 0..VIEWS {
            columns.add_rows(|at| by_region[self.regions.views[at][view] as usize]);
        }
    }
}
