//! What DOCX, DOC and RTF files show.

use fetch_guard_extract::ExtractError;

use super::text_of;
use crate::fixtures::binary::compound;
use crate::fixtures::doc::doc_report;
use crate::fixtures::office::*;
use crate::fixtures::rtf::RTF_REPORT;
use crate::{read, refusal};

const REPORT: &str = "# Tides\n\n10^6 in 5 µg, ~~120~~ [here](https://example.com/)[^1] ☒\n\n(c) Pack\n\n(d) Sail\n\n\
    | A | B | C |\n| --- | --- | --- |\n| Wide | | 9 |\n\nEnd\n\n[^1] At noon.";

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn line(runs: &[&str]) -> String {
    text_of(&docx(&format!("<w:p>{}</w:p>", runs.concat())))
}

fn field(settings: &str, instruction: &str, result: &str) -> String {
    let mark =
        |kind, inside| format!("<w:r><w:fldChar w:fldCharType='{kind}'>{inside}</w:fldChar></w:r>");
    let instruction = format!("<w:r><w:instrText>{instruction}</w:instrText></w:r>");
    [
        mark("begin", settings),
        instruction,
        mark("separate", ""),
        run("", result),
        mark("end", ""),
    ]
    .concat()
}

fn rtf(body: &str) -> String {
    read(format!("{{\\rtf1 {body}}}").as_bytes())
        .text
        .trim()
        .to_owned()
}

#[test]
fn doc_and_rtf_read_as_word_shows_them() {
    let margin = "\n\nHarbour rules";
    for (file, after) in [(compound(&doc_report()), ""), (RTF_REPORT.into(), margin)] {
        let extracted = read(&file);
        assert_eq!(extracted.text.trim(), [REPORT, after].concat());
        assert_eq!(extracted.title.as_deref(), Some("Marées"));
        assert!(extracted.published.unwrap().starts_with("2024-02-29"));
    }
}

#[test]
fn a_locked_or_too_old_doc_says_so() {
    let changed = |offset: usize, byte| {
        let mut streams = doc_report();
        streams[0].1[offset] = byte;
        refusal(&compound(&streams))
    };
    assert!(matches!(changed(11, 1), ExtractError::PasswordLocked(_)));
    assert!(changed(2, 0x68).to_string().contains("Word 95"));
}

#[test]
fn symbol_fonts_give_the_signs_that_they_draw() {
    let sign = |font, code| format!("<w:r><w:sym w:font='{font}' w:char='{code}'/></w:r>");
    let emoji = "<w:r><mc:AlternateContent><mc:Choice><w16se:symEx w16se:font='Segoe UI Emoji' w16se:char='2612'/>\
        </mc:Choice><mc:Fallback><w:t>☒</w:t></mc:Fallback></mc:AlternateContent></w:r>";
    let in_font = run("<w:rFonts w:ascii='Symbol'/>", "m");
    let by_field = field("", "SYMBOL 163 \\f \"Symbol\"", "");
    let signs = [
        &sign("Symbol", "F02D"),
        &sign("Wingdings", "F0FC"),
        emoji,
        &in_font,
        &by_field,
        &sign("Unknown", "F041"),
    ];
    assert_eq!(line(&signs), "−✓☒µ≤\u{fffd}");
}

#[test]
fn raised_lowered_and_struck_runs_are_marked() {
    for (properties, expected) in [
        ("<w:vertAlign w:val='superscript'/>", "10^6"),
        ("<w:position w:val='8'/>", "10^6"),
        ("<w:position w:val='1'/>", "106"),
        ("<w:vertAlign w:val='subscript'/>", "10_6"),
        ("<w:strike/><w:dstrike w:val='0'/>", "10 ~~6~~"),
        ("<w:rStyle w:val='Power'/>", "10^6"),
    ] {
        let styles = "<w:styles><w:style w:styleId='Power'><w:basedOn w:val='Up'/></w:style>
            <w:style w:styleId='Up'><w:rPr><w:vertAlign w:val='superscript'/></w:rPr></w:style></w:styles>";
        let file = docx(&format!(
            "<w:p>{}{}</w:p>",
            run("", "10"),
            run(properties, "6")
        ));
        assert_eq!(
            text_of(&with(file, &[("word/styles.xml", styles)])),
            expected
        );
    }
    let styles =
        "<w:styles><w:style w:styleId='Void'><w:rPr><w:b/><w:strike/></w:rPr></w:style></w:styles>";
    let file = docx(&paragraph("<w:pStyle w:val='Void'/>", "Old fee"));
    assert_eq!(
        text_of(&with(file, &[("word/styles.xml", styles)])),
        "~~Old fee~~"
    );
}

#[test]
fn fields_give_their_links_and_choices() {
    let tick = |state| {
        field(
            &format!("<w:ffData><w:checkBox>{state}</w:checkBox></w:ffData>"),
            "FORMCHECKBOX",
            "",
        )
    };
    let list = "<w:ffData><w:ddList><w:result w:val='1'/><w:listEntry w:val='Low'/><w:listEntry w:val='High'/></w:ddList></w:ffData>";
    let ticks = [
        tick("<w:checked/>"),
        tick("<w:default w:val='1'/><w:checked w:val='0'/>"),
    ];
    assert_eq!(
        line(&[&ticks.concat(), &field(list, "FORMDROPDOWN", "High")]),
        "☒☐High"
    );
    let link = field(
        "",
        "HYPERLINK \\o \"Tip\" \"https://example.com/a\" \\l \"b\"",
        "terms",
    );
    assert_eq!(line(&[&link]), "[terms](https://example.com/a#b)");
    let simple = format!(
        "<w:fldSimple w:instr='HYPERLINK https://example.com/'>{}</w:fldSimple>",
        run("", "home")
    );
    assert_eq!(line(&[&simple]), "[home](https://example.com/)");
    let unended = format!(
        "<w:p><w:r><w:fldChar w:fldCharType='begin'/></w:r></w:p>{}",
        paragraph("", "Kept")
    );
    assert_eq!(text_of(&docx(&unended)), "Kept");
}

#[test]
fn lists_go_on_restart_and_skip_deleted_items() {
    let numbering = "<w:numbering><w:abstractNum w:abstractNumId='1'><w:lvl w:ilvl='0'><w:lvlText w:val='%1.'/></w:lvl></w:abstractNum>
        <w:num w:numId='1'><w:abstractNumId w:val='1'/></w:num>
        <w:num w:numId='2'><w:abstractNumId w:val='1'/><w:lvlOverride w:ilvl='0'><w:startOverride w:val='149'/>
        <w:lvl><w:numFmt w:val='lowerRoman'/><w:lvlText w:val='(%1)'/></w:lvl></w:lvlOverride></w:num></w:numbering>";
    let deleted =
        "<w:p><w:pPr><w:numPr><w:numId w:val='1'/></w:numPr><w:rPr><w:del/></w:rPr></w:pPr></w:p>";
    let body = [
        item(1, 0, "Cut"),
        paragraph("", "Wait"),
        deleted.into(),
        item(1, 0, "Glue"),
        item(2, 0, "Oil"),
        item(2, 0, "Dry"),
    ];
    let file = with(docx(&body.concat()), &[("word/numbering.xml", numbering)]);
    assert_eq!(
        text_of(&file),
        "1. Cut\n\nWait\n\n2. Glue\n\n(cxlix) Oil\n\n(cl) Dry"
    );
}

#[test]
fn charts_and_comments_are_kept_and_other_objects_are_marked() {
    let body = "<w:p><w:r><w:t>See</w:t><w:commentReference w:id='8'/><w:drawing><c:chart r:id='chart0'/></w:drawing>
        <w:object><o:OLEObject/></w:object></w:r></w:p>";
    let comment = format!(
        "<w:comments><w:comment w:id='8' w:author='Clerk'>{}</w:comment></w:comments>",
        paragraph("", "Why?")
    );
    let file = with(
        docx(body),
        &[
            (
                "word/_rels/document.xml.rels",
                &links(&[("chart", "chart.xml"), ("comments", "comments.xml")]),
            ),
            ("word/chart.xml", CHART),
            ("word/comments.xml", &comment),
        ],
    );
    let expected = format!(
        "See[^comment-1] [Embedded object, not read]\n\n{CHART_TEXT}\n\n[^comment-1] Clerk: Why?"
    );
    assert_eq!(text_of(&file), expected);
}

#[test]
fn imported_parts_are_read_in_place() {
    let archive = "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=cut\n\n--cut\n\
        Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9</p>\n--cut--\n";
    for chunk in [
        "<title>Part</title><style>.after{display:none}</style><p>Café<!-- never closed".into(),
        "Café".into(),
        archive.into(),
        b"{\\rtf1 Caf\\'e9}".to_vec(),
        zipped(&docx(&paragraph("", "Café"))),
    ] {
        let body = [
            paragraph("", "Before"),
            "<w:altChunk r:id='aFChunk0'/>".into(),
            paragraph("", "After"),
        ];
        let related = links(&[("aFChunk", "chunk.dat")]);
        let parts = with(
            docx(&body.concat()),
            &[("word/_rels/document.xml.rels", &related)],
        );
        let mut parts: Vec<_> = parts
            .into_iter()
            .map(|(name, text)| (name, text.into_bytes()))
            .collect();
        parts.push(("word/chunk.dat", chunk));
        assert_eq!(read(&zipped(&parts)).text.trim(), "Before\n\nCafé\n\nAfter");
    }
}

#[test]
fn rtf_decodes_each_font_by_its_code_page() {
    let fonts = r"{\fonttbl{\f1\fcharset204 A;}{\f2\fcharset128 B;}}";
    let text = r"{\f1\'e4\'e0} {\f2\'93\'fa\'95\\} \u8364?\uc2\u-10179??\u-8704\'3f\'3f \{*\}";
    assert_eq!(rtf(&[fonts, text].concat()), "да 日表 €😀 {*}");
}

#[test]
fn rtf_equations_are_tex() {
    let half = r"{\mmath{\*\moMath{\mf{\mnum{\mr\mscr0 1}}{\mden{\mr 2}}}{\md{\mdPr{\mbegChr |}{\mendChr |}}{\me{\mr x}}}}{\mmathPict 9}}";
    assert_eq!(rtf(half), "$\\frac{1}{2}|x|$");
}
