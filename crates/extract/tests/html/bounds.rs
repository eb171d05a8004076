//! Markup built to exhaust the stack, the memory or the clock.

use crate::{assert_text, full_page, has_note, main_content};

const DEPTH: usize = 100_000;

#[test]
fn deep_nesting_gives_its_text() {
    for open in [
        "<div>",
        "<b>",
        "<ul><li>",
        "<blockquote>",
        "<table><tr><td>",
        "<svg>",
        "<math>",
        "<span class=a>",
        "<pre>",
        "<h1><a href=a>",
    ] {
        let page = main_content(&format!("{}Wanted", open.repeat(DEPTH)));
        assert!(
            page.text.contains("Wanted") && page.text.len() < 200,
            "from {open}"
        );
    }
}

#[test]
fn deep_nesting_still_hides_and_still_ends() {
    let (open, close) = ("<div>".repeat(DEPTH), "</div>".repeat(DEPTH));
    let page = full_page(&format!(
        "{open}<p hidden>Secret</span><p>Inner{close}<div hidden>{open}Secret{close}Secret</div>Outer"
    ));
    assert_eq!(page.text, "Inner\n\nOuter");
}

#[test]
fn huge_spans_make_a_small_table() {
    let row = "<tr><td colspan=1000000 rowspan=1000000>a<td colspan=99999999999999999999>b";
    let page = main_content(&format!("<table><tr><th>x<th>y{}</table>", row.repeat(100)));
    assert_text(&page, &["| x | y |", "| a | b |"], &[]);
    assert!(page.text.len() < 3000);
}

#[test]
fn formatting_that_multiplies_is_cut_short_with_a_note() {
    let open: String = (0..200).map(|n| format!("<b id={n}>")).collect();
    let page = main_content(&format!("<p>{open}{}", "<p>x".repeat(DEPTH)));
    assert!(has_note(&page, "too tangled"));
}

#[test]
fn formatting_that_is_merely_left_open_is_read_to_the_end() {
    let page = main_content(&format!(
        "{}Wanted",
        "<p><font color=red class=a>line ".repeat(20_000)
    ));
    assert!(page.text.ends_with("Wanted") && page.notes.is_empty());
}

#[test]
fn reopened_formatting_keeps_hiding_and_stops_repeating_its_link() {
    let (padding, paragraphs) = ("c ".repeat(4000), "<p>Secret".repeat(4000));
    let page = full_page(&format!(
        "<style>.z{{display:none}}</style><p><b class='{padding}z'>{paragraphs}</b>Wanted"
    ));
    assert_eq!(page.text, "Wanted");
    let html = format!("<p><a href='/{padding}'>{paragraphs}</a><p><a href=/b>b</a>");
    let page = full_page(&html);
    assert!(page.text.len() < 5 * html.len() && page.text.ends_with("[b](https://example.org/b)"));
}
