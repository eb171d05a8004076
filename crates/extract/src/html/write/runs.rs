//! Writes styled runs of text as Markdown.

use std::ops::Range;

use crate::markdown::{Escaper, code_span};

/// Where two styles cover the same text, the earlier one here goes outside.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Style {
    Struck,
    Strong,
    Emphasis,
    Link(String),
    Code,
    /// Markdown that is written in place of the text.
    Ready(String),
}

pub(super) struct Run {
    pub style: Style,
    pub range: Range<usize>,
}

/// `runs` are in order of their starts, outer before inner.
pub(super) fn render(text: &str, runs: &[Run], can_start_blocks: bool) -> String {
    let mut escaper = Escaper::new(
        text,
        runs.iter().any(|run| !matches!(run.style, Style::Link(_))),
    );
    escaper.can_start_blocks = can_start_blocks;
    let mut out = String::with_capacity(text.len() + 16);
    let mut open: Vec<&Run> = Vec::new();
    let mut written = 0;
    // The struck run holds no other. Only then can its marks stand inside a word.
    let mut is_plain = true;
    let mut runs = runs.iter().peekable();
    loop {
        let next_start = runs.peek().map_or(text.len(), |run| run.range.start);
        let closing = open
            .last()
            .copied()
            .filter(|run| run.range.end <= next_start);
        let until = closing.map_or(next_start, |run| run.range.end).max(written);
        let in_link = open.iter().any(|run| matches!(run.style, Style::Link(_)));
        escaper.write(&mut out, written..until, in_link);
        written = until;
        if let Some(run) = closing {
            open.pop();
            match &run.style {
                Style::Link(target) => out.extend(["](", target, ")"]),
                style => out.push_str(delimiter(style)),
            }
            if run.style == Style::Struck
                && text[until..].starts_with(char::is_alphanumeric)
                && !(is_plain && splits_word(text, until))
            {
                out.push(' ');
            }
            continue;
        }
        let Some(run) = runs.next() else { return out };
        // Nothing is styled inside code.
        if run.range.start < written {
            continue;
        }
        let inside = &text[run.range.clone()];
        let starts_bracket = match &run.style {
            Style::Link(_) => true,
            Style::Ready(markdown) => markdown.starts_with('['),
            _ => false,
        };
        if starts_bracket && out.ends_with('!') {
            out.insert(out.len() - 1, '\\');
        }
        if run.style == Style::Struck {
            is_plain = runs
                .peek()
                .is_none_or(|next| next.range.start >= run.range.end);
            if out.ends_with(char::is_alphanumeric) && !(is_plain && splits_word(text, written)) {
                out.push(' ');
            }
        }
        match &run.style {
            Style::Code if out.ends_with('`') => out.extend([" ", &code_span(inside)]),
            Style::Code => out.push_str(&code_span(inside)),
            Style::Ready(markdown) => out.push_str(markdown),
            Style::Link(target) if target == inside && target.starts_with("http") => {
                out.extend(["<", target, ">"]);
            }
            style => {
                out.push_str(delimiter(style));
                open.push(run);
                continue;
            }
        }
        written = run.range.end;
    }
}

fn splits_word(text: &str, at: usize) -> bool {
    text[..at].ends_with(char::is_alphabetic) && text[at..].starts_with(char::is_alphabetic)
}

fn delimiter(style: &Style) -> &'static str {
    match style {
        Style::Struck => "~~",
        Style::Strong => "**",
        Style::Emphasis => "*",
        _ => "[",
    }
}
