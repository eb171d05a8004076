//! Pages that lean on scripts.

use crate::{assert_text, has_note, main_content};

const SHELL: &str = "<div id=root></div><script src=app.js></script>";

#[test]
fn an_article_after_much_script_is_found() {
    let script = "if (a < b) { write('<p>no</p>'); }\n".repeat(6000);
    let page = main_content(&format!(
        "<script>{script}</script><article><h1>Tides</h1><p>High water is at noon."
    ));
    assert_eq!(page.text, "# Tides\n\nHigh water is at noon.");
    assert!(page.notes.is_empty());
}

#[test]
fn an_empty_shell_gives_what_it_embeds_and_a_note() {
    let page = main_content(&format!(
        r#"<title>Tides</title><script type="application/ld+json">{{"@graph": [
           {{"@type": "NewsArticle", "headline": "Spring tides", "articleBody": "They follow the moon."}}]}}</script>
           <noscript><p>High water is at <b>noon</b>.</p></noscript>{SHELL}"#
    ));
    assert_text(
        &page,
        &[
            "Spring tides",
            "They follow the moon.",
            "High water is at **noon**.",
        ],
        &["@type"],
    );
    assert!(has_note(&page, "needs JavaScript"));
}

#[test]
fn a_shell_gives_the_prose_in_its_state_or_else_its_description() {
    let prose = "The harbour dries out at low water, so plan to arrive on the flood. ".repeat(3);
    let state = format!(
        r#"<script type="application/json">{{"props": {{"id": "a1b2", "body": "{prose}"}}}}</script>"#
    );
    assert_text(
        &main_content(&format!("{SHELL}{state}")),
        &[prose.trim()],
        &["a1b2"],
    );
    let described = main_content(&format!(
        "<meta name=description content='Tide tables.'>{SHELL}"
    ));
    assert_eq!(described.text, "Tide tables.");
}

#[test]
fn a_shell_with_nothing_in_it_gives_no_text() {
    let page = main_content(&format!(
        "<title>App</title><noscript>Enable JavaScript.</noscript>{SHELL}"
    ));
    assert_eq!(page.text, "");
    assert!(has_note(&page, "needs JavaScript"));
}

#[test]
fn a_short_page_with_a_script_is_no_shell() {
    let page = main_content("<div id=app><p>Closed today.</p></div><script src=stats.js></script>");
    assert_eq!((&*page.text, page.notes.len()), ("Closed today.", 0));
}

#[test]
fn streamed_parts_move_into_their_places() {
    let page = main_content(
        r#"<main><h1>Tides</h1><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>Last.</p></main>
           <div hidden id="S:0"><p>First.</p><template id="P:1"></template></div><script>$RC("B:0","S:0")</script>
           <div hidden id="S:1"><p>Second.</p></div><script>$RS("S:1","P:1")</script><div hidden>Secret</div>"#,
    );
    assert_eq!(page.text, "# Tides\n\nFirst.\n\nSecond.\n\nLast.");
}

#[test]
fn an_article_that_any_script_moves_is_kept() {
    let page = main_content(
        "<div id=slot></div><div id=late style='display:none'><h1>Tides</h1><p>High water is at noon.</div>\
         <script>slot.append(...document.getElementById('late').children)</script>",
    );
    assert_eq!(page.text, "# Tides\n\nHigh water is at noon.");
}

#[test]
fn the_frames_of_adverts_get_no_link() {
    let bid: String = (0..30).map(|n| format!("&p{n}=1")).collect();
    let page = main_content(&format!(
        "<p>Tides</p><iframe src='/bid?a{bid}'></iframe><iframe src=/unit width=300 height=250></iframe>\
         <iframe src='/chart?port=1&week=2' width=560 height=315></iframe>"
    ));
    assert_text(&page, &["/chart"], &["/bid", "/unit"]);
}
