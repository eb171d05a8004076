//! What a reader finds on a page, before any layout: characters and ruled lines.

use hayro_interpret::kurbo::{Point, Rect, Vec2};

use super::marks::Style;
use super::tags::CellTag;

/// One character. The page is turned so that text runs along `x` and lines follow along `y`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    pub ch: char,
    pub x: f32,
    /// The baseline.
    pub y: f32,
    pub width: f32,
    pub size: f32,
    /// An index into the page's fonts.
    pub font: Option<u32>,
    /// Quarter turns clockwise, or [`SLANTED`].
    pub turn: u8,
    pub style: Style,
    /// Counts the page's tagged cells from 1. It is 0 outside them.
    pub cell: u16,
}

pub(super) const SLANTED: u8 = 4;

impl Glyph {
    pub fn end(&self) -> f32 {
        self.x + self.width
    }

    /// The height of the middle of a small letter.
    pub fn middle(&self) -> f32 {
        self.y - 0.32 * self.size
    }

    /// Whether its font fails to say which character it is.
    pub fn is_unmapped(&self) -> bool {
        matches!(self.ch, ..' ' | '\u{e000}'..='\u{f8ff}' | '\u{fffd}' | '\u{f0000}'..)
    }
}

/// A glyph's measures are finite, so this can be quicker than `f32::max`.
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// A horizontal or vertical line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    /// `y` for a horizontal line, `x` for a vertical one.
    pub at: f32,
    pub from: f32,
    pub to: f32,
}

#[derive(Default)]
pub(super) struct Page {
    /// In the order of drawing.
    pub glyphs: Vec<Glyph>,
    /// How many of the glyphs are the page's own. Form fields drew the rest.
    pub printed_glyphs: usize,
    /// The boxes of thin strokes.
    pub strokes: Vec<Rect>,
    /// Filled rectangles, such as the stripes of a table.
    pub shades: Vec<Rect>,
    pub cells: Vec<CellTag>,
}

/// The direction of a run of text, on a page whose `y` grows downward.
#[derive(Clone, Copy)]
pub(super) struct Direction {
    along: Vec2,
    turn: u8,
}

impl Direction {
    pub fn of(advance: Vec2) -> Self {
        let unit = advance.normalize();
        // Text recognised in a crooked scan is off by a few degrees.
        let (along, turn) = match (unit.x, unit.y) {
            (0.97.., _) => (Vec2::new(1.0, 0.0), 0),
            (_, 0.97..) => (Vec2::new(0.0, 1.0), 1),
            (..-0.97, _) => (Vec2::new(-1.0, 0.0), 2),
            (_, ..-0.97) => (Vec2::new(0.0, -1.0), 3),
            _ => (unit, SLANTED),
        };
        Self { along, turn }
    }

    /// A blank glyph at `origin`.
    pub fn place(self, origin: Point, width: f64, size: f64, font: Option<u32>) -> Glyph {
        Glyph {
            ch: ' ',
            x: origin.to_vec2().dot(self.along) as f32,
            y: self.along.cross(origin.to_vec2()) as f32,
            width: width as f32,
            size: size as f32,
            font,
            turn: self.turn,
            style: Style::default(),
            cell: 0,
        }
    }
}

impl Page {
    pub fn push(&mut self, glyph: Glyph) {
        if (glyph.x + glyph.y + glyph.width + glyph.size).is_finite() {
            self.glyphs.push(glyph);
        }
    }

    /// Adds a glyph that stands for several characters, such as a ligature.
    pub fn push_text(&mut self, place: Glyph, text: &str) {
        let mut chars: Vec<char> = text.chars().collect();
        // Lines are gathered from left to right and turned round later.
        if chars.iter().copied().any(super::script::is_rtl) {
            chars.reverse();
        }
        let width = place.width / chars.len() as f32;
        for (index, ch) in chars.into_iter().enumerate() {
            let x = place.x + width * index as f32;
            self.push(Glyph {
                ch,
                x,
                width,
                ..place
            });
        }
    }
}
