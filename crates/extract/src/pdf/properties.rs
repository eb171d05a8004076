//! A file's title, author, date and language, from its information dictionary or its XMP packet.

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{DateTime, Stream};
use quick_xml::escape::unescape;

use super::objects;
use crate::document::{Properties, is_meant, iso_date};

pub(super) fn read(pdf: &Pdf) -> Option<Properties> {
    let (info, catalog) = (pdf.metadata(), objects::catalog(pdf)?);
    let packet = catalog.get::<Stream<'_>>(b"Metadata");
    let packet = packet.and_then(|packet| packet.decoded_data().ok());
    let packet = String::from_utf8_lossy(packet.as_deref().unwrap_or_default());
    let either = |stated: Option<&[u8]>, property| {
        let stated = stated
            .and_then(objects::decode)
            .filter(|text| is_meant(text));
        stated.or_else(|| xmp(&packet, property).filter(|text| is_meant(text)))
    };
    let day = |property| iso_date(xmp(&packet, property)?.get(..10)?);
    let language = objects::text(&catalog, "Lang").or_else(|| xmp(&packet, "dc:language"));
    Some(Properties {
        title: either(info.title.as_deref(), "dc:title"),
        author: either(info.author.as_deref(), "dc:creator"),
        // A publisher's date comes before the day that the file was made.
        published: day("prism:publicationDate")
            .or_else(|| day("prism:coverDate"))
            .or_else(|| info.creation_date.map(iso_day))
            .or_else(|| day("xmp:CreateDate")),
        language,
    })
}

/// The time is left out: hayro doesn't tell UTC from an unknown zone.
fn iso_day(date: DateTime) -> String {
    format!("{:04}-{:02}-{:02}", date.year, date.month, date.day)
}

/// An XMP property, written as an attribute, as an element's text, or as a list.
fn xmp(packet: &str, property: &str) -> Option<String> {
    if let Some((_, rest)) = packet.split_once(&format!(" {property}=\"")) {
        return Some(unescape(rest.split_once('"')?.0).ok()?.into_owned());
    }
    let (_, rest) = packet.split_once(&format!("<{property}>"))?;
    let (content, _) = rest.split_once(&format!("</{property}>"))?;
    let texts = content
        .split('<')
        .filter_map(|markup| Some(markup.rsplit('>').next()?.trim()))
        .filter(|text| !text.is_empty());
    // The items of any other list are translations.
    let count = if property == "dc:creator" {
        usize::MAX
    } else {
        1
    };
    let joined = texts.take(count).collect::<Vec<_>>().join(", ");
    Some(unescape(&joined).ok()?.into_owned())
}
