//! DOCX to HTML: the body, then notes, comments, headers and footers.

mod body;
mod chunk;
mod lists;
mod runs;
mod styles;

use super::fault::Fault;
use super::markup::Markup;
use super::notes::{self, Margins, NoteKind};
use super::package::Package;
use super::xml;
use body::Writer;
use runs::Runs;
use styles::Styles;

/// A document can hold others, which can hold more.
const MAX_NESTING: usize = 4;

pub(super) fn read(package: &mut Package<'_>) -> Result<Markup, Fault> {
    read_nested(package, 0)
}

fn read_nested(package: &mut Package<'_>, depth: usize) -> Result<Markup, Fault> {
    if depth > MAX_NESTING {
        return Err(Fault::Limit(format!(
            "nests documents more than {MAX_NESTING} deep"
        )));
    }
    let main = package.main_part("word/document.xml")?;
    let links = package.relationships(&main)?;
    let styles = Styles::new(&xml::parse(&package.linked_text(&links, "styles")?)?);
    let body = package.text(&main)?;
    let art = [":background", ":anchor ", ":pict"];
    let mut writer = Writer {
        runs: Runs::new(
            &styles,
            package.relationships(&main)?,
            !art.iter().any(|art| body.contains(art)),
        ),
        numbering: lists::read(&xml::parse(&package.linked_text(&links, "numbering")?)?),
        package,
        read_document: &|package| read_nested(package, depth + 1),
        tables: 0,
        chunks: Vec::new(),
    };
    writer.blocks(&xml::parse(&body)?)?;
    drop(body);

    for (name, kind) in [
        ("footnotes", NoteKind::Footnote),
        ("endnotes", NoteKind::Endnote),
        ("comments", NoteKind::Comment),
    ] {
        for part in links.of_kind(name) {
            let text = writer.open_part(part)?;
            for note in xml::parse(&text)?.elements() {
                // The notes with a type are the lines that set the others off.
                if note.attribute("type").is_none_or(|kind| kind == "normal") {
                    let author = note.attribute("author").unwrap_or_default();
                    writer.runs.out.lead =
                        notes::lead(&writer.runs.note_label(kind, note), &author);
                    writer.blocks(note)?;
                }
            }
        }
    }
    let mut out = std::mem::take(&mut writer.runs.out);
    let mut margins = Margins::default();
    for part in [links.of_kind("header"), links.of_kind("footer")].concat() {
        let text = writer.open_part(part)?;
        writer.blocks(&xml::parse(&text)?)?;
        let margin = std::mem::take(&mut writer.runs.out);
        margins.add(margin, writer.runs.fields.counts_pages, &mut out);
    }
    Ok(out)
}

/// The default language of the text, unless it is the one that every template starts with.
pub(super) fn language(package: &mut Package<'_>) -> Option<String> {
    let styles = package.text("word/styles.xml").ok()?;
    let defaults = &styles[..styles.find("</w:docDefaults>")?];
    let lang = &defaults[defaults.find("<w:lang ")?..];
    let tag = xml::parse(lang).ok()?.attribute("val")?.into_owned();
    (tag != "en-US").then_some(tag)
}
