//! What workbooks show.

use super::text_of;
use crate::fixtures::binary::*;
use crate::fixtures::office::*;
use crate::read;

/// The text of a sheet that has only this cell.
fn only_cell(file: &Parts) -> String {
    let text = text_of(file);
    text.lines()
        .nth(2)
        .unwrap()
        .trim_matches(['|', ' '])
        .to_owned()
}

#[test]
fn every_format_gives_formats_runs_links_notes_and_hidden_marks() {
    let styles = "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='0.0%'/><numFmt numFmtId='165' formatCode='00000'/></numFmts>
        <fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf numFmtId='164'/><xf numFmtId='165' fontId='1'/></cellXfs></styleSheet>";
    let sheet = "<worksheet><cols><col min='2' max='2' hidden='1'/></cols><sheetData>
        <row><c t='str'><v>Oban</v></c><c t='s'><v>0</v></c></row>
        <row hidden='1'><c s='1'><v>0.075</v></c><c s='2'><v>2134</v></c></row></sheetData>
        <hyperlinks><hyperlink ref='A1' r:id='hyperlink0'/></hyperlinks></worksheet>";
    let related = links(&[
        ("hyperlink", "https://example.com/oban"),
        ("comments", "../notes.xml"),
    ]);
    let xlsx = with(
        xlsx(""),
        &[
            ("xl/styles.xml", styles),
            ("xl/worksheets/sheet1.xml", sheet),
            ("xl/worksheets/_rels/sheet1.xml.rels", &related),
            (
                "xl/sharedStrings.xml",
                "<sst><si><r><t>10</t></r><r><rPr><vertAlign val='superscript'/></rPr><t>6</t></r><rPh><t>ten</t></rPh></si></sst>",
            ),
            (
                "xl/notes.xml",
                "<comments><commentList><comment ref='B2'><text><t>Old 10</t><r><rPr><vertAlign val='superscript'/></rPr><t>3</t></r></text></comment></commentList></comments>",
            ),
        ],
    );
    for file in [
        zipped(&xlsx),
        zipped(&xlsb_report()),
        compound(&xls_report()),
        zipped(&ods_report()),
    ] {
        assert_eq!(read(&file).text, SHEET_TEXT);
    }
}

#[test]
fn numbers_read_as_their_formats_show_them() {
    for (code, value, expected) in [
        ("0%", "0.45", "45%"),
        ("0\\%", "45", "45%"),
        ("0.0\" %\"", "45", "45.0 %"),
        ("[$€-407] #,##0.00", "1234.5", "€ 1,234.50"),
        ("_($* #,##0_);_($* (#,##0)", "-1234", "$(1,234)"),
        ("0.00;[Red]0.00", "-2", "-2.00"),
        ("0.00", "1.005", "1.01"),
        ("0.00", "-0.001", "0.00"),
        ("0.##", "45", "45"),
        ("#,##0,\"k\"", "1999", "2k"),
        ("000-0000", "12345", "001-2345"),
        ("\"No. \"General\" km\"", "-0.5", "-No. 0.5 km"),
        ("0.0E+00\" mol\"", "2134", "2.1E+03 mol"),
        ("# ?/8\" in\"", "1.625", "1 5/8 in"),
        ("[>=1000]0.0,\"k\";0", "-5", "-5"),
        ("0.00", "1e20", "100000000000000000000"),
        (";;;", "7", "7"),
        ("dd/mm/yy", "45351.75", "2024-02-29"),
        ("mmm-yy", "45351", "2024-02"),
        ("m/d/yy h:mm", "45351.75", "2024-02-29 18:00"),
        ("[h]:mm", "1.5", "36:00"),
        ("yyyy-mm-dd", "-3", "-3"),
    ] {
        let styles = format!(
            "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='{code}'/></numFmts><cellXfs><xf numFmtId='164'/></cellXfs></styleSheet>"
        );
        let file = xlsx(&format!("<row><c><v>{value}</v></c></row>"));
        assert_eq!(
            only_cell(&with(file, &[("xl/styles.xml", &styles)])),
            expected,
            "{code}"
        );
    }
}

#[test]
fn text_gets_the_words_of_its_format() {
    for (code, expected) in [
        ("@\" kg\"", "5 to 7 kg"),
        ("0;0;0;\"Lot \"@", "Lot 5 to 7"),
        ("0\" kg\"", "5 to 7"),
    ] {
        let styles = format!(
            "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='{code}'/></numFmts><cellXfs><xf numFmtId='164'/></cellXfs></styleSheet>"
        );
        let file = xlsx("<row><c t='inlineStr'><is><t>5 to 7</t></is></c></row>");
        assert_eq!(
            only_cell(&with(file, &[("xl/styles.xml", &styles)])),
            expected
        );
    }
}

#[test]
fn ods_keeps_the_text_that_was_shown() {
    for (attributes, text, expected) in [
        (
            "value-type='currency' value='1234.5'",
            "1.234,50 €",
            "1.234,50 €",
        ),
        (
            "value-type='currency' currency='EUR' value='9'",
            "",
            "9 EUR",
        ),
        ("value-type='percentage' value='0.45'", "0.45", "45%"),
        ("value-type='float' value='-1200'", "1.200 €", "-1.200 €"),
        ("value-type='float' value='-1200'", "(1,200)", "(1,200)"),
        ("value-type='float' value='-0.001'", "0.00", "0.00"),
        ("value-type='float' value='123456'", "###", "123456"),
        (
            "value-type='date' date-value='2024-02-29T18:00:00'",
            "02/29/24",
            "2024-02-29",
        ),
    ] {
        let row =
            format!("<table-row><table-cell {attributes}><p>{text}</p></table-cell></table-row>");
        assert_eq!(only_cell(&ods("", &row)), expected);
    }
}

#[test]
fn a_formula_without_a_result_shows_itself() {
    let rows = "<row><c r='A1'><f t='shared' si='0'>B1+1</f><v/></c></row><row><c r='A2'><f t='shared' si='0'/></c></row>
        <row><c r='A3' t='str'><f>T(B3)</f><v/></c></row><row><c r='A4'><f>B4</f><v>0</v></c></row>";
    assert_eq!(
        text_of(&xlsx(rows)),
        "## Ports\n\n| =B1+1 |\n| --- |\n| =B2+1 |\n| 0 |"
    );
    let uncalculated =
        "<workbook><sheets><sheet name='Ports'/></sheets><calcPr fullCalcOnLoad='1'/></workbook>";
    assert!(text_of(&with(xlsx(rows), &[("xl/workbook.xml", uncalculated)])).ends_with("| =B4 |"));
    assert_eq!(
        only_cell(&ods(
            "",
            "<table-row><table-cell formula='of:=[.B1]+1'/></table-row>"
        )),
        "=[.B1]+1"
    );

    let sum = biff(
        0x06,
        &[
            &[0; 6],
            &[3, 0, 0, 0, 0, 0, 0xFF, 0xFF],
            &[0; 6],
            &shorts(&[7]),
            b"\x1E\x02\0\x1E\x03\0\x03",
        ],
    );
    assert_eq!(
        read(&compound(&xls(0x0600, &[], &[sum]))).text,
        "## Ports\n\n| =2+3 |\n| --- |"
    );
}

#[test]
fn a_hyperlink_formula_is_a_link_unless_it_runs_a_script() {
    let cell = |target| {
        only_cell(&xlsx(&format!(
            "<row><c t='str'><f>HYPERLINK(\"{target}\",\"Go\")</f><v>Go</v></c></row>"
        )))
    };
    assert_eq!(
        cell("https://example.com/a b"),
        "[Go](https://example.com/a%20b)"
    );
    assert_eq!(cell("javascript:go()"), "Go");
    assert_eq!(cell("https://example.com/\"&amp;A2&amp;\""), "Go");
}

#[test]
fn a_cell_in_a_symbol_font_gives_its_sign() {
    let styles = "<styleSheet><fonts><font><name val='Wingdings'/></font></fonts><cellXfs><xf/></cellXfs></styleSheet>";
    let file = xlsx(&format!("<row>{}</row>", text_cell("A1", "ü")));
    assert_eq!(only_cell(&with(file, &[("xl/styles.xml", styles)])), "✓");
}

#[test]
fn excel_95_is_read_in_its_code_page() {
    let label = biff(0x204, &[&shorts(&[0, 0, 0, 2]), b"\xe4\xe0"]);
    let share = biff(0x203, &[&shorts(&[0, 1, 0]), &0.45_f64.to_le_bytes()]);
    let globals = [
        biff(0x42, &[&shorts(&[1251])]),
        biff(0xE0, &[&shorts(&[0, 9])]),
    ];
    let text = read(&compound(&xls(0x0500, &globals, &[label, share]))).text;
    assert_eq!(text, "## Ports\n\n| да | 45% |\n| --- | --- |");
}

#[test]
fn a_package_needs_only_a_workbook_and_a_sheet() {
    let file = vec![
        ("xl/workbook.xml", "<x:workbook><x:sheets><x:sheet name='Ports'/></x:sheets></x:workbook>".into()),
        ("xl/worksheets/sheet1.xml", "<x:worksheet><x:sheetData><x:row><x:c t='inlineStr'><x:is><x:t>A_x0020_b</x:t></x:is></x:c></x:row></x:sheetData></x:worksheet>".into()),
    ];
    assert_eq!(only_cell(&file), "A b");
}

#[test]
fn a_chart_on_a_sheet_gives_the_figures_that_are_not_in_cells() {
    let file = with(
        xlsx(""),
        &[
            (
                "xl/worksheets/_rels/sheet1.xml.rels",
                &links(&[("drawing", "../drawing.xml")]),
            ),
            (
                "xl/drawing.xml",
                "<wsDr><anchor><graphicFrame><c:chart r:id='chart0'/></graphicFrame></anchor></wsDr>",
            ),
            (
                "xl/_rels/drawing.xml.rels",
                &links(&[("chart", "chart.xml")]),
            ),
            ("xl/chart.xml", CHART),
        ],
    );
    assert_eq!(text_of(&file), format!("## Ports\n\n{CHART_TEXT}"));
    let of_cells = CHART.replace("<c:numRef>", "<c:numRef><c:f>Ports!A1:A3</c:f>");
    assert_eq!(
        text_of(&with(file, &[("xl/chart.xml", &of_cells)])),
        "## Ports\n\n[Chart: Silt, m^3]"
    );
}
