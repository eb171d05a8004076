//! One paragraph's text and styles. Markup is added last, when its neighbours are known.

use super::runs::{Run, Style, render};

#[derive(Default)]
pub(super) struct Line {
    text: String,
    runs: Vec<Run>,
    /// The open styles, each with its start once it has text.
    open: Vec<(Style, Option<usize>)>,
    /// White space that is written only if text follows.
    gap: &'static str,
    /// Marks that are written only if text follows, and directly before it.
    marks: String,
    /// How often the open link has been written.
    link_repeats: usize,
}

impl Line {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn plain(&self) -> &str {
        &self.text
    }

    /// The character that more text would follow.
    pub fn last(&self) -> Option<char> {
        self.gap.chars().next().or(self.text.chars().next_back())
    }

    pub fn open_mark(&mut self, mark: &str) {
        self.marks.push_str(mark);
    }

    pub fn has_open_mark(&self) -> bool {
        !self.marks.is_empty()
    }

    /// Follows the marked text directly, before any space that it ends in.
    pub fn close_mark(&mut self, mark: &str) {
        if std::mem::take(&mut self.marks).is_empty() && !self.text.is_empty() {
            self.text.push_str(mark);
        }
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
        if self.has_open_mark() {
            self.text.push_str(&std::mem::take(&mut self.marks));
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
        if let Style::Link(_) = style {
            self.link_repeats = 0;
        }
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
                    && !target.is_empty()
                {
                    self.link_repeats += 1;
                    if self.link_repeats > 2 || !self.runs.iter().rev().take(4).any(is_image) {
                        target.clear();
                    }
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
            Style::Struck | Style::Code | Style::Ready(_) => true,
            _ => {
                inside.contains(is_word)
                    && !before.ends_with(is_word)
                    && !after.starts_with(is_word)
            }
        }
    }
}
