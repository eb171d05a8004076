//! Arranges what was drawn on a page as blocks in reading order.

use std::cmp::Reverse;

use hayro_interpret::kurbo::{Affine, Rect};
use rustc_hash::FxHashMap;

use super::annotations::Annotation;
use super::blocks::{Block, lines, stack};
use super::page::{Page, Rule, SLANTED};
use super::reading::Arranged;
use super::span::Span;
use super::spans;
use super::tables::{self, Ruling};
use super::typefaces::Typeface;
use super::{columns, fields, forms, line_numbers, overlay, rules, script};

/// The strokes of one strike are level to within this many points.
const STRIKE_SPREAD: f32 = 0.3;

#[derive(Default)]
pub(super) struct Drawing {
    pub page: Page,
    pub fonts: Vec<Typeface>,
    pub annotations: Vec<Annotation>,
    /// By their targets.
    pub link_numbers: FxHashMap<String, u16>,
}

/// The page's main direction of writing comes first, then any turned labels and stamps.
pub(super) fn arrange(drawing: Drawing) -> Arranged {
    let Drawing {
        mut page,
        fonts,
        mut annotations,
        link_numbers,
    } = drawing;
    turn_upright(&mut page, &mut annotations);
    let (wide, tall): (Vec<&Rect>, Vec<_>) = page
        .strokes
        .iter()
        .partition(|line| line.width() > line.height());
    let across = |area: &Rect, at: f64| rule(at, area.x0, area.x1);
    let horizontals: Vec<Rule> = wide
        .iter()
        .map(|line| across(line, line.center().y))
        .collect();
    let verticals = tall
        .iter()
        .map(|line| rule(line.center().x, line.y0, line.y1));
    let shades = page.shades.iter();
    let shades = shades.flat_map(|area| [across(area, area.y0), across(area, area.y1)]);
    let ruling = Ruling {
        horizontals: rules::ruling(horizontals.clone()),
        verticals: rules::ruling(verticals.collect()),
        shades: rules::ruling(shades.collect()),
    };
    let strikes = rules::join(horizontals, STRIKE_SPREAD);
    let (values, remarks) = overlay::apply(&mut page, &strikes, annotations, &link_numbers);

    if page.glyphs.iter().any(|glyph| glyph.turn != 0) {
        page.glyphs.sort_by_key(|glyph| glyph.turn);
    }
    let (upright, turned) = page
        .glyphs
        .split_at(page.glyphs.partition_point(|g| g.turn == 0));
    let mut spans = spans::build(upright, &ruling.verticals, &fonts);
    let had_line_numbers = line_numbers::remove(&mut spans);
    fields::place(&mut spans, values);
    let mut arranged = blocks(spans, &ruling, &page);
    for glyphs in turned.chunk_by(|a, b| a.turn == b.turn) {
        let spans = spans::build(glyphs, &[], &fonts);
        arranged.extend(blocks(spans, &Ruling::default(), &page));
    }
    Arranged {
        blocks: arranged,
        remarks,
        had_line_numbers,
    }
}

fn rule(at: f64, from: f64, to: f64) -> Rule {
    let [at, from, to] = [at, from, to].map(|value| value as f32);
    Rule { at, from, to }
}

/// Turns the page as a reader would, so that most of its text is upright.
fn turn_upright(page: &mut Page, annotations: &mut [Annotation]) {
    let mut counts = [0usize; SLANTED as usize + 1];
    let turns = page.glyphs.iter().map(|glyph| usize::from(glyph.turn));
    turns.for_each(|turn| counts[turn] += 1);
    let most = (0..SLANTED).min_by_key(|&turn| Reverse(counts[usize::from(turn)]));
    let Some(main @ 1..) = most else {
        return;
    };
    // A glyph's place is measured along its own direction already.
    for glyph in page.glyphs.iter_mut().filter(|glyph| glyph.turn != SLANTED) {
        glyph.turn = (glyph.turn + 4 - main) % 4;
    }
    let rotation = Affine::rotate(-f64::from(main) * std::f64::consts::FRAC_PI_2);
    let areas = annotations.iter_mut().flat_map(|found| &mut found.areas);
    for area in areas.chain(&mut page.strokes).chain(&mut page.shades) {
        *area = rotation.transform_rect_bbox(*area);
    }
}

fn blocks(mut spans: Vec<Span>, ruling: &Ruling, page: &Page) -> Vec<Block> {
    let rtl = spans.iter().filter(|span| script::mostly_rtl(&span.text));
    let rtl = rtl.count() * 2 > spans.len();
    let mut blocks = tables::take(&mut spans, ruling, &page.cells, rtl);
    columns::untangle(&mut spans, rtl);
    blocks.extend(stack(forms::pair_values(stack(lines(spans)))));
    columns::reading_order(blocks, rtl)
}
