//! A file's title, author, date and language, less what its program filled in by itself.

use encoding_rs::UTF_16LE;
use ssfmt::DateSystem;

use super::binary::{Reader, code_page, decode_terminated};
use super::compound::Compound;
use super::number_format::NumberFormat;
use super::package::Package;
use super::xml::{self, Element};
use crate::document::Properties;

/// The dates of templates that Excel, PowerPoint, python-docx and python-pptx copy into new files.
const TEMPLATE_DATES: [&str; 9] = [
    "1996-10-14T23:33",
    "1996-12-17T01:32",
    "2006-08-16T00:00",
    "2006-09-13T11:21",
    "2006-09-16T00:00",
    "2013-01-27T09:14",
    "2013-12-23T23:15",
    "2015-06-05T18:17",
    "2015-06-05T18:19",
];

/// From a part that uses Dublin Core. A damaged one costs only the properties.
pub(super) fn of_part(package: &mut Package<'_>, part: &str) -> Properties {
    let text = package.text(part).unwrap_or_default();
    let Ok(root) = xml::parse(&text) else {
        return Properties::default();
    };
    let (book, open_document) = (root.child("metadata"), root.child("meta"));
    let fields = book.or(open_document).unwrap_or(&root);
    let filled = |element: &Element<'_>| {
        Some(element.text().trim().to_owned()).filter(|text| !text.is_empty())
    };
    let first = |name| fields.find(name).and_then(filled);
    // In OpenDocument, `creator` and `date` are about the last change.
    let author = first("initial-creator").or_else(|| {
        let is_author =
            |creator: &&Element<'_>| creator.attribute("role").is_none_or(|role| role == "aut");
        let authors: Vec<_> = fields
            .all("creator")
            .filter(is_author)
            .filter_map(filled)
            .collect();
        Some(authors.join(", "))
    });
    let published = first("created").or(first("creation-date")).or_else(|| {
        let mut dates = book?.all("date");
        filled(dates.find(|date| !date.is("event", "modification"))?)
    });
    Properties {
        title: first("title"),
        author,
        published,
        language: first("language"),
    }
}

/// From the summary of a DOC, PPT or XLS file.
pub(super) fn of_summary(file: &mut Compound<'_>) -> Properties {
    const CODE_PAGE: usize = 1;
    const TITLE: usize = 2;
    const AUTHOR: usize = 4;
    const CREATED: usize = 12;

    let stream = file.stream("\u{5}SummaryInformation").unwrap_or_default();
    let start = Reader::at(&stream, 44).u32().unwrap_or(usize::MAX);
    let set = Reader::at(&stream, start).0;
    let value = |id| {
        let mut entries = Reader::at(set, 4);
        let count = entries.u32()?;
        let mut entries = (0..count).map_while(|_| entries.u32().zip(entries.u32()));
        let mut value = Reader::at(set, entries.find(|entry| entry.0 == id)?.1);
        Some((value.u32()?, value))
    };
    let encoding = code_page(
        value(CODE_PAGE)
            .and_then(|(_, mut page)| page.u16())
            .unwrap_or(0),
    );
    let text = |id| {
        let (kind, mut value) = value(id)?;
        let (encoding, width) = if kind == 0x1F {
            (UTF_16LE, 2)
        } else {
            (encoding, 1)
        };
        let length = value.u32()?;
        Some(decode_terminated(value.take(length * width)?, encoding))
    };
    // In tenths of a microsecond since 1601, which is 109,205 days before a spreadsheet's day 0.
    let published = value(CREATED).and_then(|(_, mut value)| {
        let days = (value.u64()? / 10_000_000) as f64 / 86_400.0 - 109_205.0;
        let shown = NumberFormat::parse("yyyy-mm-dd hh:mm:ss").show(days, DateSystem::Date1900);
        (days > 25_570.0).then(|| shown.replace(' ', "T") + "Z")
    });
    Properties {
        title: text(TITLE),
        author: text(AUTHOR),
        published,
        language: None,
    }
}

pub(super) fn without_template_date(mut properties: Properties) -> Properties {
    let is_template =
        |date: &mut String| TEMPLATE_DATES.iter().any(|known| date.starts_with(known));
    properties.published.take_if(is_template);
    properties
}
