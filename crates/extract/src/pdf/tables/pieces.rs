//! The parts of spans, and the bands that they make across a page.

use std::ops::Range;

use crate::pdf::span::Span;

/// A narrower gap, in ems, is no gutter.
pub(super) const MIN_GUTTER: f32 = 0.2;
/// A line with more gutters is a drawing's labels.
pub(super) const MAX_COLUMNS: usize = 64;

/// Text with no gap in it that could part two cells.
#[derive(Clone, Copy)]
pub(super) struct Piece<'s> {
    pub text: &'s str,
    pub x0: f32,
    pub x1: f32,
    pub span: &'s Span,
    /// Its place among the page's pieces, in the order of drawing.
    pub rank: usize,
}

/// The stretches across the page that hold text, from left to right.
pub(super) type Cover = Vec<(f32, f32)>;

/// Pieces that overlap in height: one line, or a row whose cells are centred on each other.
pub(super) struct Band {
    pub pieces: Range<usize>,
    pub cover: Cover,
    pub top: f32,
    pub bottom: f32,
    pub size: f32,
}

pub(super) fn of(spans: &[Span]) -> Vec<Piece<'_>> {
    let parts = spans
        .iter()
        .flat_map(|span| span.parts().map(move |part| (span, part)));
    let pieces = parts
        .enumerate()
        .map(|(rank, (span, (text, x0, x1)))| Piece {
            text,
            x0,
            x1,
            span,
            rank,
        });
    pieces.collect()
}

impl Piece<'_> {
    pub fn top(&self) -> f32 {
        self.span.y - 0.7 * self.span.size
    }

    pub fn bottom(&self) -> f32 {
        self.span.y + 0.12 * self.span.size
    }

    pub fn to_span(self) -> Span {
        Span {
            text: self.text.to_owned(),
            gaps: Vec::new(),
            x0: self.x0,
            x1: self.x1,
            ..*self.span
        }
    }
}

/// `pieces` are sorted by their tops.
pub(super) fn bands(pieces: &[Piece<'_>]) -> Vec<Band> {
    let mut bands: Vec<Band> = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        match bands.last_mut().filter(|band| piece.top() < band.bottom) {
            Some(band) => {
                band.pieces.end = index + 1;
                band.cover.push((piece.x0, piece.x1));
                band.bottom = band.bottom.max(piece.bottom());
                band.size = band.size.max(piece.span.size);
            }
            None => bands.push(Band {
                pieces: index..index + 1,
                cover: vec![(piece.x0, piece.x1)],
                top: piece.top(),
                bottom: piece.bottom(),
                size: piece.span.size,
            }),
        }
    }
    for band in &mut bands {
        merge(&mut band.cover, MIN_GUTTER * band.size);
    }
    bands
}

/// Sorts the stretches, and joins those that are closer than `gutter`.
pub(super) fn merge(cover: &mut Cover, gutter: f32) {
    cover.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    cover.dedup_by(|next, open| {
        let touches = next.0 < open.1 + gutter;
        if touches {
            open.1 = open.1.max(next.1);
        }
        touches
    });
}

pub(super) fn union(a: &Cover, b: &Cover, gutter: f32) -> Cover {
    let mut cover = [&a[..], b].concat();
    merge(&mut cover, gutter);
    cover
}
