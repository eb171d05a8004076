//! Removes the numbers that count a draft's or a pleading's lines. They would land in its sentences.

use super::script;
use super::span::Span;

const MIN_NUMBERS: usize = 4;
/// Pleading paper and rulers count this many lines or more, whether or not they hold text.
const FULL_PAGE: usize = 20;
/// Only so many spans are searched on each line.
const MAX_NEIGHBOURS: usize = 16;

struct Number {
    value: u32,
    span: usize,
    x1: f32,
    y: f32,
}

/// Says whether there were any.
pub(super) fn remove(spans: &mut Vec<Span>) -> bool {
    let number = |(index, span): (usize, &Span)| {
        let (digits, _, x1) = span.parts().next()?;
        let is_count = digits.len() <= 5 && digits.starts_with(|ch: char| ch.is_ascii_digit());
        Some(Number {
            value: is_count.then(|| digits.parse().ok())??,
            span: index,
            x1,
            y: span.y,
        })
    };
    let mut numbers: Vec<Number> = spans.iter().enumerate().filter_map(number).collect();
    if numbers.len() < MIN_NUMBERS {
        return false;
    }
    let mut by_height: Vec<&Span> = spans.iter().collect();
    by_height.sort_by(|a, b| a.y.total_cmp(&b.y));
    numbers.sort_by(|a, b| a.x1.total_cmp(&b.x1));
    let mut found = Vec::new();
    for column in numbers.chunk_by_mut(|a, b| b.x1 - a.x1 < 0.8 * spans[a.span].size) {
        column.sort_by(|a, b| a.y.total_cmp(&b.y));
        for step in [1, 5, 10] {
            let counts = |a: &Number, b: &Number| b.value == a.value + step;
            for run in column
                .chunk_by(counts)
                .filter(|run| run.len() >= MIN_NUMBERS)
            {
                if counts_lines(run, step, spans, &by_height) {
                    found.extend(run.iter().map(|number| number.span));
                }
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found.iter().for_each(|&at| spans[at].drop_first_part());
    spans.retain(|span| !span.text.is_empty());
    !found.is_empty()
}

/// The numbers of a list or a table also count up, but each begins something new.
fn counts_lines(run: &[Number], step: u32, spans: &[Span], by_height: &[&Span]) -> bool {
    let (mut inside, mut blank, mut long, mut running) = (0, 0, 0, 0);
    for number in run {
        let own = &spans[number.span];
        let first = by_height.partition_point(|span| span.y < own.y - 0.6 * own.size);
        let level = by_height[first..].iter().take(MAX_NEIGHBOURS);
        let level = level.take_while(|span| span.y < own.y + 0.6 * own.size);
        let (mut left, mut right) = (None, None);
        for part in level.flat_map(|span| span.parts()) {
            if part.2 <= own.x0 && left.is_none_or(|(_, x0, _)| part.1 < x0) {
                left = Some((part.0, part.1, own.x0));
            } else if part.1 >= number.x1 && right.is_none_or(|(_, x0, _)| part.1 < x0) {
                right = Some(part);
            }
        }
        inside += usize::from(left.is_some() && right.is_some());
        match right.or(left) {
            Some((text, x0, x1)) if x1 - x0 > 12.0 * own.size && text.len() > 24 => {
                long += 1;
                let runs_on = |ch: char| ch.is_lowercase() || script::is_unspaced(ch);
                running += usize::from(text.starts_with(runs_on));
            }
            Some(_) => {}
            None => blank += 1,
        }
    }
    let pitch = (run[run.len() - 1].y - run[0].y) / (run.len() - 1) as f32;
    let is_even = run
        .windows(2)
        .all(|pair| (pair[1].y - pair[0].y - pitch).abs() < 1.0);
    let is_prose = match step {
        1 => running >= 2 && running * 3 >= run.len() - blank && !has_header(run, spans, by_height),
        _ => long * 2 >= run.len() && pitch > 0.9 * step as f32 * spans[run[0].span].size,
    };
    let is_ruler = is_even && run.len() >= FULL_PAGE && blank >= 3 && long >= 3;
    inside * 5 <= run.len() && (is_prose || is_ruler)
}

/// Whether a short word stands over the first number, as in a table.
fn has_header(run: &[Number], spans: &[Span], by_height: &[&Span]) -> bool {
    let first = &spans[run[0].span];
    let above = &by_height[..by_height.partition_point(|span| span.y < first.y - first.size)];
    let above = above.iter().rev().take(MAX_NEIGHBOURS);
    let near = above.take_while(|span| span.y > first.y - 3.0 * first.size);
    near.flat_map(|span| span.parts()).any(|(text, x0, x1)| {
        x0 < run[0].x1
            && x1 > first.x0
            && x1 - x0 < 5.0 * first.size
            && text.parse::<u32>().is_err()
    })
}
