//! Office files and e-books.

mod load;
mod open_document;
mod properties;
mod sheets;
mod slides;
mod word;

use fetch_guard_extract::{ExtractError, Mode};

use crate::fixtures::office::*;
use crate::{outline, read, refusal, served};

fn text_of(parts: &Parts) -> String {
    read(&zipped(parts)).text.trim().to_owned()
}

#[test]
fn docx_keeps_its_structure() {
    let extracted = read(&zipped(&docx_report()));
    let expected = "# Tide tables\n\n**High** water is [listed](https://example.com/?a=1&b=2)[^1]\n\n\
        1. Pack\n   - A chart\n2. Sail\n\n| Port | Depth |\n| --- | --- |\n| Oban | 9 m |\n\n[^1] At noon.";
    assert_eq!(extracted.text.trim(), expected);
    assert_eq!(extracted.title.as_deref(), Some("Tides"));
    assert_eq!(outline(&extracted), [(1, "Tide tables", "# Tide tables")]);
}

#[test]
fn docx_clauses_get_the_numbers_that_word_shows() {
    let clauses = [
        item(2, 0, "Dues"),
        item(2, 1, "Daily"),
        item(2, 1, "Yearly"),
        item(2, 0, "Berths"),
        item(2, 1, "Deep"),
    ];
    let expected = "Article I Dues\n\nI(a) Daily\n\nI(b) Yearly\n\nArticle II Berths\n\nII(a) Deep";
    assert_eq!(text_of(&docx(&clauses.concat())), expected);
}

#[test]
fn docx_equations_are_tex() {
    let half = "<w:p><m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>
        <m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath></w:p>";
    assert_eq!(text_of(&docx(half)), "$\\frac{1}{2}$");
}

#[test]
fn hidden_text_is_removed_and_noted() {
    let run = |properties| {
        format!(
            "<w:p><w:r><w:t>Seen</w:t></w:r><w:r><w:rPr>{properties}</w:rPr><w:t>Secret</w:t></w:r></w:p>"
        )
    };
    let hiding = [
        "<w:vanish/>",
        "<w:rStyle w:val='Secret'/>",
        "<w:sz w:val='1'/>",
        "<w:color w:val='FFFFFF'/>",
    ];
    let mut files = hiding.map(|properties| docx(&run(properties))).to_vec();
    files.push(odt(
        "<text:p>Seen<text:span text:style-name='T2'>Secret</text:span></text:p>",
    ));
    for file in files {
        let extracted = read(&zipped(&file));
        assert_eq!(extracted.text.trim(), "Seen");
        assert!(
            extracted.notes[0].to_string().contains("hidden"),
            "{:?}",
            extracted.notes
        );
    }
    let white_on_black = run("<w:color w:val='FFFFFF'/><w:shd w:fill='000000'/>");
    assert_eq!(text_of(&docx(&white_on_black)), "SeenSecret");
}

#[test]
fn xlsx_shows_values_as_a_spreadsheet_does() {
    let extracted = read(&zipped(&xlsx_report()));
    let expected = "## Ports\n\nSoundings\n\n| Port | Sounded | Silt | Depth |\n| --- | --- | --- | --- |\n\
        | Oban \\| north | 2024-02-29 | 7% | 0.3 |";
    assert_eq!(extracted.text, expected);
    assert_eq!(outline(&extracted), [(2, "Ports", "## Ports")]);
}

#[test]
fn pptx_gives_slides_in_order_with_their_notes() {
    let expected =
        "## Tide tables\n\n- A chart\n\nNotes:\n\nSpeak slowly.\n\n## Slide 2\n\nQuestions?";
    assert_eq!(text_of(&pptx_report()), expected);
}

#[test]
fn odt_keeps_its_structure() {
    let expected = "# Tide tables\n\n**High** water[^1]\n\n1. Pack\n\n| Port | Depth |\n| --- | --- |\n| ? | ? |\n\n[^1] At noon.";
    assert_eq!(text_of(&odt_report()), expected);
}

#[test]
fn open_document_sheets_and_slides_are_read_too() {
    let sheet = "<table:table table:name='Ports'><table:table-row>\
        <table:table-cell office:value-type='string'><text:p>Oban</text:p></table:table-cell>\
        <table:table-cell office:value-type='float' office:value='9'/>\
        </table:table-row></table:table>";
    assert_eq!(
        text_of(&open_document("spreadsheet", "", sheet)),
        "## Ports\n\n| Oban | 9 |\n| --- | --- |"
    );
    let slide = "<draw:page><draw:frame presentation:class='title'>
        <draw:text-box><text:p>Tide tables</text:p></draw:text-box></draw:frame>
        <draw:frame><draw:text-box><text:p>A chart</text:p></draw:text-box></draw:frame></draw:page>";
    assert_eq!(
        text_of(&open_document("presentation", "", slide)),
        "## Tide tables\n\nA chart"
    );
}

#[test]
fn epub_gives_chapters_in_the_order_of_its_spine() {
    let extracted = read(&zipped(&epub_report()));
    assert_eq!(
        extracted.text.trim(),
        "# Flood\n\nIt rises.\n\n# Ebb\n\nIt falls."
    );
    assert_eq!(extracted.title.as_deref(), Some("Tides"));
    assert_eq!(
        outline(&extracted),
        [(1, "Flood", "# Flood"), (1, "Ebb", "# Ebb")]
    );
}

#[test]
fn epub_links_only_to_what_can_be_fetched() {
    let chapter = "<html><body><p><a href='a.xhtml'>Flood</a>, <a href='https://example.org/'>more</a></p></body></html>";
    let text = text_of(&with(epub_report(), &[("book/b.xhtml", chapter)]));
    assert!(
        text.ends_with("\nFlood, [more](https://example.org/)"),
        "{text}"
    );
}

#[test]
fn a_number_that_is_partly_bold_stays_one_number() {
    let number = |look: &str| {
        text_of(&docx(&format!(
            "<w:p><w:r><w:t>x</w:t></w:r><w:r><w:rPr>{look}</w:rPr><w:t>1</w:t></w:r>\
             <w:r><w:rPr><w:b/>{look}</w:rPr><w:t>30</w:t></w:r></w:p>"
        )))
    };
    assert_eq!(number("<w:strike/>"), "x ~~130~~");
    assert_eq!(number("<w:vertAlign w:val='superscript'/>"), "x^130");
}

#[test]
fn epub_follows_its_style_sheets() {
    let chapter = "<html><head><link href='css/a.css' rel='stylesheet'/></head><body><p>10<span class='up'>6</span></p></body></html>";
    let parts = [
        ("book/b.xhtml", chapter),
        ("book/css/a.css", ".up { vertical-align: super }"),
    ];
    assert!(text_of(&with(epub_report(), &parts)).ends_with("10^6"));
}

#[test]
fn locked_files_say_so() {
    let mut book = epub_report();
    book.push((
        "META-INF/encryption.xml",
        "<encryption><Data><CipherReference URI='book/b.xhtml'/></Data></encryption>".into(),
    ));
    let mut text = odt_report();
    text.push((
        "META-INF/manifest.xml",
        "<m><manifest:encryption-data/></m>".into(),
    ));
    let mut compound = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec();
    compound.resize(1024, 0);
    compound.extend(
        "EncryptedPackage\0"
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    for file in [zipped(&book), zipped(&text), compound] {
        assert!(matches!(refusal(&file), ExtractError::PasswordLocked(_)));
    }
}

#[test]
fn an_empty_or_cut_off_file_says_so() {
    assert!(matches!(
        refusal(&zipped(&docx(""))),
        ExtractError::NoText(_)
    ));
    let content_type = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
    let error = served(
        &zipped(&docx_report())[..300],
        Some(content_type),
        Mode::Main,
    )
    .unwrap_err();
    assert_eq!(
        error.to_string(),
        "This DOCX document (300 bytes) is damaged or cut short, and cannot be read."
    );
}
