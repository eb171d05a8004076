//! A block's own size, tag and wording, and those of the blocks like it.

use super::Survey;
use crate::html::dom::Lengths;
use crate::html::names::{Attr, Tag};
use crate::html::select::forest::{Columns, magnitude, ratio, share, signed};

impl Survey<'_> {
    pub(super) fn add_own(&self, columns: &mut Columns) {
        let (blocks, dom, list) = (self.blocks, self.blocks.dom, &self.blocks.list);
        let basics: Vec<_> = (0..list.len())
            .map(|at| {
                [
                    magnitude(list[at].words as f32),
                    share(blocks.link_share(&list[at])),
                    list[at].tag.heading_level().map_or(0, |level| 7 - level),
                    signed(self.text_weights[at][0], 12.0),
                    u8::from(list[at].images > 0),
                ]
            })
            .collect();
        for step in [0, -1, 1] {
            columns.add_rows(|at| {
                basics
                    .get(at.wrapping_add_signed(step))
                    .copied()
                    .unwrap_or_default()
            });
        }
        let [slanted, bold] =
            [Tag::Em, Tag::Strong].map(|tag| Lengths::inside(dom, |node| dom.tag(node) == tag));
        columns.add_rows(|at| {
            let block = &list[at];
            let part = |of: &Lengths| {
                ratio(
                    of.within(block.nodes.clone()) as f32,
                    blocks.length(block) as f32,
                )
            };
            [
                magnitude(block.nodes.len() as f32),
                magnitude(dom.attr(block.owner, Attr::Class).len() as f32),
                (block.tag == Tag::P).into(),
                (block.tag == Tag::Li).into(),
                (block.tag == Tag::Pre).into(),
                (block.tag == Tag::Table).into(),
                matches!(block.tag, Tag::Dt | Tag::Dd).into(),
                part(&slanted),
                part(&bold),
            ]
        });
        columns.add_rows(|at| self.links[at].features());
        columns.add_rows(|at| self.wordings[at].features);
    }

    /// The lexicon's weights, and how they compare with those of the page's prose.
    pub(super) fn add_weights(&self, columns: &mut Columns) {
        let markup = self.sums(|at| self.markup_weights[at].sum * self.prose.at(at));
        let usual = markup.total() / self.prose.total().max(1.0);
        let long = (0..columns.rows).filter(|&at| self.prose.at(at) >= 15.0);
        let best = long.map(|at| self.markup_weights[at].sum).reduce(f32::max);
        columns.add_rows(|at| {
            let path = self.markup_weights[at];
            [
                signed(self.weight(at), 5.0),
                signed(path.sum, 6.0),
                signed(path.least, 12.0),
                signed(path.greatest, 16.0),
                signed(path.sum - usual, 8.0),
                signed(path.sum - best.unwrap_or(0.0), 6.0),
            ]
        });
    }

    /// Copies of the block's text, and the blocks with its path of markup.
    pub(super) fn add_repetition(&self, columns: &mut Columns) {
        let (blocks, list) = (self.blocks, &self.blocks.list);
        let (kinds, first) = (&self.regions.kinds, &self.regions.first_copies);
        let mut copies = vec![0.0; list.len()];
        first.iter().for_each(|&first| copies[first] += 1.0);
        columns.add(|at| magnitude(copies[first[at]]));
        columns.add(|at| magnitude((at - first[at]) as f32));
        let mut totals = vec![[0.0f32; 6]; self.regions.kind_count];
        for (at, block) in list.iter().enumerate() {
            let values = [
                1.0,
                block.words as f32,
                self.prose.at(at),
                blocks.link_share(block),
                f32::from(first[at] != at),
                self.text_weights[at][0],
            ];
            for (total, value) in totals[kinds[at] as usize].iter_mut().zip(values) {
                *total += value;
            }
        }
        columns.add_rows(|at| {
            let [count, words, prose, links, repeats, weight] = totals[kinds[at] as usize];
            [
                magnitude(count),
                magnitude(words / count),
                ratio(words, self.words.total()),
                ratio(prose, self.prose.total()),
                ratio(links, count),
                ratio(repeats, count),
                signed(weight / count, 12.0),
            ]
        });
    }
}
