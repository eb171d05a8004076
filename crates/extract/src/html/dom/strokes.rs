//! Tells a tick or a cross by the straight strokes of an SVG that has no name.

use super::{Dom, NodeId};

type Point = [f32; 2];

const MAX_NODES: usize = 8;
/// The paths of such simple signs are short.
const MAX_PATH_BYTES: usize = 64;

/// Whether it draws a tick, and whether it draws a cross.
pub(super) fn shapes(dom: &Dom, svg: NodeId) -> (bool, bool) {
    if dom.end(svg) - svg > MAX_NODES {
        return (false, false);
    }
    let mut strokes = Vec::new();
    for shape in dom.descendants(svg) {
        let attr = |name| dom.attr_named(shape, name);
        let ends = || Some([attr("x1")?, attr("y1")?, attr("x2")?, attr("y2")?].join(" "));
        match attr("d").or(attr("points")) {
            // A long path is the ring or the box around the sign.
            Some(path) if path.len() > MAX_PATH_BYTES => {}
            Some(path) => trace(path, &mut strokes),
            None => trace(&ends().unwrap_or_default(), &mut strokes),
        }
    }
    match &strokes[..] {
        [one] => (is_tick(one), false),
        [one, other] => (false, is_cross(one, other)),
        _ => (false, false),
    }
}

/// Adds the strokes of a path, up to its first command that draws no slanted line.
fn trace(path: &str, strokes: &mut Vec<Vec<Point>>) {
    let (mut command, mut pen, mut x) = ('M', [0.0; 2], None);
    let spaced = path.replace('-', " -").replace(',', " ");
    for piece in spaced.split_inclusive(|c: char| c.is_ascii_alphabetic()) {
        let numbers = piece.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        for number in numbers
            .split_whitespace()
            .filter_map(|number| number.parse::<f32>().ok())
        {
            let Some(across) = x.take() else {
                x = Some(number);
                continue;
            };
            let from = if command.is_lowercase() {
                pen
            } else {
                [0.0; 2]
            };
            pen = [from[0] + across, from[1] + number];
            match (command, strokes.last_mut()) {
                ('L' | 'l', Some(stroke)) => stroke.push(pen),
                _ => strokes.push(vec![pen]),
            }
            command = if command.is_lowercase() { 'l' } else { 'L' };
        }
        match piece[numbers.len()..].chars().next() {
            Some(next @ ('M' | 'm' | 'L' | 'l')) => command = next,
            _ => break,
        }
    }
    strokes.retain(|stroke| stroke.len() > 1);
}

/// Down to the right, and then further up. A chevron's arms are equal.
fn is_tick(stroke: &[Point]) -> bool {
    let &[first, low, last] = stroke else {
        return false;
    };
    let [left, right] = if first[0] < last[0] {
        [first, last]
    } else {
        [last, first]
    };
    let (short, long) = (low[1] - left[1], low[1] - right[1]);
    left[0] < low[0] && low[0] < right[0] && short > 0.0 && long > 1.4 * short
}

/// Two diagonals with one middle.
fn is_cross(one: &[Point], other: &[Point]) -> bool {
    let (&[a, b], &[c, d]) = (one, other) else {
        return false;
    };
    let slope = |from: Point, to: Point| (to[1] - from[1]) / (to[0] - from[0]);
    let is_centred =
        |axis: usize| (a[axis] + b[axis] - c[axis] - d[axis]).abs() < 0.2 * (a[0] - b[0]).abs();
    (slope(a, b).abs() - 1.0).abs() < 0.2
        && (slope(a, b) + slope(c, d)).abs() < 0.2
        && is_centred(0)
        && is_centred(1)
}
