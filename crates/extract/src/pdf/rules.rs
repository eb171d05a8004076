//! Joins the strokes of a page into lines.

use super::page::Rule;

/// Lines this close, in points, touch.
pub(super) const TOUCH: f32 = 2.5;
/// A page with more lines each way is a drawing.
const MAX_RULES: usize = 400;

/// Joins the strokes that make up one line, and sorts the lines. Strokes less than `spread` points
/// apart are level.
pub(super) fn join(mut strokes: Vec<Rule>, spread: f32) -> Vec<Rule> {
    strokes.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut rules: Vec<Rule> = Vec::new();
    for level in strokes.chunk_by_mut(|a, b| b.at - a.at < spread) {
        let (at, first) = (level[0].at, rules.len());
        level.sort_by(|a, b| a.from.total_cmp(&b.from));
        for stroke in level {
            match rules[first..].last_mut() {
                Some(rule) if stroke.from < rule.to + spread => rule.to = rule.to.max(stroke.to),
                _ => rules.push(Rule { at, ..*stroke }),
            }
        }
    }
    rules
}

/// The lines that tables and fractions may be drawn with.
pub(super) fn ruling(strokes: Vec<Rule>) -> Vec<Rule> {
    Some(join(strokes, TOUCH))
        .filter(|rules| rules.len() <= MAX_RULES)
        .unwrap_or_default()
}
