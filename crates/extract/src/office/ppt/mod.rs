//! PPT to HTML ([MS-PPT]): a heading for each slide, then its shapes, notes and comments.

mod directory;
mod formats;
mod shapes;
mod text;

use encoding_rs::UTF_16LE;
use rustc_hash::FxHashMap;

use super::binary::{Reader, decode_terminated};
use super::compound::Compound;
use super::fault::Fault;
use super::markup::Markup;
use super::records::{Record, STRING, records};
use super::slides;
use crate::symbols::SymbolFont;
use directory::Directory;
use text::{Resources, Text};

const SLIDE_ATOM: usize = 0x03EF;
const SLIDE_ENTRY: usize = 0x03F3;
const SHOW_SETTINGS: usize = 0x03F9;
const OBJECTS: usize = 0x0409;
const DOCUMENT_INFO: usize = 0x07D0;
const FONTS: [usize; 2] = [0x03F2, 0x07D5];
const FONT: usize = 0x0FB7;
const OUTLINE_NUMBERING: usize = 0x0FAE;
const LINK_ATOM: usize = 0x0FD3;
const LINK: usize = 0x0FD7;
const MARGINS: usize = 0x0FD9;
const MARGINS_ATOM: usize = 0x0FDA;
const SLIDE_LIST: usize = 0x0FF0;
const COMMENT: usize = 0x2EE0;

/// A slide or a page of notes, as the document lists it.
struct Entry<'a> {
    /// Its place in the directory.
    record: usize,
    id: usize,
    outline: Vec<Text<'a>>,
}

pub(super) fn read(file: &mut Compound<'_>) -> Result<Markup, Fault> {
    const ENCRYPTED: usize = 0xF3D1_C4DF;
    let (user, stream) = (
        file.stream("Current User")?,
        file.stream("PowerPoint Document")?,
    );
    if Reader::at(&user, 12).u32() == Some(ENCRYPTED) {
        return Err(Fault::Locked);
    } else if file.has("Header") {
        return Err(Fault::TooOld("PowerPoint 95 or older"));
    }
    let last_save = Reader::at(&user, 16).u32();
    last_save
        .and_then(|offset| read_slides(&stream, offset))
        .ok_or(Fault::Damaged)
}

fn read_slides(stream: &[u8], last_save: usize) -> Option<Markup> {
    let (mut directory, document) = Directory::read(stream, last_save)?;
    let resources = resources(document);
    let mut entries = list(document, 0, &resources);
    add_numbering(document, &mut entries);
    let notes = list(document, 2, &resources).into_iter();
    let mut notes: FxHashMap<_, _> = notes.map(|entry| (entry.id, entry)).collect();
    let mut draw = |entry: Entry<'_>| {
        let record = directory.get(entry.record)?;
        let mut writer = shapes::Writer {
            resources: &resources,
            outline: entry.outline,
            title: Markup::default(),
        };
        Some((record, writer.slide(record), writer.title))
    };

    let mut out = Markup::default();
    for (index, entry) in entries.into_iter().enumerate() {
        let (slide, body, title) = draw(entry)?;
        let flags = slide
            .find(&[SHOW_SETTINGS])
            .and_then(|settings| settings.at(10).u8());
        slides::write_heading(
            title,
            index + 1,
            flags.is_some_and(|flags| flags & 4 != 0),
            &mut out,
        );
        out.append(body);
        write_footer(slide, &mut out);
        let page = slide
            .find(&[SLIDE_ATOM])
            .and_then(|atom| notes.remove(&atom.at(16).u32()?));
        if let Some((_, body, _)) = page
            .and_then(&mut draw)
            .filter(|(_, body, _)| !body.wording().trim().is_empty())
        {
            out.line(slides::NOTES_LEAD);
            out.append(body);
        }
        for comment in slide
            .extension("___PPT10")
            .into_iter()
            .flat_map(|added| added.all(COMMENT))
        {
            slides::write_comment(&string(comment, 0), &string(comment, 1), &mut out);
        }
        if out.is_full() {
            break;
        }
    }
    write_footer(document, &mut out);
    Some(out)
}

/// A slide's own footer, or the document's for all of them.
fn write_footer(holder: Record<'_>, out: &mut Markup) {
    const FOR_NOTES: usize = 4;
    for margins in holder
        .all(MARGINS)
        .filter(|margins| margins.instance != FOR_NOTES)
    {
        let flags = margins
            .find(&[MARGINS_ATOM])
            .and_then(|atom| atom.at(2).u8());
        if flags.is_some_and(|flags| flags & 0x20 != 0) {
            out.line(&string(margins, 2));
        }
    }
}

fn string(parent: Record<'_>, instance: usize) -> String {
    let found = parent
        .all(STRING)
        .find(|string| string.instance == instance);
    found.map(Record::utf16).unwrap_or_default()
}

fn resources(document: Record<'_>) -> Resources {
    let fonts = document
        .find(&FONTS)
        .into_iter()
        .flat_map(|fonts| fonts.all(FONT));
    let links = document.all(OBJECTS).flat_map(|objects| objects.all(LINK));
    let link = |link: Record<'_>| Some((link.find(&[LINK_ATOM])?.at(0).u32()?, string(link, 1)));
    Resources {
        fonts: fonts
            .map(|font| SymbolFont::named(&decode_terminated(font.body, UTF_16LE)))
            .collect(),
        links: links
            .filter_map(link)
            .filter(|(_, target)| target.contains(':'))
            .collect(),
    }
}

/// The slides are the list of instance 0, and the notes that of instance 2.
fn list<'a>(document: Record<'_>, instance: usize, resources: &'a Resources) -> Vec<Entry<'a>> {
    let lists = document
        .all(SLIDE_LIST)
        .filter(|list| list.instance == instance);
    let all: Vec<_> = lists.flat_map(|list| records(list.body)).collect();
    let entry = |group: &[Record<'_>]| {
        let texts = group[1..].chunk_by(|_, next| next.kind != text::HEADER);
        Some(Entry {
            record: group[0].at(0).u32()?,
            id: group[0].at(12).u32()?,
            outline: texts
                .map(|text| Text::read(text.iter().copied(), resources))
                .collect(),
        })
    };
    all.chunk_by(|_, next| next.kind != SLIDE_ENTRY)
        .filter_map(entry)
        .collect()
}

/// The numbering of placeholders is kept in pairs of records: which text, and its rules.
fn add_numbering(document: Record<'_>, entries: &mut [Entry<'_>]) {
    let added = document
        .find(&[DOCUMENT_INFO])
        .and_then(|info| info.extension("___PPT9"));
    let list = added.and_then(|added| added.find(&[OUTLINE_NUMBERING]));
    let mut pairs = records(list.map_or(&[], |list| list.body));
    let mut by_id: FxHashMap<_, _> = entries.iter_mut().map(|entry| (entry.id, entry)).collect();
    while let Some((header, rules)) = pairs.next().zip(pairs.next()) {
        let entry = header.at(0).u32().and_then(|id| by_id.get_mut(&id));
        if let Some(text) = entry.and_then(|entry| entry.outline.get_mut(header.instance)) {
            text.rules = formats::rules(rules.at(0));
        }
    }
}
