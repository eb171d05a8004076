//! A cell's text, whose runs can each have a font.

use crate::document::Document;
use crate::office::fault::Fault;
use crate::office::look::{Look, Script};
use crate::office::markup::Markup;

#[derive(Default)]
pub(super) struct Text {
    pub plain: String,
    /// Where each run starts, in bytes and in order. A run without a look has the cell's.
    pub runs: Vec<(usize, Option<Look>)>,
}

impl From<String> for Text {
    fn from(plain: String) -> Self {
        Self {
            plain,
            runs: Vec::new(),
        }
    }
}

impl Text {
    pub fn push(&mut self, text: &str, look: Option<Look>) {
        if look.is_some() || !self.runs.is_empty() {
            self.runs.push((self.plain.len(), look));
        }
        self.plain.push_str(text);
    }

    /// The binary formats give each run's start in UTF-16 units.
    pub fn with_runs(plain: String, starts: impl Iterator<Item = (usize, Option<Look>)>) -> Self {
        let (mut characters, mut units, mut bytes) = (plain.chars(), 0, 0);
        let runs = starts.map(|(start, look)| {
            while let Some(character) = (units < start).then(|| characters.next()).flatten() {
                units += character.len_utf16();
                bytes += character.len_utf8();
            }
            (bytes, look)
        });
        let runs = runs.collect();
        Self { plain, runs }
    }
}

/// Whether the look changes what a cell says. Bold and italics are only decoration there.
fn has_meaning(look: Look) -> bool {
    look.struck || look.hidden || look.script != Script::Normal || look.font.is_some()
}

pub(super) fn to_markup(plain: &str, runs: &[(usize, Option<Look>)], own: Look) -> Markup {
    let mut markup = Markup::default();
    let starts = [(0, None)].into_iter().chain(runs.iter().copied());
    let ends = runs.iter().map(|(start, _)| *start).chain([plain.len()]);
    for ((start, look), end) in starts.zip(ends) {
        for (index, line) in plain[start..end].split('\n').enumerate() {
            if index > 0 {
                markup.raw("<br>");
            }
            markup.text(line, look.unwrap_or(own).of_paragraph());
        }
    }
    markup
}

/// The text as Markdown, if any look in it has a meaning.
pub(super) fn to_markdown(
    plain: &str,
    runs: &[(usize, Option<Look>)],
    own: Look,
    document: &mut Document,
) -> Result<Option<String>, Fault> {
    // A whole cell that is raised or lowered has nothing to run into.
    let has_effect = has_meaning(Look {
        script: Script::Normal,
        ..own
    });
    if !has_effect
        && !runs
            .iter()
            .any(|(_, look)| has_meaning(look.unwrap_or(own)))
    {
        return Ok(None);
    }
    let mut cell = Document::default();
    to_markup(plain, runs, own).write_to(&mut cell)?;
    document.hidden += cell.hidden;
    Ok(Some(cell.into_text()))
}
