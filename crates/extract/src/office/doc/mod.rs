//! DOC to HTML ([MS-DOC]): the body, then text boxes, notes, comments, headers and footers.

mod changes;
mod file;
mod lists;
mod objects;
mod styles;
mod text;

use super::binary::Reader;
use super::compound::Compound;
use super::fault::Fault;
use super::markup::Markup;
use super::notes::{self, Margins, NoteKind, NoteLabels};
use file::{Character, File, Part, positions};
use text::Writer;

/// The margins' text begins with the lines that set notes off.
const SEPARATORS: usize = 6;
const MAX_AUTHOR_BYTES: usize = 256;

pub(super) fn read(file: &mut Compound<'_>) -> Result<Markup, Fault> {
    let file = File::open(file)?;
    let characters = file.characters().ok_or(Fault::Damaged)?;
    let mut rest = &characters[..];
    let [body, footnotes, margins, _, comments, endnotes, boxes] = file
        .story_lengths()
        .map(|length| rest.split_off(..length.min(rest.len())).unwrap_or_default());

    let mut names = Reader(file.part(Part::CommentAuthors));
    let authors = Vec::from_iter(std::iter::from_fn(|| names.string16()));
    let mut writer = Writer::new(&file);
    let (mut labels, mut all_notes) = (NoteLabels::default(), Vec::new());
    for (kind, story, references, size, texts) in [
        (
            NoteKind::Footnote,
            footnotes,
            Part::FootnoteReferences,
            2,
            Part::FootnoteTexts,
        ),
        (
            NoteKind::Endnote,
            endnotes,
            Part::EndnoteReferences,
            2,
            Part::EndnoteTexts,
        ),
        (
            NoteKind::Comment,
            comments,
            Part::CommentReferences,
            30,
            Part::CommentTexts,
        ),
    ] {
        let (places, entries) = positions(file.part(references), size);
        for ((place, entry), text) in places
            .into_iter()
            .zip(entries)
            .zip(divide(story, file.part(texts)))
        {
            let label = labels.next(kind);
            let author = Reader::at(entry, 20)
                .u16()
                .and_then(|index| authors.get(index));
            let author = author.filter(|name| name.len() <= MAX_AUTHOR_BYTES);
            all_notes.push((notes::lead(&label, author.map_or("", String::as_str)), text));
            writer
                .references
                .extend(body.get(place).map(|mark| (mark.offset, label)));
        }
    }

    let mut out = writer.story(body).finish();
    out.close_lists(0);
    out.append(writer.story(boxes).finish());
    for (lead, text) in all_notes {
        let mut note = writer.story(text).finish();
        note.prepend(&lead);
        out.append(note);
    }
    let mut seen = Margins::default();
    for margin in divide(margins, file.part(Part::Margins)).skip(SEPARATORS) {
        let story = writer.story(margin);
        let counts_pages = story.fields.counts_pages;
        seen.add(story.finish(), counts_pages, &mut out);
    }
    Ok(out)
}

/// Cuts a story at the positions that a table lists. No character comes twice.
fn divide<'a>(
    mut story: &'a [Character],
    table: &[u8],
) -> impl Iterator<Item = &'a [Character]> + use<'a> {
    let (places, _) = positions(table, 0);
    (1..places.len()).map(move |index| {
        let length = places[index].saturating_sub(places[index - 1]);
        story
            .split_off(..length.min(story.len()))
            .unwrap_or_default()
    })
}
