//! What OpenDocument text and slides show.

use super::text_of;
use crate::fixtures::office::*;

#[test]
fn lists_and_headings_keep_their_labels() {
    let styles = "<text:list-style style:name='L'><text:list-level-style-number text:level='1' style:num-format='1' style:num-suffix='.'/>
        <text:list-level-style-number text:level='2' style:num-format='i' style:num-prefix='(' style:num-suffix=')'/></text:list-style>
        <text:outline-style><text:outline-level-style text:level='1' style:num-format='A' style:num-suffix='.'/></text:outline-style>";
    let body = "<text:h text:outline-level='1'>Box</text:h>
        <text:list xml:id='first' text:style-name='L'><text:list-item><text:p>Cut</text:p>
        <text:list><text:list-item text:start-value='4'><text:p>Sides</text:p></text:list-item></text:list></text:list-item></text:list>
        <text:p>Wait</text:p>
        <text:list text:style-name='L' text:continue-numbering='true'><text:list-item><text:p>Glue</text:p></text:list-item></text:list>
        <text:p>Meanwhile</text:p>
        <text:list text:style-name='L'><text:list-item><text:p>Sweep</text:p></text:list-item></text:list>
        <text:p>Then</text:p>
        <text:list text:style-name='L' text:continue-list='first'><text:list-item><text:p>Oil</text:p></text:list-item></text:list>";
    let text = text_of(&open_document("text", styles, body));
    let lines: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    assert_eq!(
        lines,
        [
            "# A. Box",
            "1. Cut",
            "(iv) Sides",
            "Wait",
            "2. Glue",
            "Meanwhile",
            "1. Sweep",
            "Then",
            "3. Oil"
        ]
    );
}

#[test]
fn styles_raise_lower_strike_and_choose_signs() {
    for (properties, expected) in [
        ("style:text-position='super 58%'", "10^3"),
        ("style:text-position='-33% 58%'", "10_3"),
        ("style:text-position='0% 100%'", "103"),
        ("style:text-line-through-style='solid'", "10 ~~3~~"),
        ("style:font-name='Wingdings1'", "10🗏"),
    ] {
        let style = format!(
            "<style:style style:name='T'><style:text-properties {properties}/></style:style>"
        );
        let body = "<text:p>10<text:span text:style-name='T'>3</text:span></text:p>";
        assert_eq!(text_of(&open_document("text", &style, body)), expected);
    }
}

#[test]
fn formulas_charts_and_controls_are_kept() {
    let body = "<office:forms><form:form><form:checkbox xml:id='c' form:label='Paid' form:current-state='checked'/></form:form></office:forms>
        <text:p>Take <draw:frame><draw:object xlink:href='./Object 1'/></draw:frame> <draw:control draw:control='c'/></text:p>
        <text:p><draw:frame><draw:object xlink:href='./Object 2'/></draw:frame></text:p>";
    let formula = "<m:math><m:semantics><m:mfrac><m:mn>1</m:mn><m:mn>2</m:mn></m:mfrac><m:annotation>1 over 2</m:annotation></m:semantics></m:math>";
    let chart = "<content><automatic-styles><date-style name='D'/><style name='X' data-style-name='D'/></automatic-styles>
        <body><chart><chart><plot-area><axis dimension='x' style-name='X'/></plot-area><table>
        <table-header-rows><table-row><table-cell><p>Day</p></table-cell><table-cell><p>Silt</p></table-cell></table-row></table-header-rows>
        <table-rows><table-row><table-cell value='45351'/><table-cell value='9'/></table-row></table-rows></table></chart></chart></body></content>";
    let file = with(
        odt(body),
        &[
            ("Object 1/content.xml", formula),
            ("Object 2/content.xml", chart),
        ],
    );
    assert_eq!(
        text_of(&file),
        "Take $\\frac{1}{2}$ ☒ Paid\n\n| Day | Silt |\n| --- | --- |\n| 2024-02-29 | 9 |"
    );
}

#[test]
fn a_hidden_slide_is_marked_and_keeps_its_notes() {
    let style = "<style:style style:name='P'><style:drawing-page-properties presentation:visibility='hidden'/></style:style>";
    let slide = "<draw:page draw:style-name='P'><presentation:notes><draw:frame><draw:text-box><text:p>Spare</text:p>
        </draw:text-box></draw:frame></presentation:notes></draw:page>";
    assert_eq!(
        text_of(&open_document("presentation", style, slide)),
        "## Slide 1 (hidden slide)\n\nNotes:\n\nSpare"
    );
}

#[test]
fn the_coordinates_of_a_chart_are_named_by_their_roles() {
    let series = |values: char, domains: &str| {
        let domain = |column| format!("<domain cell-range-address='local-table.${column}$2'/>");
        let domains: String = domains.chars().map(domain).collect();
        format!(
            "<series values-cell-range-address='local-table.${values}$2:.${values}$2'>{domains}</series>"
        )
    };
    for (series, header) in [
        (series('B', "C"), "Silt | Silt (x) | Sand"),
        (series('B', "C") + &series('D', ""), "Silt | x | Sand"),
        (series('B', "DC"), "Silt (size) | Silt (x) | Sand (y)"),
    ] {
        let chart = format!(
            "<content><body><chart><chart><plot-area>{series}</plot-area><table><table-rows>
            <table-row><table-cell/><table-cell><p>Silt</p></table-cell><table-cell><p>Series2</p></table-cell><table-cell><p>Sand</p></table-cell></table-row>
            <table-row><table-cell/><table-cell value='2'/><table-cell value='1'/><table-cell value='8'/></table-row>
            </table-rows></table></chart></chart></body></content>"
        );
        let body =
            "<text:p><draw:frame><draw:object xlink:href='./Object 1'/></draw:frame></text:p>";
        assert_eq!(
            text_of(&with(odt(body), &[("Object 1/content.xml", &chart)])),
            format!("| {header} |\n| --- | --- | --- |\n| 2 | 1 | 8 |")
        );
    }
}
