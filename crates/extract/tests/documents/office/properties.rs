//! What files say about themselves.

use crate::fixtures::binary::{compound, xls_report};
use crate::fixtures::office::*;
use crate::read;

/// The title, author, date and language.
fn properties(file: &[u8]) -> [String; 4] {
    let read = read(file);
    [read.title, read.author, read.published, read.language].map(Option::unwrap_or_default)
}

fn core(fields: &str) -> [String; 4] {
    let core = format!("<cp:core>{fields}</cp:core>");
    properties(&zipped(&with(
        docx_report(),
        &[("docProps/core.xml", &core)],
    )))
}

#[test]
fn each_container_gives_its_properties() {
    let fields = "<dc:title>Tide\ntables</dc:title><dc:creator>Harbour Office</dc:creator>
        <dcterms:created>2024-02-29T12:00:00.25Z</dcterms:created><dc:language>de_DE</dc:language>";
    assert_eq!(
        core(fields),
        [
            "Tide tables",
            "Harbour Office",
            "2024-02-29T12:00:00Z",
            "de-DE"
        ]
    );
    assert_eq!(
        properties(&compound(&xls_report())),
        ["Marées", "", "2024-02-29T12:00:00Z", ""]
    );

    let meta = "<office:document-meta><office:meta><dc:creator>Last Editor</dc:creator><dc:date>2025-01-01</dc:date>
        <meta:initial-creator>Harbour Office</meta:initial-creator><meta:creation-date>2024-02-29</meta:creation-date></office:meta></office:document-meta>";
    assert_eq!(
        properties(&zipped(&with(odt_report(), &[("meta.xml", meta)]))),
        ["", "Harbour Office", "2024-02-29", ""]
    );

    let book = "<package><metadata><dc:creator>Harbour Office</dc:creator><dc:creator opf:role='ill'>Print Shop</dc:creator>
        <dc:creator>Pilots' Guild</dc:creator><dc:date opf:event='modification'>2025</dc:date><dc:date>1898</dc:date><dc:language>fr</dc:language></metadata>
        <manifest><item id='b' href='b.xhtml'/></manifest><spine><itemref idref='b'/></spine></package>";
    let book = with(epub_report(), &[("book/book.opf", book)]);
    assert_eq!(
        properties(&zipped(&book)),
        ["", "Harbour Office, Pilots' Guild", "1898", "fr"]
    );
}

#[test]
fn placeholders_and_malformed_values_are_left_out() {
    for date in [
        "2013-12-23T23:15:00Z",
        "0101-01-01",
        "2024-13-01",
        "yesterday",
    ] {
        let fields = format!(
            "<dc:title>Word Document</dc:title><dc:creator>python-docx</dc:creator>
            <dcterms:created>{date}</dcterms:created><dc:language>not a tag</dc:language>"
        );
        assert_eq!(core(&fields), ["", "", "", ""]);
    }
    assert_eq!(
        core(&format!("<dc:creator>{}</dc:creator>", "é".repeat(9000)))[1],
        "é".repeat(300)
    );
}
