//! The parts of an XLSX file beside its sheets: styles, shared strings and notes.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::book::Book;
use super::sheet::{Position, Sheet};
use super::text::Text;
use crate::office::fault::Fault;
use crate::office::look::{Look, Script};
use crate::office::package::{Package, Relationships};
use crate::office::xml::{self, Element};
use crate::symbols::SymbolFont;

pub(super) fn read_styles(styles: &Element<'_>, book: &mut Book) {
    let list = |name| styles.all(name).flat_map(Element::elements);
    book.fonts.extend(list("fonts").map(font));
    for format in list("numFmts") {
        let code = format.attribute("formatCode").unwrap_or_default();
        book.add_format(format.number("numFmtId").unwrap_or(0), &code);
    }
    for style in list("cellXfs") {
        let number = |name| style.number(name).unwrap_or(0);
        book.add_style(number("fontId"), number("numFmtId"));
    }
}

fn font(font: &Element<'_>) -> Look {
    Look {
        struck: font.child("strike").is_some_and(Element::is_on),
        script: Script::named(&font.value("vertAlign").unwrap_or_default()),
        font: font
            .value("name")
            .or(font.value("rFont"))
            .and_then(|name| SymbolFont::named(&name)),
        ..Look::default()
    }
}

/// An `si` element or the like, without its phonetic guide.
pub(super) fn string(item: &Element<'_>) -> Text {
    let mut text = Text::default();
    for part in item.elements() {
        match (part.name(), part.child("t")) {
            ("t", _) => text.push(&unescape(&part.text()), None),
            ("r", Some(run)) => text.push(&unescape(&run.text()), part.child("rPr").map(font)),
            _ => {}
        }
    }
    text
}

/// Excel writes the characters that XML bars as `_x000D_`.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    let Some((before, mut rest)) = text.split_once("_x") else {
        return text.into();
    };
    let mut out = before.to_owned();
    loop {
        let digits = rest.get(..5).and_then(|code| code.strip_suffix('_'));
        match digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
            Some(character) => {
                out.push(character);
                rest = &rest[5..];
            }
            None => out.push_str("_x"),
        }
        let Some((plain, after)) = rest.split_once("_x") else {
            return (out + rest).into();
        };
        out.push_str(plain);
        rest = after;
    }
}

/// The first cell of a reference such as `B7` or `B7:C9`.
pub(super) fn position(reference: &str) -> Option<Position> {
    let first = reference.split(':').next()?;
    let (letters, digits) = first.split_at(first.bytes().position(|byte| byte.is_ascii_digit())?);
    let mut letters = letters.bytes().filter(u8::is_ascii_alphabetic);
    let column = letters.try_fold(0_u32, |column, letter| {
        column.checked_mul(26)?.checked_add(u32::from(letter & 31))
    });
    Some((
        digits.parse::<u32>().ok()?.checked_sub(1)?,
        column?.checked_sub(1)?,
    ))
}

/// A thread of comments has a note as well, for older readers, which repeats it after a notice.
pub(super) fn read_notes(
    package: &mut Package<'_>,
    links: &Relationships,
    sheet: &mut Sheet<'_>,
) -> Result<(), Fault> {
    let place = |note: &Element<'_>| position(&note.attribute("ref")?);
    let mut threads = FxHashSet::default();
    for part in links.of_kind("threadedComment") {
        for comment in xml::parse(&package.take_text(part)?)?.elements() {
            if let Some((at, text)) = place(comment).zip(comment.child("text")) {
                threads.insert(at);
                sheet.note(at, &text.text().into_owned().into())?;
            }
        }
    }
    for part in links.of_kind("comments") {
        let text = package.take_text(part)?;
        for note in xml::parse(&text)?
            .all("commentList")
            .flat_map(Element::elements)
        {
            if let Some((at, text)) = place(note)
                .filter(|at| !threads.contains(at))
                .zip(note.child("text"))
            {
                sheet.note(at, &string(text))?;
            }
        }
    }
    Ok(())
}
