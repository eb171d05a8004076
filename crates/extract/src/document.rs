//! Assembles a document's Markdown, block by block.

use crate::{Anchor, Extracted, Extraction, Heading, Note, markdown};

const MAX_PROPERTY_CHARS: usize = 300;

/// What a file says about itself. Each is cut to one short line.
#[derive(Default)]
pub(crate) struct Properties {
    pub title: Option<String>,
    pub author: Option<String>,
    /// In ISO 8601.
    pub published: Option<String>,
    /// A BCP 47 tag.
    pub language: Option<String>,
}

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

    pub fn finish(self, title: Option<&str>) -> Extracted {
        self.finish_with(Properties {
            title: title.map(str::to_owned),
            ..Properties::default()
        })
    }

    pub fn finish_with(mut self, properties: Properties) -> Extracted {
        let mut line = |text: Option<String>| {
            let line = one_line(&self.visible(&text?));
            (!line.is_empty()).then(|| line.chars().take(MAX_PROPERTY_CHARS).collect::<String>())
        };
        let title = line(properties.title);
        let author = line(properties.author);
        let published = line(properties.published);
        let language = line(properties.language);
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
