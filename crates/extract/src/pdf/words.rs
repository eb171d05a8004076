//! Spells a run of glyphs out: its spaces, its raised and lowered parts, and its styles.

use super::levels::{self, Level};
use super::marks::{self, Style};
use super::page::{Glyph, larger};
use super::script;
use super::span::Gap;

// Distances are in ems.
const WORD_GAP: f32 = 0.13;
/// Digits are never kerned this far apart, but a tab can leave so little.
const NUMBER_GAP: f32 = 0.1;
/// A gap this wide may part two cells, whatever stands beside it.
const CELL_GAP: f32 = 0.5;
/// So may this one, where nothing is drawn in it, between numbers or among drawn spaces.
const UNDRAWN_CELL_GAP: f32 = 0.22;

/// `typical` has the font of most of the glyphs.
pub(super) fn spell(
    glyphs: &[Glyph],
    typical: &Glyph,
    monospaced: bool,
    page_draws_spaces: bool,
) -> (String, Vec<Gap>) {
    // A file that draws its spaces has no need to leave narrow gaps for them.
    let drawn_spaces = glyphs.iter().filter(|g| g.ch == ' ').take(2).count();
    let word_gap = match (monospaced, drawn_spaces) {
        (true, _) => 2.0 * WORD_GAP,
        (_, 2) => 1.6 * WORD_GAP + letter_spacing(glyphs),
        _ => WORD_GAP + letter_spacing(glyphs),
    };
    let (mut text, mut gaps) = (String::with_capacity(glyphs.len() + 16), Vec::new());
    let (mut previous, mut end, mut space) = (None::<&Glyph>, f32::MIN, false);
    let (mut style, mut base) = (Style::default(), levels::first_base(glyphs, typical));
    // Where the glyphs at the current level begin in the text.
    let (mut level, mut start) = (Level::Base, 0);
    let mut justified = None;
    for (index, glyph) in glyphs.iter().enumerate() {
        if glyph.ch.is_whitespace() {
            space = true;
            continue;
        }
        let (mut spaces, mut parts_cells) = (0, false);
        if let Some(previous) = previous {
            if glyph.ch == previous.ch
                && (glyph.x - previous.x).abs() < 0.3 * glyph.width
                && (glyph.y - previous.y).abs() < 0.2 * glyph.size
            {
                continue;
            }
            let gap = (glyph.x - end) / larger(glyph.size, previous.size);
            let is_wide = gap > word_gap
                && (gap > 0.5
                    || !script::is_unspaced(glyph.ch)
                    || !script::is_unspaced(previous.ch));
            if is_wide
                || (space && gap.abs() > 0.03)
                || (gap > NUMBER_GAP && starts_number(glyphs, index))
            {
                spaces = 1;
                let numbers = glyph.ch.is_ascii_digit() && previous.ch.is_ascii_digit();
                let is_undrawn = !space && gap > UNDRAWN_CELL_GAP && (numbers || page_draws_spaces);
                parts_cells = (gap > CELL_GAP || is_undrawn)
                    && !script::is_bullet(previous.ch)
                    && !(glyph.ch == '.' && previous.ch == '.')
                    && (numbers
                        || (gap - *justified.get_or_insert_with(|| justified_gap(glyphs))).abs()
                            > 0.04);
                if monospaced {
                    spaces = (((glyph.x - end) / typical.width).round() as usize).clamp(1, 8);
                    parts_cells = false;
                }
            }
        }
        let next_level = Level::of(glyph, base);
        if next_level != level || spaces > 0 || glyph.style != style {
            let is_followed =
                spaces == 0 && next_level == Level::Base && glyph.ch.is_alphanumeric();
            if level == Level::Raised && levels::starts_denominator(&glyphs[index..], base) {
                levels::mark_numerator(&mut text, start);
            } else {
                level.apply(&mut text, start, is_followed);
            }
            if style != Style::default() && (glyph.style != style || parts_cells) {
                text.push(marks::PLAIN);
                style = Style::default();
            }
            if parts_cells {
                gaps.push((end, glyph.x));
            }
            text.extend(std::iter::repeat_n(
                if parts_cells { '\t' } else { ' ' },
                spaces,
            ));
            if glyph.style != style {
                text.push(glyph.style.mark());
            }
            (level, start, style) = (next_level, text.len(), glyph.style);
        }
        if level == Level::Base && glyph.ch.is_alphanumeric() {
            base = glyph;
        }
        push(&mut text, glyph);
        (previous, end, space) = (Some(glyph), larger(glyph.end(), end), false);
    }
    level.apply(&mut text, start, false);
    text.extend((style != Style::default()).then_some(marks::PLAIN));
    locate(script::as_typed(text), gaps)
}

/// Whether the gap before a glyph parts two numbers: it stands between digits of one size, and
/// their neighbours are set tight, so it is no letter spacing.
fn starts_number(glyphs: &[Glyph], index: usize) -> bool {
    const TIGHT: f32 = 0.03;
    let (left, right) = (&glyphs[index - 1], &glyphs[index]);
    let neighbours = [index.checked_sub(2), Some(index)].into_iter().flatten();
    let mut pairs = neighbours
        .filter_map(|at| glyphs.get(at..at + 2))
        .filter(|pair| pair.iter().all(|glyph| !glyph.ch.is_whitespace()))
        .peekable();
    left.ch.is_ascii_digit()
        && right.ch.is_ascii_digit()
        && (left.size - right.size).abs() < 0.1
        && pairs.peek().is_some()
        && pairs.all(|pair| (pair[1].x - pair[0].end()).abs() < TIGHT * right.size)
}

fn push(text: &mut String, glyph: &Glyph) {
    match glyph.ch {
        ' '..='~' => text.push(glyph.ch),
        // A soft hyphen that takes up room is printed.
        '\u{ad}' if glyph.width > 0.0 => text.push('-'),
        // Symbol fonts put their bullets here.
        '\u{f020}'..='\u{f0ff}' if text.is_empty() => text.push('•'),
        // Left out, it could be a digit or a sign that changes a value.
        _ if glyph.is_unmapped() => {
            if glyph.width > 0.0 && !text.ends_with(char::REPLACEMENT_CHARACTER) {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
        ch => text.extend((!ch.is_control()).then_some(ch)),
    }
}

/// Finds the gaps again, which stood in the text as tabs while it was normalised.
fn locate(text: String, gaps: Vec<(f32, f32)>) -> (String, Vec<Gap>) {
    if gaps.is_empty() {
        return (text, Vec::new());
    }
    let is_reordered = text.contains(script::is_rtl);
    let places = text.match_indices('\t').filter(|_| !is_reordered);
    let gaps = places
        .zip(gaps)
        .map(|((at, _), (x0, x1))| Gap { at, x0, x1 });
    (text.replace('\t', " "), gaps.collect())
}

/// The gap that most words of a justified line have between them, in ems, or 0.
fn justified_gap(glyphs: &[Glyph]) -> f32 {
    let inked = || glyphs.iter().filter(|glyph| glyph.ch != ' ');
    let gaps = inked()
        .zip(inked().skip(1))
        .map(|(a, b)| (b.x - a.end()) / larger(a.size, b.size));
    let mut gaps: Vec<f32> = gaps
        .filter(|&gap| gap > UNDRAWN_CELL_GAP)
        .take(15)
        .collect();
    gaps.sort_by(f32::total_cmp);
    let is_even = |three: &&[f32]| three[2] - three[0] < 0.02;
    gaps.windows(3).find(is_even).map_or(0.0, |three| three[1])
}

/// The gap that a spaced-out heading has between all of its letters, in ems.
fn letter_spacing(glyphs: &[Glyph]) -> f32 {
    let letters = glyphs
        .windows(2)
        .filter(|pair| pair.iter().all(|g| g.ch.is_alphabetic()));
    let gaps = letters.map(|pair| (pair[1].x - pair[0].end()) / pair[1].size);
    let mut sample: Vec<f32> = gaps.take(15).collect();
    if sample.len() < 4 {
        return 0.0;
    }
    sample.sort_by(f32::total_cmp);
    match sample[sample.len() / 3] {
        gap @ 0.04..0.5 => gap,
        _ => 0.0,
    }
}
