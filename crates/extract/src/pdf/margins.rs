//! Removes running heads and page numbers, which would otherwise interrupt the text on each page.

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::{Block, Body};
use super::marks;

/// A page with fewer lines has no body to tell its margins from.
const MIN_LINES: usize = 6;
const MIN_REPEATS: usize = 3;
/// Repeated words that are more than one in this many of a page's are part of its content, as on a
/// form, a ticket or a page of large print.
const MAX_SHARE: usize = 10;

/// A short block at the top or the bottom of a page.
struct Candidate {
    block: usize,
    /// Its text without the page number.
    wording: String,
    pattern: Pattern,
}

/// What a running head has in common with its repeats, besides its height on the page.
#[derive(PartialEq, Eq, Hash)]
enum Pattern {
    /// How far its number is from the page's place in the file.
    Numbered {
        height: i32,
        shift: i64,
    },
    Worded {
        height: i32,
        text: String,
    },
}

/// Keeps the first of each wording, so that none is lost.
pub(super) fn strip(pages: &mut [Vec<Block>], body_size: f32) {
    let numbered = pages.iter().enumerate();
    let candidates: Vec<_> = numbered
        .map(|(number, page)| candidates(page, number, body_size))
        .collect();
    let mut counts: FxHashMap<&Pattern, usize> = FxHashMap::default();
    for candidate in candidates.iter().flatten() {
        *counts.entry(&candidate.pattern).or_default() += 1;
    }
    let needed = MIN_REPEATS.min(pages.len()).max(2);
    let mut seen = FxHashSet::default();
    for (page, candidates) in pages.iter_mut().zip(&candidates) {
        let heads = candidates.iter().rev();
        let heads = heads.filter(|head| counts[&head.pattern] >= needed);
        let spans = page
            .iter()
            .flat_map(Block::all_lines)
            .flat_map(|line| &line.spans);
        let length: usize = spans.map(|span| span.text.len()).sum();
        let repeated: usize = heads.clone().map(|head| head.wording.len()).sum();
        let is_marginal = repeated * MAX_SHARE <= length;
        for head in heads {
            if head.wording.is_empty() || (!seen.insert(&head.wording) && is_marginal) {
                page.remove(head.block);
            } else if let Body::Lines(lines) = &mut page[head.block].body {
                // Bold or not, it is no heading.
                lines
                    .iter_mut()
                    .flat_map(|line| &mut line.spans)
                    .for_each(|span| span.weight = 0.0);
            }
        }
    }
}

fn candidates(page: &[Block], number: usize, body_size: f32) -> Vec<Candidate> {
    let lines = |block: &Block| match &block.body {
        Body::Lines(lines) => lines.len(),
        Body::Table(table) => table.len(),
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
        .map(|(index, block)| candidate(index, block, number))
        .collect()
}

fn candidate(index: usize, block: &Block, page: usize) -> Candidate {
    let (mut wording, mut printed) = (String::new(), None);
    for span in block.lines().iter().flat_map(|line| &line.spans) {
        let text = marks::plain(&span.text);
        match page_number(&text) {
            Some((rest, number)) if printed.is_none() => {
                wording.push_str(rest);
                printed = Some(number);
            }
            _ => wording.push_str(&text),
        }
    }
    // A bare number may follow the text, wherever that ends.
    let height = if wording.is_empty() {
        0
    } else {
        (block.bounds.bottom / 4.0).round() as i32
    };
    let pattern = match printed {
        Some(number) => Pattern::Numbered {
            height,
            shift: i64::from(number) - page as i64,
        },
        None => Pattern::Worded {
            height,
            text: wording.clone(),
        },
    };
    Candidate {
        block: index,
        wording,
        pattern,
    }
}

/// Splits `7`, `- 7 -`, `7 / 12` or `Annual report, page 7 of 12` into other words and the number.
fn page_number(text: &str) -> Option<(&str, u32)> {
    let (rest, counter) = match text.to_ascii_lowercase().rfind("page") {
        Some(at) => (&text[..at], &text[at + "page".len()..]),
        None => ("", text),
    };
    let counter = counter
        .trim_matches([' ', '-', '–', '—', ':', '|'])
        .replacen(" of ", "/", 1);
    let (number, total) = counter.split_once('/').unwrap_or((&counter, "0"));
    total.trim().parse::<u32>().ok()?;
    Some((rest, number.trim().parse().ok()?))
}
