//! Links, comments and form fields.

use crate::fixtures::pdf::{Pdf, lines, stream};
use crate::read;

/// The words "the terms" lie between 98 and 140.
const SENTENCE: &str = "Read the terms before you sign.";
const TERMS: &str = "/Rect[97 697 141 709]";

fn annotated(page: &str, annotations: &[String]) -> Pdf {
    let mut pdf = Pdf::of(&[page]);
    let dicts: String = annotations
        .iter()
        .map(|entries| format!("<<{entries}>>"))
        .collect();
    pdf.page = format!("/Annots[{dicts}]");
    pdf
}

fn over_sentence(annotation: String) -> String {
    read(&annotated(&lines(72, 700, &[SENTENCE]), &[annotation]).bytes()).text
}

fn link(rect: &str, target: &str) -> String {
    format!("/Subtype/Link{rect}/A<</S/URI/URI({target})>>")
}

#[test]
fn a_link_keeps_its_target() {
    assert_eq!(
        over_sentence(link(TERMS, "https://example.org/a b")),
        "Read [the terms](https://example.org/a%20b) before you sign."
    );
    assert_eq!(
        over_sentence(link("/Rect[300 300 400 400]", "https://example.org/logo")),
        format!("{SENTENCE}\n\n[Link](https://example.org/logo)")
    );
    assert_eq!(over_sentence(link(TERMS, "javascript:sign")), SENTENCE);
}

#[test]
fn a_wrapped_link_is_one_link_and_a_printed_address_needs_none() {
    let wrapped = |words: [&str; 2]| {
        let target = "https://example.org/harbour/rules-of-mooring";
        let links = ["/Rect[70 697 400 709]", "/Rect[70 685 400 697]"].map(|at| link(at, target));
        read(&annotated(&lines(72, 700, &words), &links).bytes()).text
    };
    assert_eq!(
        wrapped(["The rules] of mooring in the outer", "harbour"]),
        "[The rules\\] of mooring in the outer harbour](https://example.org/harbour/rules-of-mooring)"
    );
    assert_eq!(
        wrapped(["https://example.org/harbour/", "rules-of-mooring"]),
        "https://example.org/harbour/rules-of-mooring"
    );
}

#[test]
fn comments_follow_their_page_and_strike_outs_apply() {
    assert_eq!(
        over_sentence(format!(
            "/Subtype/Highlight{TERMS}/T(Office)/Contents(Which?\\r<b>)"
        )),
        format!("{SENTENCE}\n\nComment by Office on \"the terms\": Which? \\<b>")
    );
    let note = format!("/Subtype/Text{TERMS}/Contents(Signed)");
    assert_eq!(
        over_sentence(note.clone()),
        format!("{SENTENCE}\n\nComment: Signed")
    );
    assert_eq!(over_sentence(note + "/F 2"), SENTENCE);
    assert_eq!(
        over_sentence(
            "/Subtype/StrikeOut/Rect[0 0 612 792]/QuadPoints[97 709 141 709 97 697 141 697]".into()
        ),
        "Read ~~the terms~~ before you sign."
    );
}

fn widget(x: usize, y: usize, width: usize, entries: &str) -> String {
    format!(
        "/Subtype/Widget/Rect[{x} {y} {} {}]{entries}",
        x + width,
        y + 14
    )
}

#[test]
fn values_without_an_appearance_stand_beside_their_labels() {
    let page = lines(72, 700, &["Vessel: __________"])
        + &lines(72, 660, &["Home port"])
        + &lines(90, 600, &["Insured", "", "Laid up"])
        + &lines(72, 520, &["Code"]);
    let widgets = [
        widget(72, 597, 12, "/FT/Btn/V/Yes"),
        widget(72, 573, 12, "/FT/Btn/V/Off"),
        widget(106, 697, 100, "/Parent<</FT/Tx/V(Heron)>>"),
        widget(72, 642, 100, "/FT/Ch/V(2)/Opt[[(1)(Brest)][(2)(Oban)]]"),
        widget(106, 517, 100, "/FT/Tx/Ff 8192/V(password)"),
    ];
    assert_eq!(
        read(&annotated(&page, &widgets).bytes()).text,
        "Vessel: Heron\n\nHome port Oban\n\n☒ Insured\n☐ Laid up\n\nCode"
    );
}

#[test]
fn an_appearance_gives_a_value_its_format_unless_the_form_calls_it_stale() {
    let field = widget(106, 697, 100, "/FT/Tx/V(1250)/AP<</N 4 0 R>>");
    let mut pdf = annotated(&lines(72, 700, &["Fee:"]), &[field]);
    pdf.objects = vec![stream(
        "/Subtype/Form/BBox[0 0 100 14]",
        &lines(2, 3, &["$1,200.00"]),
    )];
    assert_eq!(read(&pdf.bytes()).text, "Fee: $1,200.00");
    pdf.catalog = "/AcroForm<</NeedAppearances true>>".into();
    assert_eq!(read(&pdf.bytes()).text, "Fee: 1250");
}
