//! The stories of an RTF file: its body, and the notes, text boxes and margins within that.

use std::mem::take;

use super::header::Style;
use super::state::{Ending, State};
use crate::office::label::Label;
use crate::office::markup::{Markup, Paragraph};
use crate::office::notes::{self, Margins, NoteKind, NoteLabels};
use crate::office::story::Story;

/// A story, and what is known of its open paragraph and rows.
#[derive(Default)]
pub(super) struct Flow {
    pub story: Story,
    /// The label as it was last shown, which writers store for readers that can't count.
    pub label: Option<String>,
    /// The edges of the cells of the row, and of a row within one of them.
    edges: [Vec<i32>; 2],
    /// The text boxes that hang from the open paragraph.
    floats: Markup,
}

impl Flow {
    /// Applies a word that ends or describes a paragraph, cell or row.
    pub fn word(&mut self, word: &str, number: i32, state: &State, style: Style) {
        let tables = state.paragraph.tables;
        let edges = &mut self.edges[usize::from(tables > 1)];
        match word {
            "line" => self.story.line_break(),
            "par" | "sect" | "page" if !state.is_deleted => {
                self.end_paragraph(state, style, tables)
            }
            "cell" | "nestcell" => {
                self.end_paragraph(state, style, if word == "cell" { 1 } else { tables.max(2) });
                self.story.end_cell();
            }
            "trowd" => *edges = vec![0],
            "trleft" => edges.iter_mut().take(1).for_each(|left| *left = number),
            "cellx" => edges.push(number),
            "row" => self.story.end_row(1, &self.edges[0]),
            "nestrow" => self.story.end_row(tables.max(2), &self.edges[1]),
            _ => {}
        }
    }

    pub fn end_paragraph(&mut self, state: &State, style: Style, tables: usize) {
        let own = state.paragraph;
        let label = match self.label.take().as_deref().map(str::trim) {
            Some("") => None,
            // Word draws the second level's bullet with the letter o.
            Some(text) if text == "o" || !text.contains(char::is_alphanumeric) => {
                Some(Label::Bullet)
            }
            Some(text) => Label::of(text),
            None => own.is_listed.then_some(Label::Bullet),
        };
        let paragraph = Paragraph {
            heading: own.outline.or(style.heading),
            depth: if label.is_some() { own.depth } else { 0 },
            label,
        };
        self.story.end_paragraph(&paragraph, style.is_code, tables);
        self.story.add_blocks(take(&mut self.floats));
    }
}

#[derive(Default)]
pub(super) struct Body {
    pub flow: Flow,
    /// The flows that the current one interrupts.
    outer: Vec<Flow>,
    labels: NoteLabels,
    pub comment_author: String,
    notes: [Markup; 3],
    margins: Margins,
    margin_text: Markup,
}

impl Body {
    pub fn open_story(&mut self) {
        self.outer.push(take(&mut self.flow));
    }

    pub fn close_story(&mut self, ending: Ending) {
        let inner = std::mem::replace(&mut self.flow, self.outer.pop().unwrap_or_default());
        let counts_pages = inner.story.fields.counts_pages;
        let mut text = inner.story.finish();
        text.append(inner.floats);
        match ending {
            Ending::Note(kind) => {
                let label = self.labels.next(kind);
                self.flow.story.line.plain(&label);
                let author = if kind == NoteKind::Comment {
                    take(&mut self.comment_author)
                } else {
                    String::new()
                };
                text.prepend(&notes::lead(&label, &author));
                self.notes[kind as usize].append(text);
            }
            Ending::Margin => self.margins.add(text, counts_pages, &mut self.margin_text),
            _ => self.flow.floats.append(text),
        }
    }

    pub fn finish(self) -> Markup {
        let mut out = self.flow.story.finish();
        out.close_lists(0);
        let after = [self.flow.floats]
            .into_iter()
            .chain(self.notes)
            .chain([self.margin_text]);
        after.for_each(|part| out.append(part));
        out
    }
}
