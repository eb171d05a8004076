//! Arranges a page's spans as lines, and its lines as blocks in reading order.

use super::page::{Page, SLANTED};
use super::spans::{self, Span};
use super::typefaces::Typeface;
use super::{columns, forms, fractions, grid, script};

/// Spans on one baseline, from left to right. There is at least one.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub spans: Vec<Span>,
    pub x0: f32,
    pub x1: f32,
    pub y: f32,
    pub size: f32,
}

/// Rows of cells, each with its lines of text.
pub(super) type Table = Vec<Vec<Vec<String>>>;

pub(super) enum Body {
    Lines(Vec<Line>),
    Table(Table),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub x0: f32,
    pub x1: f32,
    pub top: f32,
    pub bottom: f32,
}

pub(super) struct Block {
    pub body: Body,
    pub bounds: Bounds,
    /// Its place in the order of drawing.
    pub order: usize,
}

impl Line {
    pub fn text(&self) -> String {
        let mut texts: Vec<&str> = self.spans.iter().map(|span| span.text.trim()).collect();
        if texts.len() > 1 && script::mostly_rtl(&texts.concat()) {
            texts.reverse();
        }
        texts.join(" ")
    }

    pub fn is_monospaced(&self) -> bool {
        self.spans.iter().all(|span| span.monospaced)
    }

    /// Whether it has a gap wider than justified text ever does.
    pub fn is_row(&self) -> bool {
        self.spans
            .windows(2)
            .any(|pair| pair[1].x0 - pair[0].x1 > 4.0 * self.size)
    }

    fn accepts(&self, span: &Span) -> bool {
        let em = self.size.max(span.size);
        (span.y - self.y).abs() < 0.5 * em && (span.x0 > self.x1 - em || span.x1 < self.x0 + em)
    }

    /// Whether `next` is the line under this one, in the same column.
    fn leads_to(&self, next: &Line) -> bool {
        let em = self.size.min(next.size);
        let rows = self.spans.len() > 1 && next.spans.len() > 1;
        let code = self.is_monospaced() && next.is_monospaced();
        let reach = if rows || code { 3.2 } else { 2.5 };
        let slack = if code { 20.0 * em } else { 2.0 * em };
        (0.0..reach * em).contains(&(next.y - self.y))
            && next.x0 < self.x1 + slack
            && self.x0 < next.x1 + slack
    }
}

impl Block {
    pub fn lines(&self) -> &[Line] {
        match &self.body {
            Body::Lines(lines) => lines,
            Body::Table(_) => &[],
        }
    }

    pub fn into_lines(self) -> Vec<Line> {
        match self.body {
            Body::Lines(lines) => lines,
            Body::Table(_) => Vec::new(),
        }
    }

    fn of(lines: Vec<Line>) -> Self {
        let (first, last) = (&lines[0], &lines[lines.len() - 1]);
        Self {
            bounds: Bounds {
                x0: lines.iter().map(|line| line.x0).fold(f32::MAX, f32::min),
                x1: lines.iter().map(|line| line.x1).fold(f32::MIN, f32::max),
                top: first.y - 0.6 * first.size,
                bottom: last.y,
            },
            order: first.spans[0].order,
            body: Body::Lines(lines),
        }
    }
}

/// The page's main direction of writing comes first, then any turned labels and stamps.
pub(super) fn arrange(mut page: Page, fonts: &[Typeface]) -> Vec<Block> {
    let mut counts = [0usize; SLANTED as usize + 1];
    page.glyphs
        .iter()
        .for_each(|glyph| counts[usize::from(glyph.turn)] += 1);
    if counts[0] < page.glyphs.len() {
        page.glyphs.sort_by_key(|glyph| {
            (
                std::cmp::Reverse(counts[usize::from(glyph.turn)]),
                glyph.turn,
            )
        });
    }
    let horizontals = grid::join_rules(page.horizontals);
    let verticals = grid::join_rules(page.verticals);
    let mut arranged = Vec::new();
    for glyphs in page.glyphs.chunk_by(|a, b| a.turn == b.turn) {
        let verticals = if glyphs[0].turn == 0 {
            &verticals[..]
        } else {
            &[]
        };
        let mut spans = spans::build(glyphs, verticals, fonts);
        let rtl = spans
            .iter()
            .filter(|span| script::mostly_rtl(&span.text))
            .count()
            * 2
            > spans.len();
        let mut blocks = grid::take_tables(&mut spans, &horizontals, verticals, rtl);
        if glyphs[0].turn == 0 {
            fractions::flatten(&mut spans, &horizontals);
        }
        columns::untangle(&mut spans, rtl);
        blocks.extend(stack(forms::pair_values(stack(lines(spans)))));
        arranged.extend(columns::reading_order(blocks, rtl));
    }
    arranged
}

/// Gathers each run of lines that go down a column.
fn stack(lines: Vec<Line>) -> Vec<Block> {
    let (mut blocks, mut open) = (Vec::new(), Vec::<Line>::new());
    for line in lines {
        if open.last().is_some_and(|last| !last.leads_to(&line)) {
            blocks.push(Block::of(std::mem::take(&mut open)));
        }
        open.push(line);
    }
    blocks.extend((!open.is_empty()).then(|| Block::of(open)));
    blocks
}

pub(super) fn lines(spans: Vec<Span>) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for span in spans {
        match lines.last_mut().filter(|line| line.accepts(&span)) {
            Some(line) => {
                if span.width() > line.x1 - line.x0 {
                    (line.y, line.size) = (span.y, span.size);
                }
                (line.x0, line.x1) = (line.x0.min(span.x0), line.x1.max(span.x1));
                line.spans.push(span);
            }
            None => lines.push(Line {
                x0: span.x0,
                x1: span.x1,
                y: span.y,
                size: span.size,
                spans: vec![span],
            }),
        }
    }
    for line in &mut lines {
        line.spans.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    }
    lines
}
