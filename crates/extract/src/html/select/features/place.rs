//! Where a block stands: in the page, beside the title, and under which heading.

use super::Survey;
use crate::html::names::Tag;
use crate::html::select::forest::{Columns, magnitude, ratio, share, signed};
use crate::html::words::Role;

impl Survey<'_> {
    pub(super) fn add_place(&self, columns: &mut Columns) {
        let (list, regions) = (&self.blocks.list, self.regions);
        let title = self.title.unwrap_or(0);
        // For each region, the smallest that holds both it and the title.
        let mut shared = vec![0; regions.list.len()];
        for (at, region) in regions.list.iter().enumerate() {
            let has_title = region.blocks.contains(&title);
            shared[at] = if has_title { at } else { shared[region.parent] };
        }
        // A second heading like the title starts the next story.
        let rivals = self.sums(|at| {
            let is_like = list[at].tag == Tag::H1 || regions.kinds[at] == regions.kinds[title];
            f32::from(is_like && at > title && regions.first_copies[at] == at)
        });
        columns.add_rows(|at| {
            let with_title = &regions.list[shared[regions.views[at][0] as usize]];
            let depth = regions.around(at).depth;
            [
                ratio(at as f32, list.len() as f32),
                ratio(self.words.over(&(0..at)), self.words.total()),
                ratio(self.prose.over(&(0..at)), self.prose.total()),
                magnitude(self.prose.over(&(at + 1..list.len()))),
                magnitude((list.len() - at) as f32),
                match at < title {
                    true => 16 - magnitude((title - at) as f32) / 4,
                    false => 17 + magnitude((at - title) as f32).min(46),
                },
                magnitude(self.words.over(&(title.min(at)..at))),
                magnitude(self.prose.over(&(title.min(at)..at))),
                magnitude(rivals.over(&(0..at + 1))),
                magnitude(depth as f32),
                magnitude(self.prose.over(&(at.saturating_sub(3)..at))),
                magnitude(self.prose.over(&(at + 1..at + 4))),
                magnitude(self.prose.over(&(at.saturating_sub(12)..at))),
                magnitude(self.prose.over(&(at + 1..at + 13))),
                ratio(self.words.over(&with_title.blocks), self.words.total()),
                ratio(self.prose.over(&with_title.blocks), self.prose.total()),
                magnitude(depth.saturating_sub(with_title.depth) as f32),
                magnitude(regions.around(title).depth.saturating_sub(with_title.depth) as f32),
                magnitude((at - regions.around(at).blocks.start) as f32),
                magnitude((regions.around(at).blocks.end - at) as f32),
            ]
        });
    }

    /// The nearest heading, the least likely heading above it, and the worst label since the title.
    pub(super) fn add_headings(&self, columns: &mut Columns) {
        let (blocks, list) = (self.blocks, &self.blocks.list);
        let mut open: Vec<(usize, u8)> = Vec::new();
        let mut worst = 0.0f32;
        columns.add_rows(|at| {
            if let Some(level) = list[at].tag.heading_level() {
                open.retain(|&(_, above)| above < level);
                open.push((at, level));
            }
            let weight = |at: usize| self.text_weights[at][0];
            worst = if Some(at) == self.title { 0.0 } else { worst };
            if self.prose.over(&(self.title.unwrap_or(0).min(at)..at)) > 60.0 {
                worst = worst.min(weight(at));
            }
            let nearest = open.last().map_or(at, |&(heading, _)| heading);
            let least = open
                .iter()
                .map(|&(heading, _)| weight(heading))
                .fold(0.0, f32::min);
            [
                signed(weight(nearest), 12.0),
                signed(self.weight(nearest), 5.0),
                signed(least, 12.0),
                signed(worst, 10.0),
                magnitude((at - nearest) as f32),
                share(blocks.link_share(&list[nearest])),
                open.last().map_or(0, |&(_, level)| level),
            ]
        });
    }

    /// Coarse on purpose: finer values would let the scorer tell its training pages apart.
    pub(super) fn add_page(&self, columns: &mut Columns) {
        let metadata = self.metadata;
        let declares = |kinds: &[&str]| u8::from(metadata.declares(kinds));
        let in_path = Role::find(metadata.url.as_ref().map_or("", url::Url::path));
        let prices = self.wordings.iter().filter(|wording| wording.has_price);
        let values = [
            magnitude(self.words.total()) / 4,
            magnitude(self.prose.total()) / 4,
            ratio(self.prose.total(), self.words.total()) / 8,
            magnitude(prices.count() as f32) / 4,
            u8::from(self.title.is_some()),
            u8::from(metadata.kind == "article") + declares(&["Article", "BlogPosting"]),
            declares(&["News"]),
            u8::from(metadata.kind.contains("product")) + declares(&["Product"]),
            declares(&["Discussion", "QAPage"]) + u8::from(in_path & Role::Post.bit() != 0),
            declares(&["Collection", "ItemList"])
                + u8::from(in_path & (Role::Listing.bit() | Role::Tags.bit()) != 0),
        ];
        values.into_iter().for_each(|value| columns.add(|_| value));
    }
}
