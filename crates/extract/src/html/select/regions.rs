//! The page's structure above its blocks: the elements that hold two or more of them.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHasher};

use super::Blocks;
use crate::html::dom::{Dom, NodeId, ROOT};
use crate::html::names::Tag;

/// A block is seen with its three nearest regions, and the nearest of each of these lengths.
const SCALES: [usize; 3] = [400, 1600, 6400];
pub(super) const VIEWS: usize = 3 + SCALES.len();

pub(in crate::html) struct Region {
    /// The outermost element with exactly these blocks.
    pub node: NodeId,
    pub blocks: Range<usize>,
    pub parent: usize,
    pub depth: u32,
    /// The regions and blocks directly in it.
    pub children: u32,
    /// How many regions in its parent have its markup, itself included.
    pub twins: u32,
    /// A hash of its path of markup.
    pub kind: u64,
    scales: [usize; SCALES.len()],
}

pub(in crate::html) struct Regions {
    /// Parents come first. The first is the whole page.
    pub list: Vec<Region>,
    /// For each block, the regions that it is seen with.
    pub views: Vec<[u32; VIEWS]>,
    /// For each block, a number that it shares with the blocks that have the same path of markup.
    pub kinds: Vec<u32>,
    pub kind_count: usize,
    /// For each block, the first that has the same text.
    pub first_copies: Vec<usize>,
}

impl Regions {
    pub fn new(blocks: &Blocks) -> Self {
        let dom = blocks.dom;
        let page = Region {
            node: ROOT,
            blocks: 0..blocks.list.len(),
            parent: 0,
            depth: 0,
            children: 0,
            twins: 1,
            kind: 0,
            scales: [0; 3],
        };
        let mut list = vec![page];
        let mut region_of = vec![0u32; dom.len()];
        let mut paths = vec![0u64; dom.len()];
        let mut twins: FxHashMap<(usize, u64), u32> = FxHashMap::default();
        for node in 1..dom.len() {
            let parent = region_of[dom.parent(node)] as usize;
            region_of[node] = parent as u32;
            let inside = blocks.inside(node);
            if inside.is_empty() && blocks.lengths.of(node) == 0 {
                continue;
            }
            paths[node] = extend_path(paths[dom.parent(node)], dom, node);
            if inside.len() < 2 || inside == list[parent].blocks {
                continue;
            }
            let length = blocks.lengths.of(node);
            let scales = std::array::from_fn(|at| {
                if length >= SCALES[at] {
                    list.len()
                } else {
                    list[parent].scales[at]
                }
            });
            region_of[node] = list.len() as u32;
            *twins.entry((parent, paths[node])).or_default() += 1;
            list[parent].children += 1;
            let depth = list[parent].depth + 1;
            list.push(Region {
                node,
                blocks: inside,
                parent,
                depth,
                children: 0,
                twins: 0,
                kind: paths[node],
                scales,
            });
        }
        for region in &mut list[1..] {
            region.twins = twins[&(region.parent, region.kind)];
        }
        let mut kind_numbers: FxHashMap<u64, u32> = FxHashMap::default();
        let (mut views, mut kinds) = (Vec::new(), Vec::new());
        for block in &blocks.list {
            let first = region_of[block.nodes.start] as usize;
            list[first].children += 1;
            let second = list[first].parent;
            let [small, medium, large] = list[first].scales;
            views.push(
                [first, second, list[second].parent, small, medium, large].map(|at| at as u32),
            );
            let next = kind_numbers.len() as u32;
            kinds.push(*kind_numbers.entry(paths[block.owner]).or_insert(next));
        }
        Self {
            list,
            views,
            kinds,
            kind_count: kind_numbers.len(),
            first_copies: first_copies(blocks),
        }
    }

    /// The smallest region around two blocks, and for each block the region in that which holds it.
    pub fn border(&self, before: usize, after: usize) -> (&Region, [Option<&Region>; 2]) {
        let climb = |from: usize, to: usize| {
            let (mut region, mut inner) = (self.around(from), None);
            while !region.blocks.contains(&to) {
                (region, inner) = (&self.list[region.parent], Some(region));
            }
            (region, inner)
        };
        let (region, first) = climb(before, after);
        (region, [first, climb(after, before).1])
    }

    /// The smallest region that has more than these blocks.
    pub fn holder(&self, blocks: &Range<usize>) -> &Region {
        let mut region = self.around(blocks.start);
        while region.depth > 0
            && (region.blocks.len() <= blocks.len() || region.blocks.end < blocks.end)
        {
            region = &self.list[region.parent];
        }
        region
    }

    /// The smallest region around a block.
    pub fn around(&self, block: usize) -> &Region {
        &self.list[self.views[block][0] as usize]
    }
}

fn first_copies(blocks: &Blocks) -> Vec<usize> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(blocks.list.len(), Default::default());
    let places = blocks.list.iter().enumerate();
    places
        .map(|(at, block)| *firsts.entry(blocks.text(block)).or_insert(at))
        .collect()
}

fn extend_path(path: u64, dom: &Dom, node: NodeId) -> u64 {
    let mut hasher = FxHasher::default();
    (path, dom.tag(node) as u8).hash(&mut hasher);
    if dom.tag(node) != Tag::Text {
        // A number in a class tells instances apart, not kinds.
        let class = dom.classes(node).next().unwrap_or_default();
        class
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .hash(&mut hasher);
    }
    hasher.finish()
}
