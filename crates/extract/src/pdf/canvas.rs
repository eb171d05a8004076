//! Decides whether a person looking at the page can see a piece of text.

use hayro_interpret::kurbo::{Point, Rect};

/// The page is indexed as this many tiles each way.
const TILES: usize = 16;
/// Marks searched for one point. Beyond them the text counts as seen.
const SEARCH_DEPTH: usize = 64;
/// The largest difference in any channel, out of 255, that the eye misses.
const SAME_COLOUR: u8 = 6;
const PAPER: [u8; 3] = [255; 3];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    /// An opaque rectangle of one colour.
    Solid([u8; 3]),
    /// An image, gradient or shape, whose colour at any one point we don't know.
    Picture,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ink {
    Colour([u8; 3]),
    /// A pattern, an outline or a blend.
    Other,
    None,
}

/// Everything painted on a page but its text.
pub(super) struct Canvas {
    page: Rect,
    marks: Vec<(Rect, Mark)>,
    tiles: Vec<Vec<u32>>,
}

impl Canvas {
    pub fn new(page: Rect) -> Self {
        Self {
            page,
            marks: Vec::new(),
            tiles: vec![Vec::new(); TILES * TILES],
        }
    }

    /// Marks painted so far, which places a text among them.
    pub fn depth(&self) -> u32 {
        self.marks.len() as u32
    }

    pub fn paint(&mut self, area: Rect, mark: Mark) {
        let (left, top) = self.tile(area.origin());
        let (right, bottom) = self.tile(Point::new(area.x1, area.y1));
        let index = self.depth();
        for row in top..=bottom {
            for column in left..=right {
                let tile = &mut self.tiles[row * TILES + column];
                if tile.len() == 4 * SEARCH_DEPTH {
                    tile.drain(..2 * SEARCH_DEPTH);
                }
                tile.push(index);
            }
        }
        self.marks.push((area, mark));
    }

    /// Whether text drawn after `depth` marks shows at `point` on the finished page.
    pub fn shows(&self, point: Point, ink: Ink, depth: u32) -> bool {
        let (column, row) = self.tile(point);
        let tile = &self.tiles[row * TILES + column];
        let mut backdrop = PAPER;
        for (searched, &index) in tile.iter().rev().enumerate() {
            let (area, mark) = self.marks[index as usize];
            match mark {
                _ if searched == SEARCH_DEPTH => return true,
                _ if !area.contains(point) => {}
                // A scan's recognised text lies unpainted over or under its picture.
                Mark::Picture => return true,
                Mark::Solid(_) if index >= depth => return false,
                Mark::Solid(colour) => {
                    backdrop = colour;
                    break;
                }
            }
        }
        match ink {
            Ink::Colour(colour) => (0..3).any(|i| colour[i].abs_diff(backdrop[i]) > SAME_COLOUR),
            Ink::Other => true,
            Ink::None => false,
        }
    }

    fn tile(&self, point: Point) -> (usize, usize) {
        let index = |at: f64, length: f64| ((at / length * TILES as f64) as usize).min(TILES - 1);
        (index(point.x, self.page.x1), index(point.y, self.page.y1))
    }
}
