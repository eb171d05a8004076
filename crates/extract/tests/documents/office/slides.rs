//! What PPTX and PPT slides show.

use super::text_of;
use crate::fixtures::binary::compound;
use crate::fixtures::office::*;
use crate::fixtures::ppt::ppt_report;
use crate::read;

const SLIDE: &str =
    "## Tides (hidden slide)\n\n10^6 5 µg [here](https://example.com/)\n\nb) Pack\n\nc) Sail";

/// The text of a presentation whose last slide is this one.
fn last_slide(slide: &str, related: &[(&str, &str)], others: &[(&'static str, &str)]) -> String {
    let own = [
        ("ppt/slides/a.xml", slide),
        ("ppt/slides/_rels/a.xml.rels", &links(related)),
    ];
    let text = text_of(&with(with(pptx_report(), &own), others));
    text.split_once("Speak slowly.\n\n").unwrap().1.to_owned()
}

#[test]
fn ppt_gives_the_latest_version_of_each_slide() {
    let text = read(&compound(&ppt_report())).text;
    assert_eq!(text.trim(), format!("{SLIDE}\n\nNotes:\n\nSpeak slowly."));
}

#[test]
fn pptx_keeps_powers_signs_links_and_labels() {
    let slide = "<p:sld show='0'><p:spTree>
        <p:sp><p:nvSpPr><p:ph type='title'/></p:nvSpPr><p:txBody><a:p><a:r><a:t>Tides</a:t></a:r></a:p></p:txBody></p:sp>
        <p:sp><p:txBody><a:p><a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline='30000'/><a:t>6</a:t></a:r>
        <a:r><a:rPr><a:sym typeface='Symbol'/></a:rPr><a:t> 5 \u{f06d}g </a:t></a:r>
        <a:r><a:rPr><a:hlinkClick r:id='hyperlink0'/></a:rPr><a:t>here</a:t></a:r></a:p></p:txBody></p:sp>
        <p:sp><p:nvSpPr><p:ph idx='1'/></p:nvSpPr><p:txBody><a:p><a:r><a:t>Pack</a:t></a:r></a:p>
        <a:p><a:r><a:t>Sail</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:sld>";
    let layout = "<p:sldLayout><p:spTree><p:sp><p:nvSpPr><p:ph idx='1'/></p:nvSpPr><p:txBody><a:lstStyle>
        <a:lvl1pPr><a:buAutoNum type='alphaLcParenR' startAt='2'/></a:lvl1pPr></a:lstStyle></p:txBody></p:sp></p:spTree></p:sldLayout>";
    let related = [
        ("hyperlink", "https://example.com/"),
        ("slideLayout", "../layout.xml"),
    ];
    assert_eq!(
        last_slide(slide, &related, &[("ppt/layout.xml", layout)]),
        SLIDE
    );
}

#[test]
fn pptx_keeps_charts_and_comments() {
    let slide = "<p:sld><p:spTree><p:graphicFrame><c:chart r:id='chart0'/></p:graphicFrame></p:spTree></p:sld>";
    let related = [("chart", "../chart.xml"), ("comments", "../comments.xml")];
    let parts = [
        ("ppt/chart.xml", CHART),
        (
            "ppt/comments.xml",
            "<p:cmLst><p:cm><p:text>Why?</p:text></p:cm></p:cmLst>",
        ),
    ];
    assert_eq!(
        last_slide(slide, &related, &parts),
        format!("## Slide 2\n\n{CHART_TEXT}\n\nComment: Why?")
    );
}
