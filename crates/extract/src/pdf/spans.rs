//! Joins glyphs into spans: words on one baseline with no wide gap between them.

use std::ops::Range;

use super::page::{Glyph, Rule};
use super::script;
use super::typefaces::Typeface;

// Distances are in ems.
/// A wider gap parts columns or cells.
const SPAN_GAP: f32 = 0.9;
/// Pieces drawn at different times join across no more than a wide space.
const PIECE_GAP: f32 = 0.6;
const MARKER_GAP: f32 = 3.5;
const WORD_GAP: f32 = 0.13;

#[derive(Clone, Debug)]
pub(super) struct Span {
    pub text: String,
    pub x0: f32,
    pub x1: f32,
    pub y: f32,
    pub size: f32,
    /// The stroke thickness of its lightest letter, or 0 if unknown.
    pub weight: f32,
    /// The stroke thickness of its most common font.
    pub usual_weight: f32,
    pub monospaced: bool,
    /// Its place in the order of drawing.
    pub order: usize,
}

impl Span {
    pub fn width(&self) -> f32 {
        self.x1 - self.x0
    }
}

/// Glyphs that were drawn one after another.
struct Piece {
    glyphs: Range<usize>,
    x0: f32,
    x1: f32,
    y: f32,
    size: f32,
}

/// The spans in the order of drawing. `verticals` are sorted, and no span crosses one at a gap.
pub(super) fn build(glyphs: &[Glyph], verticals: &[Rule], fonts: &[Typeface]) -> Vec<Span> {
    let mut pieces = pieces(glyphs, verticals);
    pieces.sort_by(|a, b| a.y.total_cmp(&b.y));
    let mut spans = Vec::new();
    let mut joined: Vec<Glyph> = Vec::new();
    for row in pieces.chunk_by_mut(|a, b| b.y - a.y < 0.1 * a.size.min(b.size)) {
        row.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        let mut rest = row.iter().peekable();
        while let Some(mut last) = rest.next() {
            joined.clear();
            joined.extend(&glyphs[last.glyphs.clone()]);
            let mut order = last.glyphs.start;
            while let Some(&next) = rest.peek() {
                if !is_overprint(last, next, glyphs) {
                    let marker = is_marker(&joined);
                    let reach = if marker { MARKER_GAP } else { PIECE_GAP };
                    let gap = (next.x0 - last.x1) / next.size.min(last.size);
                    if !(-0.35..reach).contains(&gap)
                        || is_ruled(verticals, last.x1, next.x0, next.y, next.size)
                    {
                        break;
                    }
                    // Bullets are often drawn apart from their items.
                    order = if marker {
                        next.glyphs.start
                    } else {
                        order.min(next.glyphs.start)
                    };
                    joined.extend(&glyphs[next.glyphs.clone()]);
                    last = next;
                }
                rest.next();
            }
            spans.extend(span(&mut joined, order, fonts));
        }
    }
    spans.sort_by_key(|span| span.order);
    spans
}

fn pieces(glyphs: &[Glyph], verticals: &[Rule]) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    let mut last_x = 0.0;
    for (index, glyph) in glyphs.iter().enumerate() {
        if glyph.ch.is_whitespace() {
            continue;
        }
        let continued = pieces.last_mut().filter(|piece| {
            let em = larger(piece.size, glyph.size);
            (glyph.y - piece.y).abs() < 0.55 * em
                && glyph.x > last_x - 0.4 * em
                && glyph.x - piece.x1 < SPAN_GAP * em
                && !is_ruled(verticals, piece.x1, glyph.x, glyph.y, em)
        });
        match continued {
            Some(piece) => {
                piece.glyphs.end = index + 1;
                piece.x1 = larger(piece.x1, glyph.end());
                // Follow the baseline, and not what is raised or lowered from it.
                if glyph.size >= 0.95 * piece.size {
                    (piece.y, piece.size) = (glyph.y, glyph.size);
                }
            }
            None => pieces.push(Piece {
                glyphs: index..index + 1,
                x0: glyph.x,
                x1: glyph.end(),
                y: glyph.y,
                size: glyph.size,
            }),
        }
        last_x = glyph.x;
    }
    pieces
}

/// A glyph's measures are finite, so this can be quicker than `f32::max`.
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

fn is_ruled(verticals: &[Rule], left: f32, right: f32, baseline: f32, em: f32) -> bool {
    let middle = baseline - 0.3 * em;
    right - left > 0.15 * em
        && verticals[verticals.partition_point(|rule| rule.at < left)..]
            .iter()
            .take_while(|rule| rule.at <= right)
            .any(|rule| rule.from < middle && middle < rule.to)
}

/// Bold type and shadows are faked by drawing the same text twice.
fn is_overprint(a: &Piece, b: &Piece, glyphs: &[Glyph]) -> bool {
    let chars = |piece: &Piece| glyphs[piece.glyphs.clone()].iter().map(|glyph| glyph.ch);
    b.x0 - a.x0 < (0.2 * a.size).min(0.5 * (a.x1 - a.x0)) && chars(a).eq(chars(b))
}

fn is_marker(glyphs: &[Glyph]) -> bool {
    match glyphs {
        [only] => {
            is_bullet(only.ch) || only.ch == 'o' || ('\u{f020}'..='\u{f0ff}').contains(&only.ch)
        }
        [label @ .., end] if label.len() <= 3 => {
            matches!(end.ch, '.' | ')')
                && (label.len() == 1
                    || label
                        .iter()
                        .all(|g| g.ch.is_ascii_digit() || "(ivx".contains(g.ch)))
        }
        _ => false,
    }
}

pub(super) fn is_bullet(ch: char) -> bool {
    "•◦▪▫●○■‣∙⁃◆❖➢➤►▶".contains(ch)
}

fn span(glyphs: &mut [Glyph], order: usize, fonts: &[Typeface]) -> Option<Span> {
    attach_accents(glyphs);
    // Word's second bullet is a letter in another font.
    if let [first, .., last] = glyphs
        && first.ch == 'o'
        && first.font != last.font
    {
        let end = first.end() + 0.5 * first.size;
        if glyphs[1..]
            .iter()
            .all(|glyph| glyph.ch == ' ' || glyph.x > end)
        {
            glyphs[0].ch = '◦';
        }
    }
    let inked = || glyphs.iter().filter(|glyph| !glyph.ch.is_whitespace());
    let typical = typical(inked())?;
    let typeface = |glyph: &Glyph| fonts.get(glyph.font? as usize);
    let (mut weight, mut monospaced, mut font) = (f32::MAX, true, None);
    let mut x1 = glyphs[0].x;
    for glyph in inked() {
        x1 = larger(x1, glyph.end());
        if font != Some(glyph.font) && glyph.ch.is_alphanumeric() {
            font = Some(glyph.font);
            let font = typeface(glyph);
            weight = weight.min(font.and_then(|font| font.weight()).unwrap_or(0.0));
            monospaced &= font.is_some_and(|font| font.is_monospaced());
        }
    }
    monospaced &= typeface(typical).is_some_and(|font| font.is_monospaced());
    monospaced = monospaced && !inked().any(|glyph| script::is_unspaced(glyph.ch));
    let text = script::as_typed(words(glyphs, typical, monospaced));
    (!text.trim().is_empty()).then(|| Span {
        text,
        x0: glyphs[0].x,
        x1,
        y: typical.y,
        size: typical.size,
        weight: if font.is_some() { weight } else { 0.0 },
        usual_weight: typeface(typical)
            .and_then(|font| font.weight())
            .unwrap_or(0.0),
        monospaced,
        order,
    })
}

/// A glyph of the font and size that most have, by a majority vote.
fn typical<'g>(glyphs: impl Iterator<Item = &'g Glyph>) -> Option<&'g Glyph> {
    let (mut leader, mut lead) = (None::<&Glyph>, 0);
    for glyph in glyphs {
        match leader {
            Some(leader) if leader.font == glyph.font && (leader.size - glyph.size).abs() < 0.1 => {
                lead += 1
            }
            _ if lead > 0 => lead -= 1,
            _ => (leader, lead) = (Some(glyph), 1),
        }
    }
    leader
}

/// Makes an accent that is drawn over a letter a combining mark after it.
fn attach_accents(glyphs: &mut [Glyph]) {
    if glyphs
        .iter()
        .all(|glyph| glyph.ch.is_ascii() && glyph.ch != '`')
    {
        return;
    }
    for index in 1..glyphs.len() {
        for (accent, letter) in [(index - 1, index), (index, index - 1)] {
            let Some(ch) = script::combining_accent(glyphs[accent].ch) else {
                continue;
            };
            let mut base = glyphs[letter];
            let centre = glyphs[accent].x + glyphs[accent].width / 2.0;
            if base.ch.is_alphabetic() && (base.x..base.end()).contains(&centre) {
                base.ch = if base.ch == 'ı' { 'i' } else { base.ch };
                (glyphs[index - 1], glyphs[index]) = (base, Glyph { ch, ..base });
            }
        }
    }
}

fn words(glyphs: &[Glyph], typical: &Glyph, monospaced: bool) -> String {
    // A file that draws its spaces has no need to leave narrow gaps for them.
    let draws_spaces = glyphs
        .iter()
        .filter(|glyph| glyph.ch == ' ')
        .nth(1)
        .is_some();
    let word_gap = match (monospaced, draws_spaces) {
        (true, _) => 2.0 * WORD_GAP,
        (_, true) => 1.6 * WORD_GAP + letter_spacing(glyphs),
        _ => WORD_GAP + letter_spacing(glyphs),
    };
    let mut text = String::with_capacity(glyphs.len() + 16);
    let (mut previous, mut end, mut space) = (None::<&Glyph>, 0.0, false);
    for glyph in glyphs {
        if glyph.ch.is_whitespace() {
            space = true;
            continue;
        }
        if let Some(previous) = previous {
            if glyph.ch == previous.ch && (glyph.x - previous.x).abs() < 0.3 * glyph.width {
                continue;
            }
            let gap = (glyph.x - end) / larger(glyph.size, previous.size);
            let unspaced = script::is_unspaced(glyph.ch) && script::is_unspaced(previous.ch);
            let needed = if unspaced {
                word_gap.max(0.5)
            } else {
                word_gap
            };
            if gap > needed || (space && gap.abs() > 0.03) {
                text.push(' ');
                if monospaced {
                    let columns = ((glyph.x - end) / typical.width).round() as usize;
                    text.extend(std::iter::repeat_n(' ', columns.clamp(1, 8) - 1));
                }
            } else if is_exponent(previous, glyph) {
                text.push('^');
            }
        }
        // A soft hyphen that takes up room is printed.
        if glyph.ch == '\u{ad}' && glyph.width > 0.0 {
            text.push('-');
        } else if !glyph.ch.is_control() && glyph.ch != char::REPLACEMENT_CHARACTER {
            text.push(glyph.ch);
        }
        end = if previous.is_some() {
            larger(glyph.end(), end)
        } else {
            glyph.end()
        };
        (previous, space) = (Some(glyph), false);
    }
    text
}

/// Without a mark, ten cubed would read as 103.
fn is_exponent(base: &Glyph, glyph: &Glyph) -> bool {
    let is_ordinal = || base.ch.is_ascii_digit() && "snrteoaºª".contains(glyph.ch);
    glyph.size < 0.87 * base.size
        && base.y - glyph.y > 0.2 * base.size
        && (glyph.ch.is_alphanumeric() || matches!(glyph.ch, '-' | '−'))
        && !is_ordinal()
        && !glyph.ch.is_uppercase()
}

/// The gap that a spaced-out heading has between all of its letters, in ems.
fn letter_spacing(glyphs: &[Glyph]) -> f32 {
    let gaps = || {
        let letters = glyphs
            .windows(2)
            .filter(|pair| pair.iter().all(|g| g.ch.is_alphabetic()));
        letters.map(|pair| (pair[1].x - pair[0].end()) / pair[1].size)
    };
    let mut sample: Vec<f32> = gaps().take(15).collect();
    if sample.len() < 4 {
        return 0.0;
    }
    sample.sort_by(f32::total_cmp);
    match sample[sample.len() / 3] {
        gap @ 0.04..0.5 => gap,
        _ => 0.0,
    }
}
