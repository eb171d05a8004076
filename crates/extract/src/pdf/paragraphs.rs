//! Reads blocks of lines as headings, paragraphs, lists, code and tables.

use super::blocks::{Block, Body, Cell, Line, Table};
use super::median::median;
use super::script::{self, is_bullet};
use super::span::Span;
use super::wrap::{self, Vocabulary, without_leaders};
use super::{code, marks};

const MAX_HEADING_CHARS: usize = 160;

pub(super) enum Part {
    /// `rank` grows with prominence.
    Heading {
        rank: u32,
        text: String,
    },
    Paragraph {
        text: String,
        size: f32,
    },
    Item {
        text: String,
        indent: f32,
    },
    Code(String),
    Table(Vec<Vec<String>>),
}

/// How the document sets its ordinary text.
pub(super) struct Style {
    pub size: f32,
    weight: f32,
    /// From one baseline to the next, in ems.
    leading: f32,
    /// In a typewritten document, a fixed pitch is no sign of code.
    typewritten: bool,
    vocabulary: Vocabulary,
}

impl Style {
    pub fn of(pages: &[Vec<Block>]) -> Self {
        let blocks = || pages.iter().flatten().map(Block::lines);
        let lines = || pages.iter().flatten().flat_map(Block::all_lines);
        let spans = || lines().flat_map(|line| &line.spans);
        let length = |monospaced| {
            spans()
                .filter(|s| s.monospaced == monospaced)
                .map(|s| s.text.len())
                .sum::<usize>()
        };
        let typewritten = length(true) > 9 * length(false);
        let by_length = |value: fn(&Span) -> f32| {
            median(
                spans()
                    .filter(|s| typewritten || !s.monospaced)
                    .map(|span| (value(span), span.text.len())),
            )
        };
        let steps = blocks().flat_map(|lines| lines.windows(2));
        Self {
            size: by_length(|span| span.size),
            weight: by_length(|span| span.usual_weight),
            leading: median(steps.map(|pair| {
                (
                    (pair[1].y - pair[0].y) / pair[1].size,
                    pair[0].spans[0].text.len(),
                )
            })),
            typewritten,
            vocabulary: Vocabulary::of(spans().map(|span| span.text.as_str())),
        }
    }

    pub fn parts(&self, page: &[Block]) -> Vec<Part> {
        let mut parts = Vec::new();
        for block in page {
            match &block.body {
                Body::Table(table) => self.read_table(table, &mut parts),
                Body::Lines(lines) => self.read_text(lines, &mut parts),
            }
        }
        parts
    }

    /// Moves the end of a word that is split between two pages back to its start.
    pub fn mend(&self, page: &mut [Part], next: &mut [Part]) {
        if let ([.., Part::Paragraph { text, .. }], [Part::Paragraph { text: rest, .. }, ..]) =
            (page, next)
            && wrap::ends_hyphenated(text)
            && let Some((word, _)) = rest.split_once(' ')
            && word.starts_with(char::is_lowercase)
            && !marks::has_marks(word)
        {
            self.vocabulary.join(text, word);
            rest.drain(..=word.len());
        }
    }

    fn read_table(&self, table: &Table, parts: &mut Vec<Part>) {
        let text = |cell: &Cell| {
            let mut text = String::new();
            for line in cell {
                self.vocabulary
                    .join(&mut text, &without_leaders(line.text()));
            }
            text
        };
        let mut rows = &table[..];
        // A title in a box of its own is the caption, and the header comes under it.
        if let [title, _, _, ..] = rows
            && let [caption, others @ ..] = &title[..]
            && others.len() > 1
            && others.iter().all(Vec::is_empty)
        {
            let (text, size) = (text(caption), self.size);
            parts.push(Part::Paragraph { text, size });
            rows = &rows[1..];
        }
        let rows = rows.iter().map(|row| row.iter().map(text).collect());
        parts.push(Part::Table(rows.collect()));
    }

    fn read_text(&self, lines: &[Line], parts: &mut Vec<Part>) {
        let column = Column {
            x0: lines.iter().map(|line| line.x0).fold(f32::MAX, f32::min),
            x1: lines.iter().map(|line| line.x1).fold(f32::MIN, f32::max),
        };
        let is_code = |line: &Line| !self.typewritten && line.is_monospaced();
        let together = |a: &Line, b: &Line| match (is_code(a), is_code(b)) {
            (true, true) => true,
            (false, false) => self.same_paragraph(a, b, column),
            // A long address or name in the middle of a sentence.
            _ => {
                column.wraps(a, b) && self.same_paragraph(a, b, column) && !a.text().ends_with(':')
            }
        };
        for (index, lines) in lines.chunk_by(together).enumerate() {
            let part = if lines.iter().all(is_code) {
                Part::Code(code::text(lines))
            } else {
                self.prose(lines, column)
            };
            match (parts.last_mut(), part) {
                // The sentence goes on at the top of the next column.
                (
                    Some(Part::Paragraph { text, size }),
                    Part::Paragraph {
                        text: rest,
                        size: rest_size,
                    },
                ) if index == 0 && (*size - rest_size).abs() < 0.3 && runs_on(text, &rest) => {
                    self.vocabulary.join(text, &rest);
                }
                (Some(Part::Paragraph { text, .. }), Part::Paragraph { text: rest, .. })
                    if is_formula(text) && is_formula(&rest) =>
                {
                    *text = format!("{text} {rest}").replace('\n', " ");
                }
                (_, part) => parts.push(part),
            }
        }
    }

    fn is_bold(&self, line: &Line) -> bool {
        self.weight > 0.0
            && line
                .spans
                .iter()
                .all(|span| span.weight > 1.25 * self.weight)
    }

    fn same_paragraph(&self, a: &Line, b: &Line, column: Column) -> bool {
        let (ending, opening) = (&a.spans[a.spans.len() - 1].text, &b.spans[0].text);
        let step = (b.y - a.y) / b.size;
        if (a.size - b.size).abs() > 0.12 * a.size
            || opening.starts_with(is_bullet)
            || (opening.starts_with("– ") && !column.wraps(a, b))
        {
            return false;
        }
        let mid_sentence = column.wraps(a, b) && runs_on(ending, opening);
        let indented = b.x0 > a.x0 + 0.8 * b.size && b.x1 > a.x1 && ends_sentence(ending);
        mid_sentence
            || (step < 1.2 * self.leading.max(1.15)
                && self.is_bold(a) == self.is_bold(b)
                && !indented)
    }

    fn prose(&self, lines: &[Line], column: Column) -> Part {
        let first = &lines[0];
        let large = first.size > 1.15 * self.size;
        let mut text = without_leaders(first.text());
        for (index, pair) in lines.windows(2).enumerate() {
            let line = without_leaders(pair[1].text());
            let wrapped = wrap::ends_hyphenated(&text) || column.wraps(&pair[0], &pair[1]);
            let next_in_contents =
                line.contains('…') && text.ends_with(|c: char| c.is_ascii_digit());
            let is_title = large && lines.len() <= 3;
            // The lines of a list's item hang, whatever its label. A first line may just be indented.
            let next_item =
                index > 0 && pair[1].x0 < pair[0].x0 - first.size && ends_sentence(&text);
            if (wrapped || is_title)
                && !next_in_contents
                && !next_item
                && !is_numbered(&line, &text)
            {
                self.vocabulary.join(&mut text, &line);
            } else {
                text.extend(["\n", &line]);
            }
        }
        if let Some(item) = text.strip_prefix(is_bullet).or(text.strip_prefix("– ")) {
            return Part::Item {
                text: item.trim_start().to_owned(),
                indent: first.x0,
            };
        }
        let bold = self.is_bold(first) && first.size > 0.95 * self.size && first.spans.len() <= 2;
        let is_heading = lines.len() <= 3
            && (large
                || (bold
                    && !text.ends_with(['.', ','])
                    && (lines.len() == 1 || !text.ends_with(':'))))
            && text.chars().count() <= MAX_HEADING_CHARS
            && text.matches(char::is_alphabetic).nth(1).is_some()
            && !text.contains(['\n', '…']);
        if is_heading {
            let rank = (first.size.round() as u32).saturating_mul(2) | u32::from(bold);
            return Part::Heading { rank, text };
        }
        Part::Paragraph {
            text,
            size: first.size,
        }
    }
}

#[derive(Clone, Copy)]
struct Column {
    x0: f32,
    x1: f32,
}

impl Column {
    /// Whether `line` ended because the first word of `next` had no room on it.
    fn wraps(self, line: &Line, next: &Line) -> bool {
        let opening = &next.spans[0].text;
        let word = opening
            .chars()
            .take_while(|&c| c != ' ' && !script::is_unspaced(c))
            .count();
        let room = if script::mostly_rtl(opening) {
            line.x0 - self.x0
        } else {
            self.x1 - line.x1
        };
        !line.is_row()
            && !next.is_row()
            && line.x1 - line.x0 > 8.0 * line.size
            && room < (word as f32 * 0.6 + 2.0) * next.size
    }
}

/// A displayed formula is drawn as many scraps at different heights.
fn is_formula(text: &str) -> bool {
    text.len() < 400
        && text
            .split(|c: char| !c.is_alphabetic())
            .all(|word| word.len() < 4)
        && text.contains(|c: char| !c.is_ascii_alphanumeric() && !" \n.,%$/:-".contains(c))
}

fn ends_sentence(text: &str) -> bool {
    marks::trim(text)
        .trim_end_matches(['"', '”', '’', ')'])
        .ends_with(['.', '!', '?', ':', '。', '！', '？'])
}

fn runs_on(text: &str, next: &str) -> bool {
    text.len() > 20
        && !ends_sentence(text)
        && marks::trim(next).starts_with(char::is_lowercase)
        && !is_numbered(next, ".")
}

/// Whether `line` opens with a list's label, and not with the end of the sentence in `before`.
fn is_numbered(line: &str, before: &str) -> bool {
    let label = line.split(' ').next().unwrap_or_default();
    let counter = label
        .trim_start_matches(['(', '['])
        .strip_suffix(['.', ')', ']']);
    let counts = counter.is_some_and(|c| c.len() == 1 || (c.len() == 2 && c.parse::<u8>().is_ok()));
    (counts || label == "-") && (label.ends_with('.') || !before.ends_with(char::is_alphabetic))
}
