//! Learned weights for the words of text and of markup. Their sum is a block's first estimate, in
//! log-odds, and knows "Anzeige" or "相关阅读" as well as "related".

use rustc_hash::FxHashMap;

use super::Blocks;
use super::forest::{magnitude, share};
use super::tokens::{Token, each_mark, each_name, mix};
use crate::html::dom::{NodeId, ROOT};
use crate::html::names::Attr;

/// Weights are stored as multiples of this.
const WEIGHT_UNIT: f32 = 1.0 / 64.0;

#[derive(Clone, Default)]
pub struct Lexicon(FxHashMap<Token, i8>);

/// The tokens of one element or block. Their weights' sum counts `scale` times.
#[derive(Clone, Default)]
pub struct Term {
    pub tokens: Vec<Token>,
    pub scale: f32,
    /// The element around it, by its place among the page's terms. The first term is empty.
    pub parent: usize,
}

/// The weights of the elements around a node.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    pub sum: f32,
    pub least: f32,
    pub greatest: f32,
}

impl Lexicon {
    pub fn new(weights: impl Iterator<Item = (Token, f32)>) -> Self {
        let rounded = weights.map(|(token, weight)| (token, (weight / WEIGHT_UNIT).round() as i8));
        Self(rounded.filter(|&(_, weight)| weight != 0).collect())
    }

    #[inline]
    fn weight(&self, token: Token) -> f32 {
        self.0.get(&token).map_or(0.0, |&weight| f32::from(weight)) * WEIGHT_UNIT
    }

    /// The weight of a block's words, and the weight of its size and links.
    pub(super) fn weigh_text(&self, blocks: &Blocks, at: usize) -> [f32; 2] {
        let words = blocks.tokens(at);
        let sum: f32 = words.iter().map(|&token| self.weight(token)).sum();
        [
            sum * text_scale(words.len()),
            self.weight(shape(blocks, at)),
        ]
    }

    /// For each node.
    pub(super) fn weigh_markup(&self, blocks: &Blocks) -> Vec<Path> {
        let dom = blocks.dom;
        let mut by_classes: FxHashMap<&str, (f32, usize)> = FxHashMap::default();
        let mut paths = vec![Path::default(); dom.len()];
        for node in 1..dom.len() {
            let mut path = paths[dom.parent(node)];
            if is_weighed(blocks, node) {
                let add = |total: &mut (f32, usize), token| {
                    *total = (total.0 + self.weight(token), total.1 + 1);
                };
                let classes = dom.attr(node, Attr::Class);
                let mut total = *by_classes.entry(classes).or_insert_with(|| {
                    let mut total = (0.0, 0);
                    each_name(classes, |token| add(&mut total, token));
                    total
                });
                each_mark(dom, node, |token| add(&mut total, token));
                let weight = total.0 * markup_scale(blocks, node, total.1);
                path = Path {
                    sum: path.sum + weight,
                    least: path.least.min(weight),
                    greatest: path.greatest.max(weight),
                };
            }
            paths[node] = path;
        }
        paths
    }

    /// The count of entries, then each token and its weight.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let mut entries = Vec::from_iter(&self.0);
        entries.sort_unstable();
        out.extend((entries.len() as u32).to_le_bytes());
        for (token, weight) in entries {
            out.extend(token.to_le_bytes());
            out.extend(weight.to_le_bytes());
        }
    }

    pub(super) fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (count, rest) = bytes.split_first_chunk()?;
        let (entries, rest) = rest.split_at_checked(u32::from_le_bytes(*count) as usize * 5)?;
        *bytes = rest;
        let entry =
            |&[a, b, c, d, weight]: &[u8; 5]| (Token::from_le_bytes([a, b, c, d]), weight as i8);
        Some(Self(entries.as_chunks().0.iter().map(entry).collect()))
    }
}

/// What the lexicon adds up, for the trainer. The last terms are the blocks', one for each.
pub(in crate::html) fn terms(blocks: &Blocks) -> Vec<Term> {
    let dom = blocks.dom;
    let mut terms = vec![Term::default()];
    let mut term_of = vec![0; dom.len()];
    for node in 1..dom.len() {
        let parent = term_of[dom.parent(node)];
        let mut tokens = Vec::new();
        if is_weighed(blocks, node) {
            each_name(dom.attr(node, Attr::Class), |token| tokens.push(token));
            each_mark(dom, node, |token| tokens.push(token));
        }
        term_of[node] = if tokens.is_empty() {
            parent
        } else {
            terms.len()
        };
        terms.extend((!tokens.is_empty()).then(|| Term {
            scale: markup_scale(blocks, node, tokens.len()),
            tokens,
            parent,
        }));
    }
    let shapes = terms.len();
    terms.extend(blocks.list.iter().enumerate().map(|(at, block)| Term {
        tokens: vec![shape(blocks, at)],
        scale: 1.0,
        parent: term_of[block.core],
    }));
    terms.extend((0..blocks.list.len()).map(|at| Term {
        tokens: blocks.tokens(at).to_vec(),
        scale: text_scale(blocks.tokens(at).len()),
        parent: shapes + at,
    }));
    terms
}

fn is_weighed(blocks: &Blocks, node: NodeId) -> bool {
    !blocks.dom.tag(node).is_text() && blocks.lengths.of(node) > 0
}

/// An element around most of the page tells no block from another.
fn markup_scale(blocks: &Blocks, node: NodeId, tokens: usize) -> f32 {
    let part = blocks.lengths.of(node) as f32 / blocks.lengths.of(ROOT).max(1) as f32;
    (1.0 - part * part) / (tokens as f32 + 1.0).sqrt()
}

fn text_scale(tokens: usize) -> f32 {
    1.0 / (tokens as f32 + 1.0).sqrt()
}

/// With a weight of their own for size and links, words need not stand in for those.
fn shape(blocks: &Blocks, at: usize) -> Token {
    let block = &blocks.list[at];
    let size = magnitude(block.words as f32) / 3;
    let links = share(blocks.link_share(block)) / 22;
    let is_heading = block.tag.heading_level().is_some();
    mix(3, u32::from_le_bytes([size, links, is_heading.into(), 0]))
}
