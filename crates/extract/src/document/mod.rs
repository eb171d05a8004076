//! Assembles a document's Markdown, block by block.

mod properties;

use crate::{Anchor, Extracted, Extraction, Heading, Note, markdown};
pub(crate) use properties::{Properties, is_meant, iso_date};

#[derive(Default)]
pub(crate) struct Document {
    out: Extracted,
    /// Characters removed because no reader can see them.
    pub hidden: usize,
}

impl Document {
    pub fn len(&self) -> usize {
        self.out.text.len()
    }

    pub fn into_text(self) -> String {
        self.out.text
    }

    /// Plain text as Markdown.
    pub fn escape(&mut self, text: &str) -> String {
        markdown::escape(&self.visible(text))
    }

    /// Plain text inside a heading or a cell, where it cannot start a list.
    pub fn inline(&mut self, text: &str) -> String {
        if text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b" .,-+:%#".contains(&byte))
        {
            return text.to_owned();
        }
        self.escape(&format!("|{text}"))
            .split_once('|')
            .unwrap_or_default()
            .1
            .to_owned()
    }

    pub fn visible(&mut self, text: &str) -> String {
        markdown::strip_invisible(text, &mut self.hidden).into_owned()
    }

    /// Adds Markdown after a blank line, and returns its offset.
    pub fn block(&mut self, markdown: &str) -> usize {
        self.append("\n\n", markdown)
    }

    pub fn append(&mut self, separator: &str, markdown: &str) -> usize {
        if !self.out.text.is_empty() && !markdown.is_empty() {
            self.out.text.push_str(separator);
        }
        self.out.text.push_str(markdown);
        self.len() - markdown.len()
    }

    pub fn heading(&mut self, level: u8, text: &str) -> usize {
        let text = self.inline(&one_line(text));
        self.block(&format!("{} {text}", "#".repeat(level.into())))
    }

    /// Adds an entry to the outline.
    pub fn mark(&mut self, level: u8, title: &str, offset: usize) {
        let title = one_line(&self.visible(title));
        self.out.headings.push(Heading {
            level,
            title,
            offset,
        });
    }

    pub fn anchor(&mut self, id: String, offset: usize) {
        self.out.anchors.push(Anchor { id, offset });
    }

    pub fn note(&mut self, note: Note) {
        self.out.notes.push(note);
    }

    /// Adds a converted chapter, with its outline and notes.
    pub fn include(&mut self, chapter: Extracted) {
        let start = self.block(&chapter.text);
        for heading in chapter.headings {
            self.out.headings.push(Heading {
                offset: start + heading.offset,
                ..heading
            });
        }
        for anchor in chapter.anchors {
            self.anchor(anchor.id, start + anchor.offset);
        }
        // Its other notes are about web pages.
        for note in chapter.notes {
            if let Note::HiddenText { characters, .. } = note {
                self.hidden += characters;
            }
        }
    }

    pub fn finish_with(mut self, properties: Properties) -> Extracted {
        let Properties {
            title,
            author,
            published,
            language,
        } = properties.checked(|text| one_line(&self.visible(text)));
        if self.hidden > 0 {
            self.note(Note::HiddenText {
                pieces: None,
                characters: self.hidden,
            });
        }
        self.out.headings.sort_by_key(|heading| heading.offset);
        Extracted {
            extraction: Extraction::Document,
            title,
            author,
            published,
            language,
            ..self.out
        }
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
