//! Describes each block by the first scores of the blocks around it.

use std::ops::Range;

use super::Survey;
use crate::html::select::forest::{Columns, magnitude, ratio, share};
use crate::html::select::regions::VIEWS;
use crate::html::select::sums::Sums;
use crate::html::select::tokens::is_long;

impl Survey<'_> {
    /// The further features for the second forest.
    pub fn add_context(&self, columns: &mut Columns, scores: &[f32]) {
        let (list, regions, words) = (&self.blocks.list, self.regions, &self.words);
        let content = Sums::new(
            list.iter()
                .zip(scores)
                .map(|(block, score)| block.words as f32 * score),
        );
        let mean = |run: &Range<usize>| ratio(content.over(run), words.over(run));
        for step in [0, -1, 1, -2, 2] {
            columns.add(|at| {
                scores
                    .get(at.wrapping_add_signed(step))
                    .map_or(0, |&score| share(score))
            });
        }
        for reach in [4, 16] {
            columns.add(|at| mean(&(at.saturating_sub(reach)..at)));
            columns.add(|at| mean(&(at + 1..at + 1 + reach)));
        }
        columns.add(|at| ratio(content.over(&(0..at)), content.total()));
        columns.add(|at| ratio(content.over(&(at + 1..list.len())), content.total()));
        let by_region: Vec<_> = regions
            .list
            .iter()
            .map(|region| {
                [
                    mean(&region.blocks),
                    ratio(content.over(&region.blocks), content.total()),
                ]
            })
            .collect();
        for (view, feature) in (0..VIEWS).flat_map(|view| [(view, 0), (view, 1)]) {
            columns.add(|at| by_region[regions.views[at][view] as usize][feature]);
        }

        // The smallest regions that hold most of the likely content.
        for most in [0.6, 0.85] {
            let holds_most =
                |blocks: &&Range<usize>| content.over(blocks) >= most * content.total();
            let core = regions
                .list
                .iter()
                .map(|region| &region.blocks)
                .rfind(holds_most);
            let core = core.cloned().unwrap_or_default();
            let density = mean(&core) / 4;
            columns.add(|at| {
                if at < core.start {
                    0
                } else if at < core.end {
                    2
                } else {
                    1
                }
            });
            columns.add(|at| if core.contains(&at) { 0 } else { density });
        }

        let mut by_kind = vec![(0.0, 0.0); regions.kind_count];
        for (at, &kind) in regions.kinds.iter().enumerate() {
            by_kind[kind as usize].0 += content.over(&(at..at + 1));
            by_kind[kind as usize].1 += words.over(&(at..at + 1));
        }
        let of_kind = |at: usize| by_kind[regions.kinds[at] as usize];
        columns.add(|at| ratio(of_kind(at).0, of_kind(at).1));
        columns.add(|at| ratio(of_kind(at).0, content.total()));

        // From one heading to the next.
        let starts =
            (0..list.len()).filter(|&at| at == 0 || list[at].tag.heading_level().is_some());
        let starts: Vec<_> = starts.chain([list.len()]).collect();
        let sections = starts
            .windows(2)
            .flat_map(|pair| std::iter::repeat_n(pair[0]..pair[1], pair[1] - pair[0]));
        let sections: Vec<_> = sections.collect();
        columns.add(|at| mean(&sections[at]));
        columns.add(|at| share(scores[sections[at].start]));

        // How much likelier content competes with the block.
        let mut words_at = [0.0; 64];
        for (block, &score) in list.iter().zip(scores) {
            words_at[usize::from(share(score))] += block.words as f32;
        }
        let at_level = Sums::new(words_at.into_iter());
        let likelier = |at: usize| at_level.over(&(usize::from(share(scores[at])) + 1..64));
        columns.add(|at| magnitude(likelier(at)));
        columns.add(|at| ratio(likelier(at), 2.0 * content.total()));
        let sure = magnitude(at_level.over(&(48..64))) / 4;
        columns.add(|_| sure);
        self.add_cohesion(columns, scores);
    }

    /// How many of a block's words the likely content uses elsewhere. A teaser has a subject of its own.
    fn add_cohesion(&self, columns: &mut Columns, scores: &[f32]) {
        const SLOTS: usize = 1 << 13;
        let long = |at: usize| {
            let tokens = self
                .blocks
                .tokens(at)
                .iter()
                .filter(|&&token| is_long(token));
            tokens.map(|token| (token >> 19) as usize % SLOTS)
        };
        let weight = |at: usize| scores[at] * f32::from(self.regions.first_copies[at] == at);
        let mut uses = vec![0.0f32; SLOTS];
        for at in 0..scores.len() {
            long(at).for_each(|slot| uses[slot] += weight(at));
        }
        let shared = self.sums(|at| {
            let own = weight(self.regions.first_copies[at]);
            long(at).map(|slot| (uses[slot] - own).min(1.0)).sum()
        });
        let all = self.sums(|at| long(at).count() as f32);
        let usual = self.sums(|at| shared.at(at) * scores[at]).total()
            / self.sums(|at| all.at(at) * scores[at]).total().max(1.0);
        let cohesion = |run: &Range<usize>| ratio(shared.over(run), all.over(run) * usual * 2.0);
        columns.add_rows(|at| {
            let around =
                |view: usize| &self.regions.list[self.regions.views[at][view] as usize].blocks;
            [&(at..at + 1), around(0), around(1), around(3)].map(cohesion)
        });
    }
}
