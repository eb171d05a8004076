//! Puts values back beside their labels. Forms and reports often draw all the labels first, or a
//! table one column at a time.

use super::blocks::{Block, Line};
use super::columns;
use super::script::is_figure;

/// Pairing compares every two lines.
const MAX_LINES: usize = 600;

/// The page's lines, with each stray value moved to the end of the line that it stands on.
pub(super) fn pair_values(blocks: Vec<Block>) -> Vec<Line> {
    let is_form = !columns::has_prose_side_by_side(&blocks);
    let mut lines: Vec<Entry> = Vec::new();
    for block in blocks {
        let (in_prose, alone) = (columns::is_column(&block), block.lines().len() == 1);
        let figures = block
            .lines()
            .iter()
            .filter(|line| line.spans.iter().all(|span| is_figure(&span.text)))
            .count();
        let in_figures = figures * 2 >= block.lines().len();
        lines.extend(block.into_lines().into_iter().map(|line| Entry {
            line,
            in_prose,
            in_figures,
            alone,
        }));
    }
    if is_form && lines.len() <= MAX_LINES {
        let mut leftmost_first: Vec<usize> = (0..lines.len()).collect();
        leftmost_first.sort_by(|&a, &b| lines[a].line.x0.total_cmp(&lines[b].line.x0));
        for value in leftmost_first {
            if let Some(label) = label_of(&lines[value], &lines) {
                let spans = std::mem::take(&mut lines[value].line.spans);
                lines[label].line.x1 = lines[value].line.x1;
                lines[label].line.spans.extend(spans);
            }
        }
    }
    lines
        .into_iter()
        .map(|entry| entry.line)
        .filter(|line| !line.spans.is_empty())
        .collect()
}

struct Entry {
    line: Line,
    in_prose: bool,
    in_figures: bool,
    /// No line is directly above or below it.
    alone: bool,
}

fn label_of(value: &Entry, lines: &[Entry]) -> Option<usize> {
    let line = &value.line;
    let (index, label) = lines
        .iter()
        .enumerate()
        .filter(|(_, label)| {
            (label.line.y - line.y).abs() < 0.45 * line.size
                && label.line.x0 < line.x0
                && label.line.x1 < line.x0 + 1.0
                && !label.line.spans.is_empty()
        })
        .max_by(|(_, a), (_, b)| a.line.x1.total_cmp(&b.line.x1))?;
    let asks = label.line.spans.last()?.text.ends_with(':') && !line.spans[0].text.ends_with(':');
    let paired = asks
        || value.in_figures
        || (!label.in_prose && (value.alone || label.alone) && !value.in_prose);
    paired.then_some(index)
}
