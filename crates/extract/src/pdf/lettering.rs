//! Turns hayro's glyphs into characters with places on the page.

use hayro_interpret::font::{Glyph, GlyphRun, PositionedGlyph};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::kurbo::{Affine, Point, Vec2};

use super::fonts::{Font, Fonts, Letter, USUAL_ADVANCE};
use super::page::{Direction, Page};

/// Glyph outlines and advances are in thousandths of the font's size.
const EM: f64 = 1000.0;

/// Adds a run of at least one glyph to `page`. Returns its font size, and a point inside its
/// first, middle and last glyph.
pub(super) fn add_run(
    page: &mut Page,
    fonts: &mut Fonts,
    run: &GlyphRun<'_, '_>,
    to_page: Affine,
) -> (f64, [Point; 3]) {
    let glyphs = run.glyphs();
    let (right, up) = axes(to_page * glyphs[0].transform());
    let (mut size, mut scale) = (up.length() * EM, right.length());
    let index = match &*glyphs[0] {
        Glyph::Outline(outline) => Some(fonts.index_of(outline)),
        Glyph::Type3(_) => None,
    };
    let mut font = index.map(|index| fonts.get_mut(index));
    // Some producers place Latin letters one by one, across the page, in a font for vertical text.
    let vertical = run.writing_mode() == WritingMode::Vertical && {
        read(&glyphs[0], font.as_deref_mut());
        glyphs.len() > 1 || font.as_ref().is_none_or(|font| font.ideographs >= 0)
    };
    let direction = Direction::of(if vertical { -up } else { right });
    if let Some(font) = &mut font {
        let stretch = |glyph: &PositionedGlyph<'_>| axes(glyph.transform()).0.length_squared();
        let first = stretch(&glyphs[0]);
        font.stretched |= glyphs
            .iter()
            .any(|glyph| (stretch(glyph) - first).abs() > 0.06 * first);
        if font.stretched {
            scale = up.length();
        }
    } else {
        // A Type 3 font has units of its own. Letters are about half as wide as they are tall.
        let advances = glyphs.iter().map(|glyph| f64::from(advance(glyph)));
        let mean = advances.sum::<f64>() / glyphs.len() as f64;
        if mean > 0.0 && !(150.0..1500.0).contains(&mean) {
            size = 2.0 * mean * scale;
        }
    }
    page.glyphs.reserve(glyphs.len());
    for glyph in glyphs {
        let Letter { ch, advance } = read(glyph, font.as_deref_mut());
        let width = match (&**glyph, run.writing_mode()) {
            _ if vertical => size,
            // Such a font states no widths.
            (Glyph::Outline(letter), WritingMode::Vertical) => {
                let ink = letter.outline().control_box();
                (ink.x1 + ink.x0.abs()) * scale
            }
            _ => f64::from(advance) * scale,
        };
        let origin = to_page * glyph.transform().translation().to_point();
        let mut place = direction.place(origin, width, size, index);
        if let Some(ch) = ch {
            place.ch = ch;
            page.push(place);
        } else if let Some(BfString::String(text)) = glyph.as_unicode() {
            page.push_text(place, &text);
        }
    }
    let inside = |glyph: &PositionedGlyph<'_>| {
        let advance = f64::from(read(glyph, font.as_deref_mut()).advance);
        to_page * (glyph.transform() * Point::new(advance / 2.0, 0.3 * EM))
    };
    let sample = [0, glyphs.len() / 2, glyphs.len() - 1].map(|index| &glyphs[index]);
    (size, sample.map(inside))
}

#[inline]
fn read(glyph: &PositionedGlyph<'_>, font: Option<&mut Font>) -> Letter {
    match (&**glyph, font) {
        (Glyph::Outline(outline), Some(font)) => font.read(outline),
        _ => read_without_a_font(glyph),
    }
}

#[cold]
fn read_without_a_font(glyph: &PositionedGlyph<'_>) -> Letter {
    let text = glyph
        .as_unicode()
        .or_else(|| tex_character(glyph.char_code()).map(BfString::Char));
    Letter::new(text, advance(glyph))
}

fn advance(glyph: &PositionedGlyph<'_>) -> f32 {
    let advance = match &**glyph {
        Glyph::Outline(outline) => outline.advance_width(),
        Glyph::Type3(drawn) => drawn.advance_width(),
    };
    advance.unwrap_or(USUAL_ADVANCE)
}

/// Where a transform takes the unit steps right and up.
pub(super) fn axes(transform: Affine) -> (Vec2, Vec2) {
    let [a, b, c, d, ..] = transform.as_coeffs();
    (Vec2::new(a, b), Vec2::new(c, d))
}

/// Bitmap fonts from TeX name no characters, but keep their letters at the usual codes.
fn tex_character(code: u32) -> Option<char> {
    match code {
        11 | 27 => Some('ﬀ'),
        12 | 28 => Some('ﬁ'),
        13 | 29 => Some('ﬂ'),
        14 | 30 => Some('ﬃ'),
        15 | 31 => Some('ﬄ'),
        32..127 | 192..256 => char::from_u32(code),
        _ => None,
    }
}
