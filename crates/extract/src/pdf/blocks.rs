//! Lines of spans, and the blocks that lines and tables make.

use super::script;
use super::span::Span;

/// Spans on one baseline, from left to right. There is at least one.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub spans: Vec<Span>,
    pub x0: f32,
    pub x1: f32,
    pub y: f32,
    pub size: f32,
}

/// A cell's lines, from the top.
pub(super) type Cell = Vec<Line>;
/// Rows, each with a cell for every column.
pub(super) type Table = Vec<Vec<Cell>>;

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
    /// `spans` are level, and there is at least one.
    pub fn of(mut spans: Vec<Span>) -> Self {
        spans.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        let widest = spans.iter().max_by(|a, b| a.width().total_cmp(&b.width()));
        let &Span { y, size, .. } = widest.unwrap_or(&spans[0]);
        Self {
            x0: spans[0].x0,
            x1: spans.iter().map(|span| span.x1).fold(f32::MIN, f32::max),
            y,
            size,
            spans,
        }
    }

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

    /// Its lines, or those of its cells.
    pub fn all_lines(&self) -> impl Iterator<Item = &Line> {
        let rows = match &self.body {
            Body::Lines(_) => &[][..],
            Body::Table(table) => table,
        };
        self.lines().iter().chain(rows.iter().flatten().flatten())
    }

    pub fn into_lines(self) -> Vec<Line> {
        match self.body {
            Body::Lines(lines) => lines,
            Body::Table(_) => Vec::new(),
        }
    }

    /// `rtl` says that the table's first column is on the right.
    pub fn table(mut table: Table, rtl: bool) -> Self {
        let lines = || table.iter().flatten().flatten();
        let least = |measure: fn(&Line) -> f32| lines().map(measure).fold(f32::MAX, f32::min);
        let bounds = Bounds {
            x0: least(|line| line.x0),
            x1: -least(|line| -line.x1),
            top: least(|line| line.y - 0.6 * line.size),
            bottom: -least(|line| -line.y),
        };
        let order = lines().map(|line| line.spans[0].order).min().unwrap_or(0);
        if rtl {
            table.iter_mut().for_each(|row| row.reverse());
        }
        Self {
            body: Body::Table(table),
            bounds,
            order,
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

/// Gathers each run of lines that go down a column.
pub(super) fn stack(lines: Vec<Line>) -> Vec<Block> {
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

/// The spans of one cell, in the order of drawing, as its lines.
pub(super) fn cell(spans: Vec<Span>) -> Cell {
    let mut lines = lines(spans);
    lines.sort_by(|a, b| a.y.total_cmp(&b.y));
    lines
}
