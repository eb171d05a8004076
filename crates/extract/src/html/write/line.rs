//! One paragraph's text and styles. Markup is added last, when its neighbours are known.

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

struct Run {
    style: Style,
    range: Range<usize>,
}

#[derive(Default)]
pub(super) struct Line {
    text: String,
    runs: Vec<Run>,
    /// The open styles, each with its start once it has text.
    open: Vec<(Style, Option<usize>)>,
    /// White space that is written only if text follows.
    gap: &'static str,
}

impl Line {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn plain(&self) -> &str {
        &self.text
    }

    pub fn space(&mut self) {
        if self.gap.is_empty() {
            self.gap = " ";
        }
    }

    pub fn line_break(&mut self) {
        self.gap = if self.gap.starts_with('\n') {
            "\n\n"
        } else {
            "\n"
        };
    }

    /// Adds text, with its white space collapsed.
    pub fn text(&mut self, text: &str) {
        let is_plain = |pair: &[u8]| !matches!(pair, [..b' ' | 0xC2 | 0xE2, _] | [b' ', b' ']);
        let inner = text.trim();
        if text.starts_with(char::is_whitespace) {
            self.space();
        }
        if inner.as_bytes().windows(2).all(is_plain) {
            self.word(inner);
        } else {
            let is_space = |c: char| c.is_whitespace() && c != '\u{3000}';
            for (place, word) in inner.split(is_space).enumerate() {
                if place > 0 {
                    self.space();
                }
                self.word(word);
            }
        }
        if text.ends_with(char::is_whitespace) {
            self.space();
        }
    }

    fn word(&mut self, word: &str) {
        if word.is_empty() {
            return;
        }
        let gap = std::mem::take(&mut self.gap);
        // No style can span a blank line.
        if gap == "\n\n" {
            self.end_runs();
        }
        if !self.text.is_empty() {
            self.text.push_str(gap);
        }
        for (_, start) in &mut self.open {
            start.get_or_insert(self.text.len());
        }
        self.text.push_str(word);
    }

    /// Adds finished Markdown, which stands for `plain`.
    pub fn ready(&mut self, plain: &str, markdown: String) {
        self.open(Style::Ready(markdown));
        self.word(plain);
        self.close();
    }

    pub fn open(&mut self, style: Style) {
        self.open.push((style, None));
    }

    pub fn close(&mut self) {
        let Some((style, Some(start))) = self.open.pop() else {
            return;
        };
        // `<b>a</b><b>b</b>` is one run: its delimiters would otherwise collide.
        let can_merge =
            !matches!(style, Style::Ready(_)) && self.open.iter().all(|(_, at)| *at != Some(start));
        match self.runs.last_mut() {
            Some(last) if can_merge && last.range.end == start && last.style == style => {
                last.range.end = self.text.len();
            }
            _ => self.runs.push(Run {
                style,
                range: start..self.text.len(),
            }),
        }
    }

    fn end_runs(&mut self) {
        for (style, start) in self.open.iter_mut().rev() {
            if let Some(start) = start.take() {
                self.runs.push(Run {
                    style: style.clone(),
                    range: start..self.text.len(),
                });
                // A link around several paragraphs is written once, on the first with words.
                let is_image = |run: &Run| {
                    matches!(run.style, Style::Ready(_)) && run.range == (start..self.text.len())
                };
                if let Style::Link(target) = style
                    && !self.runs.iter().rev().take(4).any(is_image)
                {
                    target.clear();
                }
            }
        }
    }

    /// The paragraph as Markdown. Open styles carry over to the next one.
    pub fn take(&mut self) -> String {
        self.finish(true)
    }

    /// The same for a heading or a table's cell, where no line can start a block.
    pub fn take_inline(&mut self) -> String {
        self.finish(false)
    }

    fn finish(&mut self, can_start_blocks: bool) -> String {
        self.end_runs();
        let mut runs = std::mem::take(&mut self.runs);
        runs.retain(|run| self.can_write(run));
        runs.sort_by(|a, b| {
            (a.range.start, b.range.end, &a.style).cmp(&(b.range.start, a.range.end, &b.style))
        });
        let markdown = render(&self.text, &runs, can_start_blocks);
        self.text.clear();
        self.gap = "";
        markdown
    }

    /// Markdown reads a delimiter between punctuation and a letter as plain text.
    fn can_write(&self, run: &Run) -> bool {
        let (before, after) = (&self.text[..run.range.start], &self.text[run.range.end..]);
        let inside = &self.text[run.range.clone()];
        let is_word = char::is_alphanumeric;
        match &run.style {
            Style::Link(target) => !target.is_empty(),
            Style::Code | Style::Ready(_) => true,
            Style::Struck => !before.ends_with(is_word) && !after.starts_with(is_word),
            _ => {
                inside.contains(is_word)
                    && !before.ends_with(is_word)
                    && !after.starts_with(is_word)
            }
        }
    }
}

/// `runs` are in order of their starts, outer before inner.
fn render(text: &str, runs: &[Run], can_start_blocks: bool) -> String {
    let mut escaper = Escaper::new(
        text,
        runs.iter().any(|run| !matches!(run.style, Style::Link(_))),
    );
    escaper.can_start_blocks = can_start_blocks;
    let mut out = String::with_capacity(text.len() + 16);
    let mut open: Vec<&Run> = Vec::new();
    let mut written = 0;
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

fn delimiter(style: &Style) -> &'static str {
    match style {
        Style::Struck => "~~",
        Style::Strong => "**",
        Style::Emphasis => "*",
        _ => "[",
    }
}
