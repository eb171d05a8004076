//! Removes running heads and page numbers, which would otherwise interrupt the text on each page.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Block, Body, Line};

/// A page with fewer lines has no body to tell its margins from.
const MIN_LINES: usize = 6;
const MIN_REPEATS: usize = 3;
/// How far a printed page number may be from the page's place in the file.
const MAX_NUMBER_SHIFT: i64 = 40;

/// Keeps the first of each running head, so no wording is lost.
pub(super) fn strip(pages: &mut [Vec<Block>], body_size: f32) {
    let candidates: Vec<Vec<(usize, String)>> = pages
        .iter()
        .enumerate()
        .map(|(number, page)| candidates(page, number, body_size))
        .collect();
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for (_, key) in candidates.iter().flatten() {
        *counts.entry(key).or_default() += 1;
    }
    let needed = MIN_REPEATS.min(pages.len()).max(2);
    let mut seen = FxHashSet::default();
    for (page, candidates) in pages.iter_mut().zip(&candidates) {
        for (index, key) in candidates.iter().rev() {
            let worded = key.contains(char::is_alphabetic);
            if counts[key.as_str()] >= needed && !(worded && seen.insert(key)) {
                page.remove(*index);
            }
        }
    }
}

/// The short blocks at the top and the bottom, each with a key that its repeats share.
fn candidates(page: &[Block], number: usize, body_size: f32) -> Vec<(usize, String)> {
    let lines = |block: &Block| match &block.body {
        Body::Lines(lines) => lines.len(),
        Body::Table(rows) => rows.len(),
    };
    if page.iter().map(lines).sum::<usize>() < MIN_LINES {
        return Vec::new();
    }
    let top = page
        .iter()
        .map(|block| block.bounds.top)
        .fold(f32::MAX, f32::min);
    let bottom = page
        .iter()
        .map(|block| block.bounds.bottom)
        .fold(f32::MIN, f32::max);
    let in_margin = |block: &Block| {
        (1..=2).contains(&block.lines().len())
            && block
                .lines()
                .iter()
                .all(|line| line.size < 1.25 * body_size)
            && (block.bounds.top < top + body_size || block.bounds.bottom > bottom - body_size)
    };
    let blocks = page
        .iter()
        .enumerate()
        .filter(|(_, block)| in_margin(block));
    blocks
        .map(|(index, block)| (index, key(block.lines(), number)))
        .collect()
}

/// The height and the text, with a page number replaced by its distance from `number`.
fn key(lines: &[Line], number: usize) -> String {
    let text: String = lines.iter().map(Line::text).collect();
    let mut key = format!("{:.0} ", lines[0].y / 4.0);
    // In "3 of 12" or "3/12" only the first number counts pages.
    let mut numbered = false;
    let mut rest = text.as_str();
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let digits = rest[start..].bytes().take_while(u8::is_ascii_digit).count();
        let (before, (digits, after)) = (&rest[..start], rest[start..].split_at(digits));
        let at_edge = (before.is_empty()
            && after.len() + digits.len() == text.len()
            && !after.starts_with('.'))
            || after.trim_matches([' ', '-', '–']).is_empty()
            || before.to_lowercase().ends_with("page ")
            || after.trim_start().starts_with('/');
        key.push_str(before);
        match digits.parse::<i64>().map(|printed| printed - number as i64) {
            Ok(shift) if !numbered && at_edge && shift.abs() <= MAX_NUMBER_SHIFT => {
                key.push_str(&format!("#{shift}"));
                numbered = true;
            }
            _ => key.push_str(digits),
        }
        rest = after;
    }
    key + rest
}
