//! Puts the values of a form's fields beside their labels.

use hayro_interpret::kurbo::Rect;

use super::span::Span;

/// Each value is compared with each span, up to this many pairs. The rest follow the page's text.
const MAX_PAIRS: usize = 4_000_000;
const USUAL_SIZE: f32 = 10.0;

pub(super) struct Value {
    pub area: Rect,
    pub text: String,
    pub is_tick: bool,
}

/// `spans` are in the order of drawing, and stay so.
pub(super) fn place(spans: &mut Vec<Span>, mut values: Vec<Value>) {
    values.sort_by(|a, b| a.area.x0.total_cmp(&b.area.x0));
    let mut pairs = 0;
    for value in &values {
        let (area, mut span) = (value.area, span(value));
        pairs += spans.len() + values.len();
        let (before, after, above) = match pairs {
            ..MAX_PAIRS => neighbours(spans, area),
            _ => (None, None, None),
        };
        // In a column of fields, the text above is a header.
        let is_under = |other: &Value| {
            (other.area.x0 - area.x0).abs() < 3.0 && (other.area.y0 - area.y1).abs() < 4.0
        };
        let above = above.filter(|_| !value.is_tick && !values.iter().any(is_under));
        let asks = |&label: &usize| spans[label].text.ends_with(':');
        let touches = |&label: &usize| span.x0 - spans[label].x1 < 2.0 * spans[label].size;
        let is_printed = |label: &usize| spans[*label].weight > 0.0;
        match (before, after, above) {
            (_, Some(label), _) if value.is_tick => {
                let label = &mut spans[label];
                label.prepend(&value.text, span.x0);
            }
            (_, _, Some(label))
                if !before
                    .filter(is_printed)
                    .is_some_and(|b| asks(&b) && touches(&b)) =>
            {
                spans[label].text.extend([" ", &value.text]);
            }
            (Some(label), ..) | (None, Some(label), _) => {
                let label = &spans[label];
                (span.y, span.size, span.order) = (label.y, label.size, label.order);
                spans.push(span);
            }
            _ => {
                let earlier = spans
                    .iter()
                    .take(if pairs < MAX_PAIRS { usize::MAX } else { 0 });
                let earlier = earlier.filter(|other| other.y < span.y && other.x0 < span.x1);
                let nearest = earlier.max_by(|a, b| a.y.total_cmp(&b.y));
                span.order = nearest.map_or(usize::MAX, |nearest| nearest.order);
                spans.push(span);
            }
        }
    }
    spans.sort_by_key(|span| span.order);
}

fn span(value: &Value) -> Span {
    let (x0, height) = (value.area.x0 as f32, value.area.height() as f32);
    let size = USUAL_SIZE.min(height).max(1.0);
    let width = 0.5 * size * value.text.chars().count() as f32;
    Span {
        text: value.text.clone(),
        x0,
        x1: (x0 + width).min(value.area.x1 as f32),
        y: value.area.y0 as f32 + height.min(2.0 * size) / 2.0 + 0.3 * size,
        size,
        ..Span::default()
    }
}

/// The nearest spans to the left of an area, close to its right, and close above it.
fn neighbours(spans: &[Span], area: Rect) -> (Option<usize>, Option<usize>, Option<usize>) {
    let [x0, top, x1, bottom] = [area.x0, area.y0, area.x1, area.y1].map(|edge| edge as f32);
    let nearest = |distance: &dyn Fn(&Span) -> Option<f32>| {
        let distances = spans.iter().map(distance).enumerate();
        let distances = distances.filter_map(|(index, distance)| Some((index, distance?)));
        Some(distances.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
    };
    let is_level = |span: &Span| (top..bottom).contains(&(span.y - 0.3 * span.size));
    let before = nearest(&|span| {
        (is_level(span) && span.x0 < x0 && span.x1 < x0 + 2.0 * span.size)
            .then_some(x0 - span.x1 + span.y - top)
    });
    let after = nearest(&|span| {
        let gap = span.x0 - x1;
        (is_level(span) && (-0.5..2.0).contains(&(gap / span.size))).then_some(gap)
    });
    let above = nearest(&|span| {
        let gap = top - span.y;
        let is_flush = (span.x0 - x0).abs() < 2.0 * span.size;
        (is_flush && (-1.0..1.0).contains(&(gap / span.size))).then_some(gap.abs())
    });
    (before, after, above)
}
