//! Describes each block to the scorer. Any change here needs `cargo xtask train`.

use rustc_hash::FxHashMap;

use super::ancestry::add_ancestry;
use super::forest::{Columns, magnitude, ratio, share};
use super::regions::{Regions, Sums, VIEWS};
use super::wording::{Subject, Wording};
use super::{Blocks, decide};
use crate::html::dom::{Dom, Lengths, NodeId};
use crate::html::metadata::type_of;
use crate::html::names::{Attr, Tag};
use crate::html::page::Page;
use crate::html::words::{Cue, Role};

pub(in crate::html) fn describe(page: &Page, blocks: &Blocks, regions: &Regions) -> Columns {
    let list = &blocks.list;
    let title = decide::title_block(page, blocks);
    let subject = Subject::new(
        &page.metadata,
        title.map_or("", |at| blocks.text(&list[at])),
    );
    let wordings: Vec<_> = list
        .iter()
        .map(|block| Wording::new(blocks.text(block), &subject))
        .collect();
    let first_copies = first_copies(blocks);
    let is_aside = |node| {
        matches!(blocks.dom.tag(node), Tag::Footer | Tag::Nav | Tag::Dialog)
            || blocks.dom.attr(node, Attr::Role).ends_with("dialog")
    };
    let asides = Lengths::inside(blocks.dom, |node| {
        is_aside(node) && blocks.inside(node).len() * 10 < list.len() * 9
    });
    let prose = (0..list.len()).map(|at| {
        let is_sentence =
            list[at].words >= 25 || (list[at].words >= 8 && wordings[at].ends_sentence);
        let is_prose = is_sentence && first_copies[at] == at && asides.of(list[at].core) == 0;
        f32::from(is_prose) * list[at].words as f32 * (1.0 - blocks.link_share(&list[at]))
    });
    let survey = Survey {
        blocks,
        regions,
        title,
        words: Sums::new(list.iter().map(|block| block.words as f32)),
        prose: Sums::new(prose),
        wordings,
    };
    let mut columns = Columns {
        rows: list.len(),
        values: Vec::with_capacity(list.len() * 320),
    };
    survey.own(&mut columns);
    let repeated = survey.repetition(&mut columns, &first_copies);
    survey.place(&mut columns);
    survey.enclosing_regions(&mut columns, &repeated);
    add_ancestry(&mut columns, blocks, survey.words.total());
    survey.page(&mut columns, page);
    columns
}

struct Survey<'a> {
    blocks: &'a Blocks<'a>,
    regions: &'a Regions,
    title: Option<usize>,
    wordings: Vec<Wording>,
    words: Sums,
    /// The words in sentences, outside links.
    prose: Sums,
}

impl Survey<'_> {
    fn own(&self, columns: &mut Columns) {
        let (blocks, list) = (self.blocks, &self.blocks.list);
        columns.add(|at| magnitude(list[at].words as f32));
        columns.add(|at| share(blocks.link_share(&list[at])));
        columns.add(|at| list[at].tag.heading_level().map_or(0, |level| 7 - level));
        // The same three, for the neighbours.
        for (feature, step) in [0, 1, 2]
            .into_iter()
            .flat_map(|feature| [-1, 1].map(|step| (feature, step)))
        {
            let column = columns.column(feature).to_vec();
            columns.add(|at| {
                column
                    .get(at.wrapping_add_signed(step))
                    .copied()
                    .unwrap_or(0)
            });
        }
        columns.add(|at| magnitude(list[at].nodes.len() as f32));
        columns.add(|at| magnitude(list[at].images as f32));
        for tags in [
            [Tag::P; 2],
            [Tag::Li; 2],
            [Tag::Pre; 2],
            [Tag::Table; 2],
            [Tag::Dt, Tag::Dd],
        ] {
            columns.add(|at| u8::from(tags.contains(&list[at].tag)));
        }
        columns.add(|at| magnitude(blocks.dom.attr(list[at].owner, Attr::Class).len() as f32));
        columns.add(|at| link_kind(blocks.dom, list[at].core));
        for feature in 0..self
            .wordings
            .first()
            .map_or(0, |wording| wording.features.len())
        {
            columns.add(|at| self.wordings[at].features[feature]);
        }
        // A cue counts for more in a shorter text.
        for cue in 0..Cue::COUNT {
            columns.add(|at| {
                (self.wordings[at].cues >> cue & 1) as u8 * (63 - magnitude(list[at].words as f32))
            });
        }
    }

    /// Returns the words in blocks whose text the page has more than once.
    fn repetition(&self, columns: &mut Columns, first: &[usize]) -> Sums {
        let (blocks, list, kinds) = (self.blocks, &self.blocks.list, &self.regions.kinds);
        let mut copies = vec![0.0; list.len()];
        first.iter().for_each(|&first| copies[first] += 1.0);
        columns.add(|at| magnitude(copies[first[at]]));
        columns.add(|at| magnitude((at - first[at]) as f32));
        let mut totals = vec![[0.0f32; 5]; self.regions.kind_count];
        for (at, block) in list.iter().enumerate() {
            let values = [
                1.0,
                block.words as f32,
                self.prose.over(&(at..at + 1)),
                blocks.link_share(block),
                f32::from(first[at] != at),
            ];
            totals[kinds[at] as usize]
                .iter_mut()
                .zip(values)
                .for_each(|(total, value)| *total += value);
        }
        let by_kind = totals.iter().map(|&[count, words, prose, links, repeats]| {
            let of_page = [
                ratio(words, self.words.total()),
                ratio(prose, self.prose.total()),
            ];
            [
                magnitude(count),
                magnitude(words / count),
                of_page[0],
                of_page[1],
                ratio(links, count),
                ratio(repeats, count),
            ]
        });
        let by_kind: Vec<_> = by_kind.collect();
        (0..6).for_each(|feature| columns.add(|at| by_kind[kinds[at] as usize][feature]));
        Sums::new((0..list.len()).map(|at| f32::from(first[at] != at) * list[at].words as f32))
    }

    /// Where the block stands in the page, and under which heading.
    fn place(&self, columns: &mut Columns) {
        let list = &self.blocks.list;
        let title = self.title.unwrap_or(0);
        columns.add(|at| ratio(at as f32, list.len() as f32));
        columns.add(|at| ratio(self.words.over(&(0..at)), self.words.total()));
        columns.add(|at| ratio(self.prose.over(&(0..at)), self.prose.total()));
        columns.add(|at| magnitude(self.prose.over(&(at + 1..list.len()))));
        columns.add(|at| magnitude((list.len() - at) as f32));
        columns.add(|at| {
            if at < title {
                16 - magnitude((title - at) as f32) / 4
            } else {
                17 + magnitude((at - title) as f32).min(46)
            }
        });
        columns.add(|at| magnitude(self.words.over(&(title.min(at)..at))));
        columns.add(|at| magnitude(self.regions.around(at).depth as f32));
        for reach in [3, 12] {
            columns.add(|at| magnitude(self.prose.over(&(at.saturating_sub(reach)..at))));
            columns.add(|at| magnitude(self.prose.over(&(at + 1..at + 1 + reach))));
        }
        // The smallest region that holds both the block and the title.
        let mut shared = vec![0; self.regions.list.len()];
        for (at, region) in self.regions.list.iter().enumerate() {
            shared[at] = if region.blocks.contains(&title) {
                at
            } else {
                shared[region.parent]
            };
        }
        let with_title = |at: usize| &self.regions.list[shared[self.regions.views[at][0] as usize]];
        columns.add(|at| ratio(self.words.over(&with_title(at).blocks), self.words.total()));
        columns.add(|at| magnitude((self.regions.around(at).depth - with_title(at).depth) as f32));
        columns.add(|at| {
            magnitude(
                self.regions
                    .around(title)
                    .depth
                    .saturating_sub(with_title(at).depth) as f32,
            )
        });
        // The cues of the short headings above it, and how far back each was last seen.
        let topics = [
            Cue::Related,
            Cue::More,
            Cue::Signup,
            Cue::Comment,
            Cue::Review,
            Cue::Filter,
            Cue::Contact,
            Cue::Faq,
            Cue::Details,
            Cue::Byline,
            Cue::Shop,
        ];
        for cue in topics {
            let mut last: Option<(usize, u8)> = None;
            columns.add(|at| {
                if let Some(level) = list[at].tag.heading_level() {
                    last = last.filter(|&(_, above)| above < level);
                    if list[at].words <= 7 && self.wordings[at].cues & cue.bit() != 0 {
                        last = Some((at, level));
                    }
                }
                last.map_or(0, |(heading, _)| 63 - magnitude((at - heading) as f32))
            });
        }
    }

    fn enclosing_regions(&self, columns: &mut Columns, repeated: &Sums) {
        let (blocks, list) = (self.blocks, &self.blocks.list);
        let sums = |value: &dyn Fn(usize) -> f32| Sums::new((0..list.len()).map(value));
        let cued = |cues: u64| {
            sums(&|at| f32::from(self.wordings[at].cues & cues != 0 && list[at].words < 12))
        };
        let per_block = [
            sums(&|at| f32::from(list[at].tag.heading_level().is_some())),
            sums(&|at| f32::from(list[at].images > 0)),
            sums(&|at| f32::from(self.wordings[at].has_price)),
            cued(Cue::Month.bit() | Cue::Byline.bit()),
            cued(Cue::Review.bit()),
            sums(&|at| {
                f32::from(self.wordings[at].cues & (Cue::Writer.bit() | Cue::Thanks.bit()) != 0)
            }),
            sums(&|at| f32::from(blocks.text(&list[at]).ends_with('?'))),
            cued(Cue::Signup.bit() | Cue::Legal.bit() | Cue::Share.bit()),
        ];
        let on_subject = sums(&|at| self.wordings[at].on_subject * list[at].words as f32);
        let described = sums(&|at| self.wordings[at].described * list[at].words.min(60) as f32);
        let described_regions = self.regions.list.iter().map(|region| {
            let (words, prose) = (
                self.words.over(&region.blocks),
                self.prose.over(&region.blocks),
            );
            let count = region.blocks.len() as f32;
            let [
                headings,
                images,
                prices,
                dates,
                reviews,
                voices,
                questions,
                pleas,
            ] = per_block
                .each_ref()
                .map(|sums| ratio(sums.over(&region.blocks), count));
            [
                magnitude(words),
                magnitude(words / count),
                magnitude(region.children as f32),
                magnitude(region.twins as f32),
                magnitude(
                    (blocks.dom.end(region.node) - region.node) as f32 * 16.0 / (words + 1.0),
                ),
                ratio(words, self.words.total()),
                ratio(prose, self.prose.total()),
                ratio(prose, words),
                ratio(
                    blocks.linked.of(region.node) as f32,
                    blocks.lengths.of(region.node) as f32,
                ),
                ratio(repeated.over(&region.blocks), words),
                ratio(on_subject.over(&region.blocks) * 3.0, words),
                ratio(described.over(&region.blocks), described.total()),
                headings,
                images,
                prices,
                dates,
                reviews,
                voices,
                questions,
                pleas,
            ]
        });
        let described_regions: Vec<_> = described_regions.collect();
        for view in 0..VIEWS {
            let rows: Vec<_> = self
                .regions
                .views
                .iter()
                .map(|views| described_regions[views[view] as usize])
                .collect();
            (0..described_regions[0].len()).for_each(|feature| columns.add(|at| rows[at][feature]));
        }
    }

    /// Coarse on purpose: finer values would let the scorer tell its training pages apart.
    fn page(&self, columns: &mut Columns, page: &Page) {
        let metadata = &page.metadata;
        let declares = |kinds: &[&str]| {
            u8::from(
                metadata
                    .things
                    .iter()
                    .any(|thing| kinds.iter().any(|kind| type_of(thing).contains(kind))),
            )
        };
        let path = metadata.url.as_ref().map_or("", url::Url::path);
        let in_path = Role::find(path);
        let prices = self
            .wordings
            .iter()
            .filter(|wording| wording.has_price)
            .count();
        let values = [
            magnitude(self.words.total()) / 4,
            magnitude(self.prose.total()) / 4,
            ratio(self.prose.total(), self.words.total()) / 8,
            magnitude(prices as f32) / 4,
            u8::from(self.title.is_some()),
            u8::from(metadata.kind == "article") + declares(&["Article", "BlogPosting"]),
            u8::from(metadata.kind.contains("product")) + declares(&["Product"]),
            declares(&["Discussion", "QAPage"]) + u8::from(in_path & Role::Post.bit() != 0),
            declares(&["Collection", "ItemList"])
                + u8::from(in_path & (Role::Listing.bit() | Role::Tags.bit()) != 0),
        ];
        values.into_iter().for_each(|value| columns.add(|_| value));
    }
}

/// Where the link around a text leads: nowhere, to this page, to this site, or maybe beyond.
fn link_kind(dom: &Dom, text: NodeId) -> u8 {
    let link = dom
        .lineage(text)
        .take(6)
        .find(|&node| dom.tag(node) == Tag::A);
    link.map_or(0, |link| match dom.attr(link, Attr::Href) {
        target if target.starts_with("http") => 1,
        target if target.len() > 1 && target.starts_with('#') => 4,
        target if target.len() > 1 && !target.starts_with("javascript") => 2,
        _ => 3,
    })
}

/// For each block, the first that has the same text.
fn first_copies(blocks: &Blocks) -> Vec<usize> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(blocks.list.len(), Default::default());
    let places = blocks.list.iter().enumerate();
    places
        .map(|(at, block)| *firsts.entry(blocks.text(block)).or_insert(at))
        .collect()
}
